"""Lets a step go on after a look, where its skill cannot be exact at the first go."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Input, Output, Status
from robostream_bt.nodes.await_approval import show_motion
from robostream_bt.nodes.bases import Routine
from robostream_bt.nodes.checks import CLEARANCE, Clearance, clear
from robostream_bt.planning import check
from robostream_bt.planning.motion import NoMotionError
from robostream_bt.runs.inbox import Waiting


class PlanCorrection(Routine):
    """Check and plan another go at the open step, if its skill asks for one. Fails if none is to follow."""

    ports = (
        CLEARANCE,
        Input("attempts", int, 5, "the most corrections of one step"),
        Output("correction", Clearance),
    )

    def run(self) -> Waiting[Status]:
        context, step, proposal = self.context, self.context.step, self.read("clearance").proposal
        unfinished = proposal.directive.skill.unfinished
        if unfinished is None or step is None or context.result.steps[-1].outcome != "running":
            return Status.FAILURE
        if step.corrections >= self.read("attempts") or not context.fresh:
            return Status.FAILURE
        proposal = replace(proposal, world=replace(context.memory.world, intent=proposal.world.intent))
        world, directive = proposal.world, proposal.directive
        state, commands = context.planning_state(world), context.driver.commands

        def plan() -> Clearance | None:
            if not unfinished(world, directive) or check(world, directive):
                return None
            try:
                return replace(clear(context, proposal, state, commands), continues=True)
            except NoMotionError:
                return None

        if (correction := (yield from context.inbox.call("motion planning", plan))) is None:
            return Status.FAILURE
        show_motion(context, correction)
        if not (yield from approval(context, f"Correct {proposal}")):
            return Status.FAILURE
        step.corrections += 1
        self.feedback_message = f"correction {step.corrections}"
        self.write("correction", correction)
        return Status.SUCCESS
