"""The checks that every directive passes before the arm moves, whoever proposed it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import partial

from robostream_bt.engine import Input, Output, Status
from robostream_bt.execution.context import Context
from robostream_bt.execution.motion_outline import outline
from robostream_bt.geometry import Solid
from robostream_bt.memory import Relation, World
from robostream_bt.nodes.bases import RobotCondition, RobotNode, Routine
from robostream_bt.nodes.planner_choice import Proposal
from robostream_bt.planning import Directive, Refusal, check
from robostream_bt.planning.agenda import is_met
from robostream_bt.planning.line_of_sight import clear_of_objects, clear_of_work_area, ends_empty_at_home
from robostream_bt.planning.motion import MotionPlan, NoMotionError, PlanningState, plan_directive
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.preview import PlannedStep
from robostream_bt.runs.result import Refused

_MOTION, APPROVED = "collision-free motion", "approved"


@dataclass(frozen=True, eq=False)
class CheckResult:
    """A proposal, and the precondition that it fails, if any."""

    proposal: Proposal
    refusal: Refusal | None

    def __str__(self) -> str:
        return self.refusal.reason if self.refusal else "all preconditions hold"


@dataclass(frozen=True, eq=False)
class Clearance:
    """A directive that has passed every check, with its motions and what it should bring about.

    Attributes:
        commands: the driver's count when it was checked. Once the robot has moved, it is void.
        outline: what a person is shown of it.
        continues: it is a further go at the step that is open.
    """

    proposal: Proposal
    motions: MotionPlan
    after: World
    expected: tuple[Relation, ...]
    commands: int
    outline: PlannedStep
    continues: bool = False

    @property
    def moved(self) -> str | None:
        """The id of the object that it moves."""
        world, directive = self.proposal.world, self.proposal.directive
        moved = directive.skill.moves(world, directive)
        return moved if moved in world.things else None

    @property
    def destination(self) -> Solid | None:
        """Where it sets that object, if anywhere new."""
        if (id := self.moved) is None or (end := self.after.things.get(id)) is None or not end.placed:
            return None
        return None if end.solid is self.proposal.world[id].solid else end.solid

    def __str__(self) -> str:
        return str(self.proposal)


CLEARANCE = Input("clearance", Clearance, description="from PlanMotion")


def checks_of(context: Context, directive: Directive) -> tuple[str, ...]:
    """The names of all that a directive must pass, in order."""
    own = (precondition.name for precondition in directive.skill.preconditions)
    return tuple(dict.fromkeys(["known", *own, _MOTION, *[APPROVED] * context.control.approving]))


def clear(context: Context, proposal: Proposal, state: PlanningState, commands: int) -> Clearance:
    """Plan a proposal whose preconditions hold. It is slow, so not for the tick. Raises NoMotionError."""
    world, directive, skill = proposal.world, proposal.directive, proposal.directive.skill
    motions = plan_directive(context.motion, state, directive)
    after = skill.effect(world, directive)
    if skill.unfinished is None and ends_empty_at_home(state, motions):
        if _another_follows(proposal, after):
            motions = clear_of_objects(context.motion, state, motions)
        elif world.robot.parks_nearby:
            motions = clear_of_work_area(context.motion, state, motions)
    expected = tuple(skill.expected(world, directive))
    return Clearance(proposal, motions, after, expected, commands, outline(str(proposal), state, motions))


def _another_follows(proposal: Proposal, after: World) -> bool:
    """Whether the goal will still want a step. If not, the last look must see all of the work area."""
    task = proposal.task
    return task is not None and len(task.plan) > 1 and not all(is_met(after, s) for s in task.remaining)


class Examine(Routine):
    """Test a directive's preconditions. If one fails, tell the journal and whoever proposed it."""

    ports = (Input("proposal", Proposal), Output("verdict", CheckResult))

    def run(self) -> Waiting[Status]:
        proposal: Proposal = self.read("proposal")
        refusal = yield from self.context.inbox.call(
            "checks", partial(check, proposal.world, proposal.directive)
        )
        if refusal is not None:
            refuse(self, proposal, refusal)
        self.write("verdict", CheckResult(proposal, refusal))
        return Status.SUCCESS


class PreconditionsHold(RobotCondition):
    """The directive's objects are known, clear, graspable and reachable; it fits, is stable, and has room."""

    ports = (Input("verdict", CheckResult),)

    def check(self) -> bool:
        verdict: CheckResult = self.read("verdict")
        self.feedback_message = str(verdict)
        return verdict.refusal is None or self.no(_wording(verdict.proposal, verdict.refusal))


class PlanMotion(Routine):
    """Plan every motion of a directive whose preconditions hold. If one cannot be, it is refused."""

    ports = (Input("verdict", CheckResult), Output("clearance", Clearance))

    def run(self) -> Waiting[Status]:
        verdict: CheckResult = self.read("verdict")
        context, proposal = self.context, verdict.proposal
        if verdict.refusal is not None:
            return self.fail(f"{proposal} was refused: {verdict}")
        if not context.fresh or proposal.world.things is not context.memory.world.things:
            return self.fail(f"{proposal} was checked against an older view of the scene")
        plan = partial(
            clear, context, proposal, context.planning_state(proposal.world), context.driver.commands
        )
        try:
            self.write("clearance", (yield from context.inbox.call("motion planning", plan)))
        except NoMotionError as error:
            if proposal.task is not None:
                proposal.task.verification.note_blocked(proposal.world, str(error))
            return self.fail(refuse(self, proposal, Refusal(str(error), precondition=_MOTION)))
        return Status.SUCCESS


def refuse(node: RobotNode, proposal: Proposal, refusal: Refusal) -> str:
    """Tell the journal and the proposer, and give the words for it."""
    context, directive = node.context, proposal.directive
    refused = Refused(str(proposal), directive.source, refusal.reason, refusal.precondition)
    named = [id for id in directive.values if id in proposal.world.things]
    context.refuse(refused, node, refusal.objects or named, checks_of(context, directive))
    if proposal.task is not None:
        proposal.task.barred.add(directive)
        involved = f" ({', '.join(refusal.objects)})" if refusal.objects else ""
        written = json.dumps({"skill": directive.skill.name} | directive.arguments)
        proposal.task.refused.append((written, f"'{refusal.precondition}' fails: {refusal.reason}{involved}"))
    return _wording(proposal, refusal)


def _wording(proposal: Proposal, refusal: Refusal) -> str:
    return f"{proposal} fails the precondition '{refusal.precondition}': {refusal.reason}"
