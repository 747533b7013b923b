"""Where a run stood when its process ended: the last checkpoint, and what the journal adds to it."""

from __future__ import annotations

import json
import shlex
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from robostream_bt.errors import InputError
from robostream_bt.runs.directory import Entry
from robostream_bt.runs.journal import Record, read_journal
from robostream_bt.runs.journal_file import FILE_NAME as JOURNAL
from robostream_bt.runs.result import Refused, Result, Step
from robostream_bt.serialization import from_data

FORMAT = 1
FILE_NAME = Entry.CHECKPOINT


@dataclass(frozen=True)
class Checkpoint:
    """Written between two ticks, and on disk before the next motion starts.

    Attributes:
        result: with only the last of the ``steps``, and no refusals, so that it does not grow.
        step: the step that was under way.
        frames, commands: how many memory had taken in, and the robot had been given.
        run: which of the session's it is of, from 1.
        earlier_topic: the objects that the run before was about.
        library: the revision of the shipped trees, whose nodes are among those of ``tree``.
    """

    tree: dict[str, Any]
    memory: dict[str, Any]
    result: dict[str, Any]
    steps: int
    step: dict[str, Any] | None
    frames: int
    commands: int
    grip_width: float | None
    grip_signal: float = 0.0
    run: int = 1
    earlier_topic: tuple[str, ...] = ()
    format: int = FORMAT
    library: int = 1


@dataclass
class Resumption:
    """All that a new process takes up. It goes into the ``resume`` record, for replay.

    Attributes:
        checkpoint: None if the run had not yet seen anything.
        frames: how many had been asked of the camera.
        opening: the last width that the fingers were sent to.
        closed: whether they were told to grasp after that.
        pictures: the goal's pictures that the run has copies of, as they were first named, by their keys.
        declined: the motions that the operator has said no to.
    """

    checkpoint: Checkpoint | None = None
    steps: list[Step] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    frames: int = 0
    opening: float | None = None
    closed: bool = False
    pictures: dict[str, str] = field(default_factory=dict)
    declined: list[str] = field(default_factory=list)

    def note_intent(self, record: Record) -> None:
        self.opening = record.get("width", self.opening)
        self.closed = "force" in record or (self.closed and "width" not in record)

    def known(self) -> dict[str, Any]:
        """What the journal can tell Reconcile, by the names of its ports."""
        known: dict[str, Any] = {"opening": self.opening, "closed": self.closed}
        if self.checkpoint and self.checkpoint.step and self.steps[self.checkpoint.steps - 1 :]:
            last = self.steps[self.checkpoint.steps - 1]
            known |= {"outcome": last.outcome, "reason": last.reason} if last.reason else {}
        return {port: value for port, value in known.items() if value is not None}

    def result(self) -> Result:
        """A step that the journal has as done stays so. Any other verdict on the last is open again."""
        assert self.checkpoint is not None
        saved, steps = from_data(Result, self.checkpoint.result), self.steps[: self.checkpoint.steps]
        if len(steps) < self.checkpoint.steps - 1:
            raise InputError(
                f"the journal has {len(steps)} steps, but the checkpoint {self.checkpoint.steps}"
            )
        if len(steps) < self.checkpoint.steps or (steps and steps[-1].outcome != "ok"):
            steps[self.checkpoint.steps - 1 :] = saved.steps
        return replace(saved, steps=list(map(replace, steps)), refused=list(self.refused))


@dataclass
class Past:
    """One pass over a run's journal.

    Attributes:
        start, setup, last: the first record of the latest run, its latest start or resume, and the very last.
        end: the latest run's, unless it has been resumed since.
        moved: whether any motion was announced.
        missing: the number of the first record that the journal lacks before its last, if any.
        approving: whether the operator was approving each step when the journal ended.
    """

    start: Record
    setup: Record
    last: Record
    resumption: Resumption = field(default_factory=Resumption)
    moved: bool = False
    missing: int | None = None
    approving: bool = False
    end: Record | None = None

    @classmethod
    def read(cls, directory: Path) -> Past:
        """Raises InputError."""
        records = read_journal(directory)
        if (start := next(records, None)) is None or start["type"] != "start":
            raise InputError("the journal does not begin with a run's start", directory / JOURNAL, 1)
        past = cls(start, start, start)
        for number, past.last in enumerate(chain([start], records)):
            if past.missing is None and past.last["n"] != number:
                past.missing = number
            try:
                past._take(past.last)
            except (LookupError, TypeError, ValueError, AttributeError, InputError):
                raise InputError("this record is damaged", directory / JOURNAL, past.last["n"] + 1) from None
        return past

    def resume_from(self, directory: Path) -> Resumption:
        """Raises InputError if the checkpoint is missing or damaged."""
        path = directory / FILE_NAME
        if not (self.moved or path.exists()):
            return self.resumption
        try:
            data = json.loads(path.read_bytes())
            if data["format"] != FORMAT:
                raise InputError(f"the checkpoint has format {data['format']!r}; this release reads {FORMAT}")
            checkpoint = from_data(Checkpoint, data)
            if checkpoint.run < self.start.get("run", 1):  # the run had only just started
                return self.resumption
            return replace(self.resumption, checkpoint=checkpoint)
        except OSError as error:
            raise InputError(f"cannot read the run's checkpoint: {error.strerror}", path) from None
        except InputError as error:
            raise InputError(error.cause, path) from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError("the checkpoint is damaged, so the run cannot be resumed", path) from None

    def _take(self, record: Record) -> None:
        known = self.resumption
        self.end = None if record["type"] in ("start", "resume") else self.end
        match record["type"]:
            case "end":
                self.end = record
            case "start":
                launch, self.start, self.setup, known.refused = record["launch"], record, record, []
                if "checkpoint" in record:  # a later run of a session
                    known.checkpoint = from_data(Checkpoint, record["checkpoint"])
                known.pictures = {key: str(launch["blackboard"].get(key)) for key in launch["pictures"]}
            case "resume":
                self.setup = record
            case "control":
                self.approving, known.declined = record["approving"], list(record.get("declined", ()))
            case "step":
                known.steps[record["number"] - 1 :] = [from_data(Step, record)]
            case "refused":
                known.refused.append(from_data(Refused, record))
            case "intent":
                self.moved = True
                known.note_intent(record)
            case "inbox":
                heard = (entry for job in record.get("jobs", ()) for entry in job[2])
                for note in (
                    entry["value"] for entry in heard if entry["source"] == "camera" and "value" in entry
                ):
                    known.frames = int(note["frame"].rpartition("/")[2])


def how_to_resume(directory: Path) -> str | None:
    """What would carry on a run that has not succeeded; None if nothing could."""
    try:
        past = Past.read(directory)
        past.resume_from(directory)
    except InputError:
        return None
    if not past.setup.get("resumable", True) or past.setup.get("settings", {}).get("plan_only"):
        return None
    if past.start["launch"].get("tree") is None:
        return f"build its tree again in Python, and call resume({str(directory)!r}, root)"
    return f"robostream resume {shlex.quote(str(directory))}"
