"""How far a program has come, and the one way in which its phases move the arm."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.execution.driver import START_TOLERANCE
from robostream_bt.geometry import Array
from robostream_bt.planning import Lift, Move, Open, Program, Stroke
from robostream_bt.planning.motion import PlanningState, plan_blend, plan_phase
from robostream_bt.robot import MotionError, Outcome, Trajectory
from robostream_bt.runs.inbox import Waiting


class Mishap(Exception):
    """A phase did not go as planned. ``outcome`` is the step's."""

    def __init__(self, outcome: str, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


@dataclass(eq=False)
class Progress:
    """What each phase leaves to the next.

    Attributes:
        state: the world and the fingers as the phases so far have left them.
        rest: the phases after the present one.
        aim: the last motion, if it was to a pose.
        opening: what the fingers are to do during the next motion.
        took_handle: a handle was gripped in this program, and not in one that was broken off.
        aside: how far from its planned place the hand found that handle.
    """

    context: Context
    state: PlanningState
    rest: Program = ()
    aim: Move | None = None
    opening: Open | None = None
    took_handle: bool = False
    aside: Array = field(default_factory=lambda: np.zeros(3))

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

    def follow(self, phase: Move | Stroke | Lift, trajectory: Trajectory | None) -> Waiting[Outcome]:
        """Gives ARRIVED, CONTACT or STALLED."""
        yield from self.context.driver.settle()
        if trajectory is None or not _starts_at(trajectory, self.here.positions):
            plan = partial(plan_phase, self.context.motion, self.here, phase, self.rest)
            try:
                trajectory = yield from self.context.inbox.call("motion planning", plan)
            except MotionError as error:
                raise Mishap("blocked", str(error)) from error
        return (yield from self.drive(phase, trajectory))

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
        self, phase: Move | Stroke | Lift, trajectory: Trajectory, via: str | None = None
    ) -> Waiting[Outcome]:
        """As ``follow``, for a trajectory that starts where the arm is."""
        context, opening, self.opening = self.context, self.opening, None
        limit = phase.contact_limit if isinstance(phase, Move) else None
        limit, give = (phase.force, phase.give) if isinstance(phase, Stroke) else (limit, None)
        outcome = yield from context.driver.follow(phase.label, trajectory, limit, give, via, opening)
        if outcome in (Outcome.FAULT, Outcome.STOPPED):
            raise Mishap(
                "fault",
                f"the arm could not {phase.label}: {context.inbox.arm.fault or 'it was stopped or moved'}",
            )
        return outcome

    def shortfall(self, phase: Move | Stroke) -> float:
        return math.inf if phase.pose is None else math.dist(self.here.tool.position, phase.pose.position)


def _starts_at(trajectory: Trajectory, positions: Array) -> bool:
    return bool(np.abs(trajectory.positions[0] - positions).max() <= START_TOLERANCE)
