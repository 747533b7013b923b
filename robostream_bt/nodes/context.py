"""What the nodes of one run share, and the base classes that give them access to it."""

from __future__ import annotations

import abc
import threading
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field

from robostream_bt.engine import Action, Condition, Node, Status
from robostream_bt.errors import InputError
from robostream_bt.memory import Cstg, Event, World
from robostream_bt.models.chat import Model
from robostream_bt.nodes.driver import Driver
from robostream_bt.perception import Perceiver
from robostream_bt.planning import Skills
from robostream_bt.planning.motion import Stance
from robostream_bt.robot import Backend, MotionPlanner
from robostream_bt.runs.inbox import Inbox, Waiting
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.result import Refused, Result, Step
from robostream_bt.settings import Settings

#: Puts a question to a person, on a worker thread. Gives the reply, or None once the event withdraws it.
Operator = Callable[[str, threading.Event], str | None]


@dataclass(eq=False)
class Context:
    """The parts of one executive. Only the tick's thread changes them.

    Attributes:
        result: filled in as the run goes.
        step: the step that is under way, until its effect has been looked at.
        looked_at: the driver's count of commands when the frame that memory last took in was asked for.
        frames: how many frames memory has taken in.
    """

    settings: Settings
    backend: Backend
    journal: Journal
    inbox: Inbox
    driver: Driver
    memory: Cstg
    perceiver: Perceiver
    motion: MotionPlanner
    skills: Skills
    model: Model | None
    result: Result = field(default_factory=Result)
    step: Step | None = None
    looked_at: int | None = None
    frames: int = 0
    operator: Operator | None = None

    @property
    def fresh(self) -> bool:
        """Whether memory has seen the scene since the robot last moved."""
        return self.looked_at == self.driver.commands

    def stance(self, world: World | None = None) -> Stance:
        return Stance(world or self.memory.world, self.inbox.arm.positions, self.inbox.gripper.width)

    def tell(self, text: str) -> None:
        """Say something that the user should know."""
        self.journal.write("notice", text=text)

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            self.journal.write("event", event=event.to_json())

    def refuse(self, refused: Refused) -> None:
        self.result.refused.append(refused)
        self.journal.write("refused", **asdict(refused))

    def begin_step(self, step: Step) -> int:
        """Open the next step, and return its number."""
        self.end_step()
        self.step, self.result.verified = step, None
        self.result.steps.append(step)
        self.journal.write("step", number=len(self.result.steps), **asdict(step))
        self.backend.step_started(len(self.result.steps))
        return len(self.result.steps)

    def spoil_step(self, outcome: str, reason: str) -> None:
        """Note what went wrong with the step under way. The first cause stands."""
        if self.step is not None and self.step.outcome == "running":
            self.step.outcome, self.step.reason = outcome, reason

    def end_step(self) -> None:
        if self.step is not None:
            self.spoil_step("halted", "it was stopped before its effect was seen")
            self.journal.write("step", number=len(self.result.steps), **asdict(self.step))
            self.backend.step_finished(len(self.result.steps))
            self.step = None


class RobotNode(Node):
    """A node that can reach the run's Context. Its text inputs may hold keys, as in ``on({part}, table)``."""

    fills_text = True

    @property
    def context(self) -> Context:
        return self.services

    def explain(self, reason: str) -> None:
        """Say why this node fails. If the tree fails with it, this is the run's reason."""
        self.feedback_message = self.context.result.reason = reason

    def refuse_input(self, error: InputError) -> Status:
        """Bad input, such as an unknown name, ends a run that has not moved. Later it is a failure."""
        if not self.context.driver.commands:
            raise error
        self.explain(str(error))
        return Status.FAILURE


class RobotCondition(RobotNode, Condition):
    """A condition that can reach the run's Context."""

    def no(self, reason: str) -> bool:
        self.explain(reason)
        return False

    def on_tick(self) -> Status:
        try:
            return super().on_tick()
        except InputError as error:
            return self.refuse_input(error)


class Routine(RobotNode, Action):
    """An action written as a generator: ``run`` yields to wait a tick, and a halt closes it."""

    @abc.abstractmethod
    def run(self) -> Waiting[Status]: ...

    def fail(self, reason: str) -> Status:
        self.explain(reason)
        return Status.FAILURE

    def on_start(self) -> Status:
        self.feedback_message = ""
        self._routine = self.run()
        return self.on_running()

    def on_running(self) -> Status:
        try:
            next(self._routine)
        except StopIteration as finished:
            return finished.value
        except InputError as error:
            return self.refuse_input(error)
        return Status.RUNNING

    def on_halted(self) -> None:
        self._routine.close()
