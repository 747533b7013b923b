"""The result of a run."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from robostream_bt.runs.directory import Entry, private_file
from robostream_bt.runs.untrusted import kept_file

FORMAT = 1
REPORT_FILE = Entry.RESULT


@dataclass
class Step:
    """One executed directive.

    Attributes:
        directive: the skill with its arguments.
        source: who chose it: "search", "endpoint", "local", "policy" or "tree".
        outcome: "ok", or what went wrong: "missed" (the fingers closed on nothing), "slipped", "blocked" (the
            arm met something), "interrupted" (the scene changed), "misplaced" (the effect was not seen),
            "fault" (of the arm) or "halted".
        reason: why it went wrong.
    """

    directive: str
    source: str
    outcome: str = "running"
    reason: str | None = None


@dataclass(frozen=True)
class Refused:
    """A directive that was proposed and never executed."""

    directive: str
    source: str
    reason: str
    precondition: str


@dataclass
class Result:
    """The executive's own belief of how the run went.

    Attributes:
        status: the executive's own belief: "success", "failure" or "halted".
        verified: the ground of a success: "observed", "remembered" (a goal object is hidden, or a button was
            pressed), or the word of the "operator" or the "model".
        read_by: "model" if the relations that were checked are a model's reading of the goal.
        reason: why the run did not succeed.
        steps: each directive that was executed.
        refused: each ``directive`` that was not, with its ``source``, ``reason`` and ``precondition``.
        collisions: a sentence for each thing that the arm ran into or knocked, whatever the status.
        plan: with ``--plan-only``, each step's ``directive``, ``grasp`` and ``release`` poses, finger
            ``width``, ``path`` and ``seconds``. The status is then "halted", and the exit status 0 if every
            motion was found.
        planner, model_calls: which planner ran, and how often a model was asked.
        prompt_tokens, cached_tokens: the totals as the model or its server counts them, if it does.
        seconds: the wall time of each kind of job, and of the whole run as "total".
        robot_seconds: the time from the first motion to the end of the last, on the robot's clock.
        earlier_steps: how many the session's earlier runs took. The journal numbers this run's from there.
        run_dir: the run directory.
        exit_status: what the command line exits with.
    """

    status: Literal["success", "failure", "halted"] = "failure"
    verified: str | None = None
    reason: str | None = None
    planner: str = "search"
    model_calls: int = 0
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    run_dir: str | None = None
    steps: list[Step] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    plan: list[dict[str, Any]] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    exit_status: int = 1
    robot_seconds: float = 0.0
    earlier_steps: int = 0
    collisions: list[str] = field(default_factory=list)
    read_by: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT} | asdict(self)


def write_report(report: dict[str, Any], directory: Path) -> None:
    """Keep what ``--json`` prints, if there is room. The journal has all of it but a simulator's truth."""
    with suppress(OSError):
        private_file(directory / REPORT_FILE).write_text(json.dumps(report), encoding="utf-8")


def read_notes(directory: Path, result: Mapping[str, Any]) -> list[str]:
    """What the backend added to the result in an ``end`` record, such as a simulator's own verdict."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        file = kept_file(directory, REPORT_FILE)
        if file and (kept := json.loads(file.read_bytes()))["seconds"] == result["seconds"]:  # the same run's
            return [str(note) for note in kept["notes"]]
    return []


def read_report(result: Result) -> dict[str, Any]:
    """A finished run's result as JSON data, with what its backend added then."""
    report = result.to_json()
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        kept = json.loads(Path(result.run_dir or "", REPORT_FILE).read_bytes())
        steps = [added | step for added, step in zip(kept["steps"], report["steps"], strict=True)]
        return kept | report | {"steps": steps} if kept["status"] == result.status else report
    return report
