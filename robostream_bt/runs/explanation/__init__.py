"""Says in plain sentences why a run ended as it did, or where an object is and why, from the journal."""

from __future__ import annotations

from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.runs.explanation.account import Explanation
from robostream_bt.runs.explanation.history import History, read_history
from robostream_bt.runs.explanation.names import meant_by
from robostream_bt.runs.explanation.outcome import explain_outcome
from robostream_bt.runs.explanation.steps import explain_step
from robostream_bt.runs.explanation.whereabouts import explain_objects
from robostream_bt.runs.reading import making_sense

__all__ = ["Explanation", "explain"]


def explain(directory: str | Path, object: str | None = None, step: int | None = None) -> Explanation:
    """Explain a live or finished run, one of its steps, or an object's place now or after that step.

    Raises InputError for a name that fits nothing, or a step that was not taken.
    """
    history = read_history(Path(directory))
    if step is not None and step not in history.steps and (step != 0 or object is None):
        taken = f"its steps are 1 to {max(history.steps)}" if history.steps else "it has taken none"
        raise InputError(f"the run has no step {step}; {taken}")
    with making_sense(history.directory):
        if object is None:
            return explain_outcome(history) if step is None else explain_step(history, history.steps[step])
        look = _look_after(history, step)
        return explain_objects(history, meant_by(history, object, look), look, step)


def _look_after(history: History, step: int | None) -> int:
    if not history.looks:
        raise InputError("the run has not seen the scene, so it knows of no object", history.directory)
    if step == 0:
        return 0
    ended = None if step is None else history.steps[step].ended
    return len(history.looks) - 1 if ended is None else history.look_before(ended)
