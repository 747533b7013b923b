"""How far a program has come, and the one way in which its phases move the arm."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.execution.driver import START_TOLERANCE, Limits
from robostream_bt.execution.mishap import Collision, Mishap
from robostream_bt.execution.path_watch import PathWatch
from robostream_bt.geometry import Array, Pose
from robostream_bt.memory import Cstg
from robostream_bt.memory.obstacle import FailedMotion
from robostream_bt.planning import Lift, Move, Open, Program, Stroke
from robostream_bt.planning.motion import PlanningState, plan_blend, plan_phase
from robostream_bt.robot import MotionError, Outcome, Trajectory
from robostream_bt.runs.inbox import Waiting

#: The change of force (N) at which a motion stops that is to meet nothing. A hand's inertia gives up to 15.
_FREE_FORCE = 25.0
_LOAD_INERTIA, _LOAD_WEIGHT = 15.0, 35.0  # N more with a load, and more while that is taken up
_UNLOADING = 25.0  # N more for a hand that leaves what it may have pressed on
_GIVE, _BENT = 0.005, 0.008  # m by which an arm may bend as it feels its way, and as it bears on something
_ARRIVED = 0.015  # m from its goal within which an arm that stalls has only soft gains


@dataclass(eq=False)
class Progress:
    """What each phase leaves to the next.

    Attributes:
        memory: where what it finds in its way is kept.
        state: the world and the fingers as the phases so far have left them.
        rest: the phases after the present one.
        aim: the last motion, if it was to a pose.
        trajectory: that of the last motion.
        opening: what the fingers are to do during the next motion.
        took_handle: a handle was gripped in this program, and not in one that was broken off.
        unloaded: a retreat has been stopped by the end of the force that the arm bore on something with.
        aside: how far from its planned place the hand found that handle.
    """

    context: Context
    memory: Cstg
    state: PlanningState
    rest: Program = ()
    aim: Move | None = None
    trajectory: Trajectory | None = None
    opening: Open | None = None
    took_handle: bool = False
    unloaded: bool = False
    aside: Array = field(default_factory=lambda: np.zeros(3))

    @cached_property
    def path_watch(self) -> PathWatch:
        return PathWatch(self.context, self.memory)

    @property
    def here(self) -> PlanningState:
        return replace(self.state, positions=self.context.inbox.arm.positions)

    @property
    def on_handle(self) -> bool:
        touch = self.context.memory.touch
        return touch is not None and touch.handle is not None

    @property
    def free_move(self) -> Move | None:
        """The next phase, if the hand is not engaged, and that may take any way and feels for nothing."""
        phase = self.rest[0] if self.rest and self.context.memory.touch is None else None
        return (
            phase if isinstance(phase, Move) and not phase.straight and phase.contact_limit is None else None
        )

    def follow(
        self, phase: Move | Stroke | Lift, trajectory: Trajectory | None, feeling: float | None = None
    ) -> Waiting[Outcome]:
        """Gives ARRIVED; or CONTACT or STALLED, if the phase is to meet something. Raises Mishap.

        ``feeling`` is the force limit of a hand that feels its way, unless the phase has its own.
        """
        yield from self.context.driver.settle()
        if trajectory is None or not _starts_at(trajectory, self.here.positions):
            plan = partial(plan_phase, self.context.motion, self.here, phase, self.rest)
            try:
                trajectory = yield from self.context.inbox.call("motion planning", plan)
            except MotionError as error:
                raise Mishap("blocked", str(error)) from error
        return (yield from self.drive(phase, trajectory, feeling=feeling))

    def blend(
        self, lift: Lift, move: Move, line: Trajectory | None, free: Trajectory | None
    ) -> Waiting[Trajectory | None]:
        """Both as one motion from where the arm is, if that can be planned. ``rest`` begins with the move."""
        yield from self.context.driver.settle()
        planner, here, rest = self.context.motion, self.here, self.rest

        def current(
            planned: Trajectory | None, start: PlanningState, phase: Move | Lift, then: Program
        ) -> Trajectory:
            fits = planned is not None and _starts_at(planned, start.positions)
            return planned if planned and fits else plan_phase(planner, start, phase, then)

        def plan() -> Trajectory | None:
            first = current(line, here, lift, rest)
            second = current(free, replace(here, positions=first.positions[-1]), move, rest[1:])
            return plan_blend(planner, here, lift, move, first, second)

        try:
            return (yield from self.context.inbox.call("motion planning", plan))
        except MotionError:
            return None

    def drive(
        self,
        phase: Move | Stroke | Lift,
        trajectory: Trajectory,
        via: str | None = None,
        feeling: float | None = None,
    ) -> Waiting[Outcome]:
        """As ``follow``, for a trajectory that starts where the arm is."""
        context, opening, self.opening = self.context, self.opening, None
        limits, guard = self._limits(phase, via, feeling), None if self.memory.is_empty else self.path_watch
        self.path_watch.expect(self.here, phase, then_free=via is not None)
        self.trajectory = trajectory
        outcome = yield from context.driver.follow(phase.label, trajectory, limits, guard, via, opening)
        if outcome in (Outcome.FAULT, Outcome.STOPPED):
            raise Mishap(
                "fault",
                f"the arm could not {phase.label}: {context.inbox.arm.fault or 'it was stopped or moved'}",
            )
        if outcome is Outcome.ARRIVED or isinstance(phase, Stroke) or _feels_for_something(phase):
            return outcome
        tool_at = self.state.world.robot.tool_pose
        come = math.dist(tool_at(self.here.positions).position, tool_at(trajectory.positions[0]).position)
        if (
            outcome is Outcome.CONTACT
            and isinstance(phase, Lift)
            and not phase.blends
            and come < _BENT
            and not self.unloaded
        ):
            # A force that falls is a change too. It counts afresh from here, once.
            self.unloaded = True
            return (yield from self.follow(replace(phase, height=max(phase.height - come, _BENT)), None))
        short = math.dist(tool_at(self.here.positions).position, tool_at(trajectory.positions[-1]).position)
        if outcome is Outcome.STALLED and short < _ARRIVED and feeling is None:
            return Outcome.ARRIVED
        cause = "it ran into something" if outcome is Outcome.CONTACT else "it fell behind its trajectory"
        raise Collision(f"the arm could not {phase.label}: {cause}", phase, trajectory)

    def _limits(self, phase: Move | Stroke | Lift, via: str | None, feeling: float | None) -> Limits:
        if isinstance(phase, Stroke):
            return Limits(phase.force, give=phase.give)
        if force := (phase.contact_limit if isinstance(phase, Move) else None) or feeling:
            return Limits(force, give=_GIVE if feeling else None)
        loaded = self.state.load is not None
        if isinstance(phase, Lift) or via is not None or self.memory.touch is not None or phase.touching:
            return Limits(_FREE_FORCE + (_LOAD_WEIGHT if loaded else _UNLOADING), free=True)
        return Limits(_FREE_FORCE + _LOAD_INERTIA * loaded, free=True)

    def note_failure(self, pose: Pose, reason: str, ids: Iterable[str], harmless: bool = False) -> None:
        """So that the tool is not sent to this pose again while those objects stand as they do."""
        world = self.state.world
        places = {id: world[id].solid.center for id in ids if id in world.things}
        self.memory.add_failure(FailedMotion(pose, reason, places, harmless))

    def shortfall(self, phase: Move | Stroke) -> float:
        return math.inf if phase.pose is None else math.dist(self.here.tool.position, phase.pose.position)


def _starts_at(trajectory: Trajectory, positions: Array) -> bool:
    return bool(np.abs(trajectory.positions[0] - positions).max() <= START_TOLERANCE)


def _feels_for_something(phase: Move | Lift) -> bool:
    return isinstance(phase, Move) and phase.contact_limit is not None
