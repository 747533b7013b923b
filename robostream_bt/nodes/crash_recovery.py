"""Nodes that find out, after a crash, what became of the step that was under way."""

from __future__ import annotations

from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Action, Input, Status
from robostream_bt.execution.gripper_phases import confirm_grip
from robostream_bt.nodes.bases import RobotNode, Routine
from robostream_bt.nodes.step_lifecycle import close_step, unmet_effect
from robostream_bt.planning.agenda import hand_suits
from robostream_bt.runs.inbox import Waiting


class AwaitConsent(Routine):
    """If the operator approves each step, ask whether the robot may do this."""

    ports = (Input("question"),)

    def run(self) -> Waiting[Status]:
        agreed = yield from approval(self.context, self.read("question"))
        return Status.SUCCESS if agreed else self.fail("the operator did not let the robot go on")


class CheckHand(Routine):
    """Find out whether the gripper holds what memory says, and finish what it had begun.

    It is opened only on an object that has not been lifted, or that it has already let go.
    """

    ports = (
        Input("opening", float, None, "the last width that the fingers were sent to"),
        Input("closed", bool, False, "whether they were told to grasp after that"),
    )

    def run(self) -> Waiting[Status]:
        context, driver, opening = self.context, self.context.driver, self.read("opening")
        yield from driver.settle()
        lost = any(step.outcome == "slipped" for step in context.result.steps[-1:]) and self.read("closed")
        effector = context.end_effector
        if (held := context.memory.world.held) is not None and (grip := driver.grip) is not None:
            name = context.memory.world.name(held.id)
            if not (let_go := effector.has_let_go(grip, context.inbox.gripper)):
                now = yield from confirm_grip(context, held.id)
                if not effector.has_lost(grip, now):
                    self.feedback_message = f"{name} is still in the gripper"
                    return Status.SUCCESS
            set_down = let_go and not self.read("closed")
            self.feedback_message = f"{name} {'was let go' if set_down else 'is no longer in the gripper'}"
            context.released(context.planning_state().tool if set_down else None)
            lost = not set_down
        if opening is not None and not lost and not effector.is_open(context.inbox.gripper, opening):
            yield from driver.release("open the fingers", opening)
        return Status.SUCCESS


class CloseInterruptedStep(RobotNode, Action):
    """Count the interrupted step as done if the scene shows its effect, and otherwise as not done."""

    ports = (
        Input("outcome", str, None, "the step's, if the journal has it as gone wrong"),
        Input("reason", str, None, "for that outcome"),
    )

    def on_start(self) -> Status:
        context, world = self.context, self.context.memory.world
        if (step := context.step) is not None:
            done = step.telling and hand_suits(world, step.expected) and not unmet_effect(context, step)
            if not done:
                reason = self.read("reason") or "the run was cut off before the step was done"
                context.spoil_step(self.read("outcome") or "halted", reason, self.path)
            self.feedback_message = close_step(context, step)
        return Status.SUCCESS
