"""Gets the arm out of whatever it was doing, and out of the camera's view."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
import shapely

from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Input, Port, Status
from robostream_bt.execution.program_runner import Execution, Mishap
from robostream_bt.memory import TABLE, Cstg
from robostream_bt.nodes.bases import Routine
from robostream_bt.nodes.put_back import put_back
from robostream_bt.nodes.step_lifecycle import note_slip
from robostream_bt.planning import Lift, Move, Open, Phase, Program
from robostream_bt.planning.motion import MotionPlan, PlanningState, plan_program
from robostream_bt.robot import MotionError
from robostream_bt.runs.inbox import Waiting

_CLEAR_ABOVE = 0.04  # m by which a withdrawing hand and its load clear what is near
_NEAR_HAND = 0.13  # m
_UNLOAD = 0.01  # m that the hand backs off from what it pressed against
_UNTHREAD = 0.04  # m that tilted fingers back out from around what they reached for
_WAYS_TRIED = 3
_SHORTER_RISES = (0.6, 0.3, 0.1)  # shares
_UPRIGHT = math.cos(math.radians(10))


class Withdraw(Routine):
    """Let go of a handle, back off, rise with whatever is held, and go home, out of the camera's view.

    It first puts back a load that has shifted, is stuck or was only being gripped, and tells memory of one
    that has slipped out. Outside a step, it waits for the operator's approval as a step would.
    """

    ports: ClassVar[tuple[Port, ...]] = (
        Input("approved", bool, False, "whether the operator has just agreed to it"),
    )

    def run(self) -> Waiting[Status]:
        context = self.context
        yield from put_back(self)
        note_slip(self)
        if not (self.read("approved") or context.driver.locked or (yield from self.consent())):
            return self.fail("the operator did not let the arm withdraw")
        return (yield from self.withdraw(context.memory))

    def consent(self) -> Waiting[bool]:
        context = self.context
        return context.step is not None or (yield from approval(context, "Raise the arm and take it home"))

    def plan(self, state: PlanningState, program: Program) -> MotionPlan:
        """Where the arm cannot go straight up all the way, it goes as far as it can, and round from there."""
        ways = [program]
        match program:
            case (*first, Lift(label="rise") as rise, home):
                ways += [(*first, replace(rise, height=rise.height * it), home) for it in _SHORTER_RISES]
        errors = []
        for way in ways:
            try:
                return plan_program(self.context.motion, state, way)
            except MotionError as error:
                errors.append(error)
        raise errors[0]

    def withdraw(self, memory: Cstg) -> Waiting[Status]:
        context = self.context
        for _ in range(_WAYS_TRIED):
            yield from context.driver.settle()
            state = context.planning_state(memory.world)
            program = tuple(way_out(state, memory))
            try:
                plan = yield from context.inbox.call("motion planning", partial(self.plan, state, program))
                yield from Execution(context, state, memory).run(plan)
                return Status.SUCCESS
            except (MotionError, Mishap) as error:
                reason = str(error)
            if len(memory.world.obstacles) == len(state.world.obstacles):
                break  # nothing new is known to go round
        context.tell(f"the arm could not withdraw: {reason}")
        return self.fail(reason)


def way_out(state: PlanningState, memory: Cstg) -> Iterator[Phase]:
    """Things may no longer be where they are remembered, so until it has risen the hand may touch any."""
    world, tool, touch = state.world, state.tool, memory.touch
    anything = frozenset({*world.things, TABLE})
    planned = memory.action.planned.values() if memory.action else ()
    near = [thing.solid for thing in world.near(tool.position, _NEAR_HAND)]
    spot = shapely.Point(tool.position[:2])
    near += [it.solid for it in world.obstacles if it.solid.footprint.distance(spot) < _NEAR_HAND]
    clear = max([world.table_height, *(solid.top for solid in (*near, *planned))]) + _CLEAR_ABOVE
    hand = [*world.robot.hand(state.width), *filter(None, [state.load])]
    rise = clear - min(tool.apply(part.vertices)[:, 2].min() for part in hand)
    back, axis = np.zeros(3), tool.rotation[:, 2]
    if touch is not None and touch.handle is not None:
        yield Open(f"let go of {world.name(touch.handle)}", touch.opening)
    if touch is not None and touch.along is not None:
        back = -_UNLOAD * np.array(touch.along)
    elif state.load is None and -axis[2] < _UPRIGHT and rise > 0:
        back = -_UNTHREAD * axis
    if distance := float(np.linalg.norm(back)):
        yield Lift("back off", distance, anything, tuple(back / distance), blends=False)
    if (rise := rise - back[2]) > 0.002:
        yield Lift("rise", rise, anything, blends=False)
    yield Move("return home")
