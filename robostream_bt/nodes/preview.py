"""Shows the grasps and paths of a plan in place of carrying it out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from robostream_bt.engine import Status
from robostream_bt.errors import RobostreamError
from robostream_bt.execution.context import Context
from robostream_bt.execution.motion_outline import outline
from robostream_bt.nodes.bases import Routine
from robostream_bt.nodes.checks import CLEARANCE, Clearance
from robostream_bt.planning.agenda import is_met
from robostream_bt.planning.motion import (
    NoMotionError,
    PlanningState,
    plan_directive,
    states_along,
)
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.preview import PICTURE, PlannedStep, draw_plan
from robostream_bt.serialization import to_data


class PlanShown(RobostreamError):
    """Ends a run that only plans."""

    exit_status = 0


class Preview(Routine):
    """In a run that only plans, show this step and the rest of its plan, and end the run. Else succeed."""

    ports = (CLEARANCE,)

    def run(self) -> Waiting[Status]:
        context = self.context
        if not context.driver.locked:
            return Status.SUCCESS
        clearance: Clearance = self.read("clearance")
        state = context.planning_state(clearance.proposal.world)
        work = partial(_rehearse, context, clearance, state)
        steps = yield from context.inbox.call("motion planning", lambda: list(work()))
        context.result.plan = list(map(to_data, steps))
        for number, step in enumerate(steps, 1):
            context.tell(f"would take step {number}: {step}")
        context.journal.attach(PICTURE, partial(draw_plan, context.memory.observation, steps))
        if (problem := steps[-1].problem) is not None:
            raise RobostreamError(f"{steps[-1].directive} would have no motion: {problem}")
        raise PlanShown("the run only planned; nothing moved")


def _rehearse(context: Context, clearance: Clearance, state: PlanningState) -> Iterator[PlannedStep]:
    """The cleared step, and then the later ones in the worlds that it is imagined to lead to."""
    proposal, motions = clearance.proposal, clearance.motions
    task, world = proposal.task, clearance.after
    yield clearance.outline
    if task is None or task.plan[:1] != [proposal.directive]:
        return
    stages = task.remaining
    for directive in task.plan[1:]:
        while stages[1:] and is_met(world, stages[0]):
            stages, world = stages[1:], replace(world, completed_actions=frozenset())
        *_, state = states_along(state, motions)
        state = replace(state, world=replace(world, intent=stages[0]))
        try:
            motions = plan_directive(context.motion, state, directive)
        except NoMotionError as error:
            yield PlannedStep(directive.text(world), problem=str(error))
            return
        yield outline(directive.text(state.world), state, motions)
        world = directive.skill.effect(state.world, directive)
