"""The record of true poses. It goes to judges and to the printed result, never to the executive."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from robostream_bt.geometry import Solid
from robostream_bt.runs.directory import Entry, private_file

FORMAT = 1
AFTERMATH = 1.0  # s for a disturbance to play out, and over which a judge wants stillness
STILL = 0.001  # m that an object may move in that time
_LIFTED = 0.005  # m


@dataclass(frozen=True)
class Moment:
    """The true scene after a step.

    Attributes:
        still: whether nothing moved in the next second.
        gripped: the object between the fingers, if any.
    """

    solids: Mapping[str, Solid]
    still: bool = True
    gripped: str | None = None

    def poses(self) -> dict[str, list[float]]:
        return {name: solid.pose.to_list() for name, solid in self.solids.items()}


@dataclass
class Harm:
    """What befell an object, or the table, in steps that were not about it.

    Attributes:
        force: the most that the arm or its load pressed on it (N).
        shift: the farthest that it was moved (m).
        step: the one in which it first happened.
        unforeseeable: it had been in the camera's view for too short a time when it was touched.
    """

    name: str
    step: int
    unforeseeable: bool = False
    force: float = 0.0
    shift: float = 0.0


@dataclass
class Truth:
    """What really happened in one run.

    Attributes:
        handled: objects that the gripper has held.
        meddled: objects that a disturbance has moved, or may have.
        lifted: objects that the gripper has raised.
        pressed: buttons that have been down.
        harms: what was done to bystanders, if the simulator knows its contacts.
    """

    start: Moment
    steps: list[Moment] = field(default_factory=list)
    end: Moment | None = None
    handled: set[str] = field(default_factory=set)
    meddled: set[str] = field(default_factory=set)
    lifted: set[str] = field(default_factory=set)
    pressed: set[str] = field(default_factory=set)
    harms: list[Harm] = field(default_factory=list)

    @property
    def marks(self) -> tuple[set[str], ...]:
        return self.handled, self.meddled, self.lifted, self.pressed

    def note_grip(self, name: str, solid: Solid) -> None:
        """Both fingers are on an object, which is as given."""
        self.handled.add(name)
        start = self.start.solids.get(name)  # one that was added is taken to have stood on the table
        if solid.bottom > (start.bottom if start else 0.0) + _LIFTED:
            self.lifted.add(name)

    def end_step(self, number: int, moment: Moment) -> bool:
        """Note the scene after a step. False if it had ended before, as it may have in a resumed run."""
        first = number > len(self.steps)
        self.steps[number - 1 :] = [moment]
        return first

    def conclude(self, end: Moment, result: dict[str, Any], directory: Path | None) -> dict[str, Any]:
        """Note the last scene, write ``truth.json``, and give what ``Backend.annotate`` returns."""
        self.end = end
        if directory is not None:
            with suppress(OSError):  # a full disk has ended the run already, and its reason says so
                self.write(directory / Entry.TRUTH)
        return self.merged_into(result)

    def merged_into(self, result: dict[str, Any]) -> dict[str, Any]:
        """A run's result with ``truth`` after each step and at the end."""
        end = self.end or self.start
        moments = [*self.steps, *[end] * len(result["steps"])]
        steps = [
            step | {"truth": moment.poses()} for step, moment in zip(result["steps"], moments, strict=False)
        ]
        return result | {"steps": steps, "truth": end.poses()}

    def write(self, path: Path) -> None:
        content = {
            "format": FORMAT,
            "start": {name: solid.to_json() for name, solid in self.start.solids.items()},
            "steps": [moment.poses() for moment in self.steps],
            "end": (self.end or self.start).poses(),
        }
        private_file(path).write_text(json.dumps(content), encoding="utf-8")
