"""What a journal says of looks, events, steps and the run's end, gathered for asking why."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.memory import EventKind
from robostream_bt.memory.events import INITIAL_SCENE
from robostream_bt.robot import Cell
from robostream_bt.runs.journal import FILE_NAME, Record, read_journal
from robostream_bt.runs.remote import is_live
from robostream_bt.runs.untrusted import making_sense

MOVES = (EventKind.MOVED_AS_PLANNED, EventKind.MOVED_UNEXPECTEDLY, EventKind.COLLIDED)
_SURPRISES = (EventKind.MOVED_UNEXPECTEDLY, EventKind.COLLIDED, EventKind.DISAPPEARED, EventKind.APPEARED)
_KEPT = ("goal", "plan", "no plan", "refused", "notice", "resume", "end")
_LATEST = ("end", "intent", "control")  # of these, only the last since the run started or was resumed


@dataclass(frozen=True)
class RecordedEvent:
    """An event that befell an object. ``look`` is the index of the look that showed it."""

    look: int
    kind: str
    subject: str
    source: str

    @property
    def step(self) -> int | None:
        """The step that memory put it down to."""
        word, _, number = self.source.partition(" ")
        return int(number) if word == "action" else None

    @property
    def surprising(self) -> bool:
        found = self.kind == EventKind.APPEARED and self.step is not None
        return self.kind in _SURPRISES and self.source != INITIAL_SCENE and not found


@dataclass
class Look:
    """One update of memory.

    Attributes:
        steps: how many had begun by then.
        during: whether the last of them was still under way.
        resumed: whether it is the first of a process that took over the run.
    """

    record: Record
    things: dict[str, Record]
    steps: int
    during: bool
    resumed: bool
    events: list[RecordedEvent] = field(default_factory=list)


@dataclass
class RecordedStep:
    """A step's latest record, the numbers of its first and last, and the object that it took hold of."""

    record: Record
    began: int
    ended: int | None = None
    gripped: str | None = None


