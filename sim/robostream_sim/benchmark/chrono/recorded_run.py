"""A recorded run, cut into its steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array
from robostream_bt.geometry.colors import RGB
from robostream_bt.runs.journal import FILE_NAME, Record, read_journal
from robostream_sim.benchmark.chrono.actions import Action, without_ids
from robostream_sim.benchmark.chrono.film import read_shots
from robostream_sim.benchmark.chrono.footage import Reel, Still

MOVED = 0.01  # m between two remembered positions from which an object has changed its place


@dataclass(frozen=True, eq=False)
class Belief:
    """What memory held of one object.

    Attributes:
        label: its value in the frame's labels.png, or 0 if it was not in view.
    """

    name: str
    shape: str
    rgb: RGB
    position: Array
    supports: tuple[str, ...]
    cover: str | None
    label: int


@dataclass(frozen=True, eq=False)
class Look:
    """What memory held after it took in one frame. The frame's files may be gone."""

    time: float
    folder: Path
    things: Mapping[str, Belief]

    @property
    def still(self) -> Still:
        return Still(self.folder / "color.png", self.time)

    def moved_since(self, earlier: Look) -> set[str]:
        return {
            id
            for id in self.things.keys() & earlier.things.keys()
            if np.linalg.norm(self.things[id].position - earlier.things[id].position) > MOVED
        }

    def name(self, id: str) -> str:
        return self.things[id].name if id in self.things else id


@dataclass(frozen=True, eq=False)
class Segment:
    """One step. All that it holds was recorded by its end.

    Attributes:
        stills: the fixed camera's pictures, from the look before it to the look after.
        wrist: for those of them that have one, the wrist camera's picture of the same moment.
        plan: the last that search had made from memory.
    """

    number: int
    action: Action
    ok: bool
    start: float
    end: float
    before: Look
    after: Look
    stills: tuple[Still, ...]
    wrist: Mapping[Still, Still]
    plan: tuple[Action, ...]


@dataclass(frozen=True, eq=False)
class Recording:
    """The steps of one run, and its goals as one."""

    name: str
    goal: str
    segments: tuple[Segment, ...]

    def until(self, segment: Segment) -> Recording:
        """The run as it was known at the end of this step."""
        return replace(self, segments=self.segments[: self.segments.index(segment) + 1])

    @cached_property
    def episode(self) -> Reel:
        return Reel(tuple(dict.fromkeys(still for segment in self.segments for still in segment.stills)))


def read_recording(directory: Path, name: str) -> Recording:
    """Steps that have not ended, or whose pictures are gone, are left out. Raises InputError."""
    reader = _Reader(directory)
    segments: list[Segment] = []
    for line, record in enumerate(read_journal(directory), 1):
        try:
            segments += reader.take(record)
        except (LookupError, TypeError, ValueError) as error:
            cause = f"this '{record['type']}' record is incomplete ({type(error).__name__}: {error})"
            raise InputError(cause, directory / FILE_NAME, line) from None
    return Recording(name, ", then ".join(reader.goals), tuple(segments))


@dataclass
class _Reader:
    directory: Path
    goals: dict[str, None] = field(default_factory=dict)
    plan: tuple[Action, ...] = ()
    look: Look | None = None
    begun: tuple[float, Look] | None = None
    stills: list[Still] = field(default_factory=list)

    def take(self, record: Record) -> Iterator[Segment]:
        match record["type"]:
            case "goal":
                self.goals[without_ids(record["text"])] = None
            case "plan":
                self.plan = tuple(map(Action.read, record["steps"]))
            case "scene":
                things = {thing["id"]: _belief(thing) for thing in record["things"]}
                self.look = Look(float(record["time"]), self._inside(record["frame"]), things)
                self.stills.append(self.look.still)
            case "glimpse":
                self.stills.append(Still(self._inside(record["picture"]), float(record["time"])))
            case "step" if record["outcome"] == "running" and self.look:
                self.begun, self.stills = (float(record["time"]), self.look), [self.look.still]
            case "step" if self.begun and self.look:
                (start, before), self.begun = self.begun, None
                yield from self._segment(record, start, before, self.look)

    def _segment(self, record: Record, start: float, before: Look, after: Look) -> Iterator[Segment]:
        number, end, action = int(record["number"]), float(record["time"]), Action.read(record["directive"])
        wrist = read_shots(self.directory, number, start, end)
        kept = [still for still in (*wrist, *self.stills) if still.path.is_file()]
        stills, ok = tuple(sorted(kept, key=lambda still: still.time)), record["outcome"] == "ok"
        if stills and stills[0].time < stills[-1].time:
            yield Segment(number, action, ok, start, end, before, after, stills, wrist, self.plan)

    def _inside(self, relative: str) -> Path:
        if Path(relative).is_absolute() or ".." in Path(relative).parts:
            raise ValueError(f"'{relative}' is not in the run's directory")
        return self.directory / relative


def _belief(thing: Record) -> Belief:
    position, supports = np.array(thing["pose"][:3], float), tuple(thing["supports"])
    name, (red, green, blue) = without_ids(thing["name"]), thing["rgb"]
    return Belief(
        name, thing["shape"], (red, green, blue), position, supports, thing["cover"], thing["label"]
    )
