"""What the nodes of a session's runs share."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from robostream_bt.cameras.steadiness import Bearings
from robostream_bt.engine import Node
from robostream_bt.execution.driver import Driver
from robostream_bt.execution.signals import Signals
from robostream_bt.geometry import Pose
from robostream_bt.memory import Cstg, Event, EventKind, Relation, Touch, World
from robostream_bt.models.chat import Evidence, Model, Part
from robostream_bt.perception import Perceiver
from robostream_bt.planning import Skills
from robostream_bt.planning.motion import PlanningState
from robostream_bt.robot import Backend, ContactJudge, EndEffector, MotionPlanner
from robostream_bt.runs.control import Control
from robostream_bt.runs.frames import RecordedCamera
from robostream_bt.runs.inbox import Inbox
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.result import Refused, Result, Step
from robostream_bt.runs.scenes import recorded_things
from robostream_bt.runs.spaces import recorded_space
from robostream_bt.settings import Settings

#: Puts a question to a person, on a worker thread. Gives the reply, or None once the event withdraws it.
Operator = Callable[[str, threading.Event], str | None]


@dataclass(eq=False)
class OpenStep:
    """The step that is under way, until its effect has been looked at.

    Attributes:
        node: the path of the node that carries it out.
        action: its directive as a model would write it: the skill, and an id or word for each argument.
        objects: the ids that its directive names.
        checks: the names of the preconditions that it passed.
        moves: the id of the object that it moves.
        telling: whether seeing the ``expected`` relations would show that it was done. It would not while
            they may only be holding as they did before.
        spoilt_by: the path of the node that found something wrong.
        corrections: how many further goes it has had.
    """

    number: int
    node: str
    action: dict[str, str]
    objects: tuple[str, ...]
    checks: tuple[str, ...]
    moves: str | None
    expected: tuple[Relation, ...]
    telling: bool
    spoilt_by: str | None = None
    corrections: int = 0


@dataclass(eq=False)
class Context:
    """The parts of one executive. Only the tick's thread changes them.

    Attributes:
        result: filled in as the run goes. Its steps are the whole session's, by their numbers.
        culprit: the path of the node that last gave the result a reason.
        looked_at: the driver's count of commands when the frame that memory last took in was asked for.
        carried_out_at: its count when a step's motions last ran to their end in this process.
        earlier_commands: the driver's count of commands when this run of the session started.
        topic, earlier_topic: the objects that this run's sentence was about, and those of the run before.
        frames: how many frames memory has taken in.
        bearings: how the table and the robot have looked in this process, to tell a bumped camera by.
        attended: whether someone may answer questions by command, as from the web page.
        last_step: the latest that has ended in this process.
        views: for a local model, the frame and mask in which each object was last seen.
        demonstrations: recorded runs, as a model is shown them.
    """

    settings: Settings
    backend: Backend
    journal: Journal
    inbox: Inbox
    control: Control
    camera: RecordedCamera
    driver: Driver
    end_effector: EndEffector
    memory: Cstg
    perceiver: Perceiver
    motion: MotionPlanner
    skills: Skills
    model: Model | None
    signals: Signals
    result: Result = field(default_factory=Result)
    culprit: str | None = None
    step: OpenStep | None = None
    looked_at: int | None = None
    carried_out_at: int | None = None
    earlier_commands: int = 0
    topic: tuple[str, ...] = ()
    earlier_topic: tuple[str, ...] = ()
    frames: int = 0
    bearings: Bearings | None = None
    operator: Operator | None = None
    attended: bool = False
    last_step: OpenStep | None = None
    views: dict[str, Evidence] = field(default_factory=dict)
    demonstrations: tuple[Part, ...] = ()

    @property
    def fresh(self) -> bool:
        """Whether memory has seen the scene since the robot last moved."""
        return self.looked_at == self.driver.commands

    @property
    def has_moved(self) -> bool:
        """Whether this run has commanded the robot."""
        return self.driver.commands > self.earlier_commands

    @property
    def further_cameras(self) -> list[str]:
        """The names of those that can give another view than memory's. The first can if it is on the hand."""
        return list(self.camera.rig.cameras)[not self.memory.world.camera_on_hand :]

    def planning_state(self, world: World | None = None) -> PlanningState:
        return PlanningState(world or self.memory.world, self.inbox.arm.positions, self.inbox.gripper.width)

    def with_hand(self, world: World) -> World:
        """The world with the hand as it is now."""
        state = self.planning_state(world)
        return replace(world, hand=(state.tool, state.width))

    def tell(self, text: str) -> None:
        """Say something that the user should know."""
        self.journal.write("notice", text=text)

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            self.journal.write("event", event=event.to_json())
            if event.kind in (EventKind.CONTACT, EventKind.COLLIDED):
                self.result.collisions.append(f"{event.text} ({event.source})")

    def record_scene(self, folder: str, camera: Pose, in_view: Mapping[str, int]) -> None:
        """Memory has taken in the frame of this folder, in which these objects have these token indices."""
        world = self.memory.world
        self.journal.write(
            "scene", frame=folder, camera=camera.to_list(), things=recorded_things(world, in_view)
        )
        if self.journal.directory is not None:  # Only the views read it.
            self.journal.write("space", **recorded_space(world))

    def keep_views(self) -> None:
        """Call it when memory has taken in a frame."""
        if self.settings.chosen_planner == "local":
            seen, in_view = self.memory.observation, self.memory.in_view
            self.views |= {id: Evidence(seen.frame.color, seen.labels, n + 1) for id, n in in_view.items()}

    def refuse(
        self,
        refused: Refused,
        node: Node | None = None,
        objects: Iterable[str] = (),
        checks: Sequence[str] = (),
    ) -> None:
        """``checks`` are all those that the directive had to pass, in order."""
        self.result.refused.append(refused)
        names = list(dict.fromkeys([*checks, refused.precondition]))
        failed = names.index(refused.precondition)
        verdicts = [{"name": name, "ok": n < failed if n <= failed else None} for n, name in enumerate(names)]
        where = {"node": node.path if node else None, "objects": list(objects), "checks": verdicts}
        self.journal.write("refused", **asdict(refused), **where)

    def begin_step(self, record: Step, step: OpenStep, supports: Iterable[str] = ()) -> None:
        """``supports`` are what it is to set its object on, whether or not its directive names them."""
        self.end_step()
        self.step, self.result.verified = step, None
        self.result.steps.append(record)
        self._journal_step(step)
        if isinstance(self.backend, ContactJudge):
            solids = {id: thing.solid for id, thing in self.memory.world.things.items()}
            if (held := self.memory.world.held) and (load := (state := self.planning_state()).load):
                solids[held.id] = load.moved(state.tool @ load.pose)
            named = tuple(solids[id] for id in dict.fromkeys((*step.objects, *supports)) if id in solids)
            self.backend.step_announced(solids.get(step.moves or ""), named)
        self.backend.step_started(step.number)

    def spoil_step(self, outcome: str, reason: str, node: str | None = None) -> None:
        """Note what went wrong with the step under way, and which node found it. The first cause stands."""
        if self.step is not None and (record := self.result.steps[-1]).outcome == "running":
            record.outcome, record.reason, self.step.spoilt_by = outcome, reason, node

    def end_step(self) -> None:
        if (step := self.step) is not None:
            self.spoil_step("halted", "it was stopped before its effect was seen")
            self._journal_step(step)
            self.step, self.last_step = None, step
            self.backend.step_finished(step.number)
            self.control.step_ended()

    def gripped(self, id: str, grip: Pose, tool: Pose) -> None:
        """The gripper has taken hold of an object. ``grip`` is the tool's pose in the object's frame."""
        self.driver.grip = self.inbox.gripper
        self.memory.gripped(id, grip)
        self.took_charge(tool)
        self.journal.write("hand", holds=id)

    def took_charge(self, tool: Pose) -> None:
        """From here on, the objects that the action moves are moved by it."""
        if self.memory.action is not None:
            self.memory.action.pick = tool

    def touches(self, touch: Touch | None) -> None:
        """The hand is engaged, or free again. A resumed run must know, to get it out."""
        if touch != self.memory.touch:
            self.memory.touch, self.journal.checkpoint_due = touch, True

    def let_go(self, tool: Pose) -> None:
        """The action has left its objects where it meant to."""
        if self.memory.action is not None:
            self.memory.action.release = tool
        if self.step is not None:
            self.step.telling = True

    def released(self, tool: Pose | None) -> None:
        """The gripper is empty: it set its object down at ``tool``, or lost it."""
        self.driver.grip, self.driver.maybe_loaded = None, tool is None
        self.memory.released()
        if tool is not None:
            self.let_go(tool)
        self.journal.write("hand", holds=None)

    def _journal_step(self, step: OpenStep) -> None:
        where = {"node": step.spoilt_by or step.node, "action": step.action, "objects": step.objects}
        checks = [{"name": name, "ok": True} for name in step.checks]
        self.journal.write(
            "step", number=step.number, **asdict(self.result.steps[-1]), **where, checks=checks
        )
