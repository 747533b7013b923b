"""The node that shows a checked step to the operator, and after a no offers another way to take it."""

from __future__ import annotations

from functools import partial

from robostream_bt.consultation.questions import approval
from robostream_bt.engine import InOut, Input, Status
from robostream_bt.execution.context import Context
from robostream_bt.execution.motion_outline import as_record
from robostream_bt.nodes.bases import Routine
from robostream_bt.nodes.checks import APPROVED, Clearance, checks_of, refuse
from robostream_bt.nodes.other_way import other_way
from robostream_bt.planning import Refusal
from robostream_bt.runs.inbox import Waiting


class AwaitApproval(Routine):
    """If the operator approves each step, ask. After a no, offer another spot or grasp, and then refuse it.

    A step that they have turned down needs a yes from then on, even with approvals off.
    """

    ports = (
        InOut("clearance", Clearance, description="from PlanMotion; then the way that was agreed to"),
        Input("ways", int, 3, "the most that are offered for one step"),
    )

    def run(self) -> Waiting[Status]:
        context, clearance = self.context, self.read("clearance")
        if context.driver.locked:
            return Status.SUCCESS
        proposal, task, change = clearance.proposal, clearance.proposal.task, ""
        step, reason = f"Carry out {proposal}", "the operator did not agree"
        if task is not None and proposal.directive in task.declined:
            return self.fail(refuse(self, proposal, Refusal(f"{reason} to it before", precondition=APPROVED)))
        for offered in range(1, (most := max(self.read("ways"), 1)) + 1):
            show_motion(context, clearance)
            if (yield from approval(context, f"{step} {change}".strip(), step)):
                if change:
                    self.write("clearance", clearance)
                return Status.SUCCESS
            if offered == most:
                reason += f" to any of {most} ways" * (most > 1)
                break
            state = context.planning_state(clearance.proposal.world)
            search = partial(other_way, context, clearance, state, spot_first=offered % 2 == 1)
            if (found := (yield from context.inbox.call("motion planning", search))) is None:
                reason += ", and there is no other grasp or spot"
                break
            clearance, change = found
        wording = refuse(self, proposal, Refusal(reason, precondition=APPROVED))
        if task is not None:
            task.declined[proposal.directive], task.declined_at = wording, len(context.result.steps)
        return self.fail(wording)


def show_motion(context: Context, clearance: Clearance) -> None:
    """Tell the views what is about to move, where to and by which path, and the checks that it has passed."""
    world, directive = clearance.proposal.world, clearance.proposal.directive
    moved = clearance.moved
    context.journal.write(
        "motion",
        **as_record(clearance.outline),
        object=moved,
        destination=end.to_json() if (end := clearance.destination) else None,
        others=[id for id in directive.values if id in world.things and id != moved],
        checks=[name for name in checks_of(context, directive) if name != APPROVED],
    )
