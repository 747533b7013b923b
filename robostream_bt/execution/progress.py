"""How far a program has come, and the one way in which its phases move the arm."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.execution.driver import START_TOLERANCE
from robostream_bt.geometry import Array
from robostream_bt.planning import Lift, Move, Program, Stroke
from robostream_bt.planning.motion import Stance, plan_phase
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
        stance: the world and the fingers as the phases so far have left them.
        rest: the phases after the present one.
        aim: the last motion, if it was to a pose.
        took_handle: a handle was gripped in this program, and not in one that was broken off.
        aside: how far from its planned place the hand found that handle.
    """

    context: Context
    stance: Stance
    rest: Program = ()
    aim: Move | None = None
    took_handle: bool = False
    aside: Array = field(default_factory=lambda: np.zeros(3))

    @property
    def here(self) -> Stance:
        return replace(self.stance, positions=self.context.inbox.arm.positions)

    @property
    def on_handle(self) -> bool:
        touch = self.context.memory.touch
        return touch is not None and touch.handle is not None

    def follow(self, phase: Move | Stroke | Lift, trajectory: Trajectory | None) -> Waiting[Outcome]:
        """Gives ARRIVED, CONTACT or STALLED."""
        context = self.context
        yield from context.driver.settle()
        if (
            trajectory is None
            or np.abs(trajectory.positions[0] - self.here.positions).max() > START_TOLERANCE
        ):
            try:
                trajectory = yield from context.inbox.call(
                    "motion planning", partial(plan_phase, context.motion, self.here, phase, self.rest)
                )
            except MotionError as error:
                raise Mishap("blocked", str(error)) from error
        if isinstance(phase, Stroke):
            outcome = yield from context.driver.follow(phase.label, trajectory, phase.force, phase.give)
        else:
            limit = phase.contact_limit if isinstance(phase, Move) else None
            outcome = yield from context.driver.follow(phase.label, trajectory, limit)
        if outcome in (Outcome.FAULT, Outcome.STOPPED):
            raise Mishap(
                "fault",
                f"the arm could not {phase.label}: {context.inbox.arm.fault or 'it was stopped or moved'}",
            )
        return outcome

    def shortfall(self, phase: Move | Stroke) -> float:
        return math.inf if phase.pose is None else math.dist(self.here.tool.position, phase.pose.position)
