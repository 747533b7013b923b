"""The checks that every directive passes before the arm moves, whoever proposed it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import partial

from robostream_bt.engine import Input, Output, Status
from robostream_bt.memory import Relation, World
from robostream_bt.nodes.choosing import Proposal
from robostream_bt.nodes.context import Context, RobotCondition, Routine
from robostream_bt.planning import Refusal, check
from robostream_bt.planning.motion import MotionPlan, NoMotionError, plan_directive
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.result import Refused


@dataclass(frozen=True, eq=False)
class Verdict:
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
    """

    proposal: Proposal
    motions: MotionPlan
    after: World
    expected: tuple[Relation, ...]
    commands: int

    def __str__(self) -> str:
        return str(self.proposal)


class Examine(Routine):
    """Work out the geometry that a directive's preconditions ask about."""

    ports = (Input("proposal", Proposal), Output("verdict", Verdict))

    def run(self) -> Waiting[Status]:
        proposal: Proposal = self.read("proposal")
        refusal = yield from self.context.inbox.call(
            "checks", partial(check, proposal.world, proposal.directive)
        )
        self.write("verdict", Verdict(proposal, refusal))
        return Status.SUCCESS


class PreconditionsHold(RobotCondition):
    """The directive's objects are known, clear, graspable and reachable; it fits, is stable, and has room."""

    ports = (Input("verdict", Verdict),)

    def check(self) -> bool:
        verdict: Verdict = self.read("verdict")
        self.feedback_message = str(verdict)
        return verdict.refusal is None or self.no(_refuse(self.context, verdict.proposal, verdict.refusal))


class PlanMotion(Routine):
    """Plan every motion of a directive whose preconditions hold. If one cannot be, it is refused."""

    ports = (Input("verdict", Verdict), Output("clearance", Clearance))

    def run(self) -> Waiting[Status]:
        verdict: Verdict = self.read("verdict")
        context, proposal = self.context, verdict.proposal
        if verdict.refusal is not None:
            return self.fail(f"{proposal} was refused: {verdict}")
        if not context.fresh or proposal.world.things is not context.memory.world.things:
            return self.fail(f"{proposal} was checked against an older view of the scene")
        world, directive, stance = proposal.world, proposal.directive, context.stance(proposal.world)
        commands = context.driver.commands

        def plan() -> Clearance:
            motions, skill = plan_directive(context.motion, stance, directive), directive.skill
            return Clearance(
                proposal,
                motions,
                skill.effect(world, directive),
                tuple(skill.expected(world, directive)),
                commands,
            )

        try:
            self.write("clearance", (yield from context.inbox.call("motion planning", plan)))
        except NoMotionError as error:
            return self.fail(
                _refuse(context, proposal, Refusal(str(error), precondition="collision-free motion"))
            )
        return Status.SUCCESS


def _refuse(context: Context, proposal: Proposal, refusal: Refusal) -> str:
    """Tell the journal and the proposer, and give the words for it."""
    directive = proposal.directive
    context.refuse(Refused(str(proposal), directive.source, refusal.reason, refusal.precondition))
    if proposal.task is not None:
        proposal.task.barred.add(directive)
        involved = f" ({', '.join(refusal.objects)})" if refusal.objects else ""
        written = json.dumps({"skill": directive.skill.name} | directive.arguments)
        proposal.task.refused.append((written, f"'{refusal.precondition}' fails: {refusal.reason}{involved}"))
    return f"{proposal} fails the precondition '{refusal.precondition}': {refusal.reason}"