@dataclass
class History:
    """
    Attributes:
        nodes: those of the tree that was ticked last, by path.
        working: the messages of the nodes that are running, or were until the tree was stopped.
        holding: the id of what the gripper holds.
        latest: by type, the last record since a start or resume; and the last of all under "any".
        starts: the number of each run's first record. The status is the last run's.
    """

    directory: Path
    live: bool
    cell: Cell = field(default_factory=Cell)
    looks: list[Look] = field(default_factory=list)
    steps: dict[int, RecordedStep] = field(default_factory=dict)
    nodes: dict[str, Record] = field(default_factory=dict)
    working: dict[str, str] = field(default_factory=dict)
    latest: dict[str, Record] = field(default_factory=dict)
    starts: list[int] = field(default_factory=list)
    holding: str | None = None
    halt_asked: bool = False
    _records: list[Record] = field(default_factory=list)
    _halting: bool = False
    _resumed: bool = False

    @property
    def status(self) -> str:
        """The result's status, or "running", or "unfinished" if the process is gone and left no result."""
        if "end" in self.latest:
            return self.latest["end"]["result"]["status"]
        return "running" if self.live else "unfinished"

    @property
    def open_step(self) -> RecordedStep | None:
        last = self.steps.get(len(self.steps))
        return last if last is not None and last.ended is None else None

    @property
    def began(self) -> int:
        """The number of the last run's first record."""
        return self.starts[-1] if self.starts else -1

    @property
    def own_steps(self) -> list[RecordedStep]:
        """Those of the last run."""
        return [step for step in self.steps.values() if step.began > self.began]

    def records(self, *types: str, after: int = -1, before: float = float("inf")) -> list[Record]:
        return [each for each in self._records if each["type"] in types and after < each["n"] < before]

    def look_before(self, number: int) -> int:
        """The index of the last look before the record of this number; -1 if there was none."""
        return bisect_left(self.looks, number, key=lambda look: look.record["n"]) - 1

    def look_after(self, step: int | None) -> int:
        """The index of the look that ended a step: 0 is the start, and None the latest. Raises InputError."""
        if step and step not in self.steps:
            raise self.no_step(step)
        if not self.looks:
            raise InputError("the run has not seen the scene, so it knows of no object", self.directory)
        if step == 0:
            return 0
        ended = None if step is None else self.steps[step].ended
        return len(self.looks) - 1 if ended is None else self.look_before(ended)

    def no_step(self, step: int) -> InputError:
        taken = f"its steps are 1 to {max(self.steps)}" if self.steps else "it has taken none"
        return InputError(f"the run has no step {step}; {taken}")

    def pressings(self, id: str, look: int) -> list[RecordedStep]:
        """The steps that had pressed a button by that look."""
        after = (
            each for each in self.looks[: look + 1] if "pressed" in each.things.get(id, {}).get("state", ())
        )
        steps = (self.steps[number] for number in sorted({each.steps for each in after} - {0}))
        return [step for step in steps if id in step.record["objects"]]

    def last_known(self, id: str) -> Record:
        """The object at the last look that had it. Empty if none did."""
        return next((look.things[id] for look in reversed(self.looks) if id in look.things), {})

    def before(self, event: RecordedEvent) -> Record:
        """Its object at the look before; or as it is, if it was part of another object then."""
        now = self.looks[event.look].things[event.subject]
        return self.looks[max(event.look - 1, 0)].things.get(event.subject, now)

    def events(self, first: int = 0, last: int | None = None) -> Iterator[RecordedEvent]:
        """Those that the looks from ``first`` to ``last`` showed."""
        for look in self.looks[first : None if last is None else last + 1]:
            yield from look.events

    def take(self, record: Record) -> None:
        self.latest["any"], kind = record, record["type"]
        if kind in _KEPT:
            self._records.append(record)
        if kind in _LATEST:
            self.latest[kind] = record
        if kind in ("start", "resume") and "cell" in record:
            self.cell = Cell.model_validate(record["cell"])
        match kind:
            case "start" | "resume":
                self.latest, self._resumed = {"any": record}, kind == "resume"
                self.starts += [record["n"]] * (kind == "start")
                self._halting = self.halt_asked = False
            case "tree":
                self.nodes, self.working = {node["path"]: node for node in record["nodes"]}, {}
            case "inbox" if "halt" in record.get("commands", ()):
                self._halting = self.halt_asked = True
            case "cut":
                self._halting = True
            case "node" if record["status"] == "RUNNING":
                self.working[record["path"]] = record["message"]
            case "node" if not self._halting:
                self.working.pop(record["path"], None)
            case "scene":
                things, during = (
                    {thing["id"]: thing for thing in record["things"]},
                    self.open_step is not None,
                )
                self.looks.append(Look(record, things, len(self.steps), during, self._resumed))
                self.holding = next((id for id in things if things[id]["presence"] == "held"), None)
                self._resumed = False
            case "event":
                self._note(record["event"])
            case "step":
                self._rename_cups(record["directive"])
                step = self.steps.setdefault(record["number"], RecordedStep(record, record["n"]))
                step.record, step.ended = record, None if record["outcome"] == "running" else record["n"]
            case "refused" | "goal":
                self._rename_cups(record["directive" if kind == "refused" else "text"])
            case "hand":
                self.holding = record["holds"]
                if self.holding and (last := self.steps.get(len(self.steps))):
                    last.gripped = self.holding

    def _rename_cups(self, text: str) -> None:
        """A solid that the run has come to call a cup would have that name only from the next look on."""
        things = list(self.looks[-1].things.values()) if self.looks else []
        for thing in things:
            cup = f"{thing['color']} cup"
            if cup in text and sum(other["color"] == thing["color"] for other in things) == 1:
                for other in things:
                    other["where"] = other["where"].replace(thing["name"], cup)
                thing["name"] = cup

    def _note(self, event: Record) -> None:
        if event["kind"] in (EventKind.ACTION_DONE, EventKind.STAGE_DONE, EventKind.CONTACT):
            return
        recorded = RecordedEvent(len(self.looks) - 1, event["kind"], event["subject"], event["source"])
        # A resumed run sees again what was recorded after its last checkpoint.
        look, before = self.looks[-1], self.looks[-2].events if len(self.looks) > 1 else []
        twice = [(each.kind, each.subject, each.source) for each in before if each.step and look.resumed]
        if (recorded.kind, recorded.subject, recorded.source) not in twice:
            look.events.append(recorded)


def read_history(directory: Path) -> History:
    # Asked first, so that a run that ends while it is being read is not taken for one that died.
    history = History(directory, is_live(directory))
    for record in read_journal(directory):
        with making_sense(directory, record):
            history.take(record)
    if not history.latest:
        raise InputError("the journal has no record yet", directory / FILE_NAME)
    return history
