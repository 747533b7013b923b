"""Says in plain sentences why a run ended as it did, or where an object is and why, from the journal."""

from __future__ import annotations

from pathlib import Path

from robostream_bt.runs.explanation.account import Explanation
from robostream_bt.runs.explanation.history import read_history
from robostream_bt.runs.explanation.names import meant_by
from robostream_bt.runs.explanation.outcome import explain_outcome
from robostream_bt.runs.explanation.steps import explain_step
from robostream_bt.runs.explanation.whereabouts import explain_objects
from robostream_bt.runs.untrusted import making_sense

__all__ = ["Explanation", "explain"]


def explain(directory: str | Path, object: str | None = None, step: int | None = None) -> Explanation:
    """Explain a live or finished run, one of its steps, or an object's place now or after that step.

    Raises InputError for a name that fits nothing, or a step that was not taken.
    """
    history = read_history(Path(directory))
    if object is None and step is not None and step not in history.steps:
        raise history.no_step(step)
    with making_sense(history.directory):
        if object is None:
            return explain_outcome(history) if step is None else explain_step(history, history.steps[step])
        look = history.look_after(step)
        return explain_objects(history, meant_by(history, object, look), look, step)
