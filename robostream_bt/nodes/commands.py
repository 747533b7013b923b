"""The node that does what a goal asks of the robot itself: to go home, or to open or close its gripper."""

from __future__ import annotations

from functools import partial

from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Status
from robostream_bt.execution.program_runner import Execution, Mishap
from robostream_bt.goals.goal import HOME, OPEN_GRIPPER
from robostream_bt.nodes.goal_nodes import TASK
from robostream_bt.nodes.preview import PlanShown
from robostream_bt.nodes.withdraw import Withdraw, way_out
from robostream_bt.planning import Open
from robostream_bt.robot import MotionError
from robostream_bt.runs.inbox import Waiting


class ObeyCommands(Withdraw):
    """Go home, or open or close the empty gripper, if the goal ends so. The hand first rises clear."""

    ports = (TASK,)

    def run(self) -> Waiting[Status]:
        context, commands = self.context, self.read("task").goal.commands
        if commands and context.driver.locked:
            raise PlanShown(f"the run only planned, and would do {' then '.join(commands)}; nothing moved")
        for command in commands:
            if not (yield from approval(context, f"Carry out {command}")):
                return self.fail(f"the operator did not agree to {command}")
            context.journal.checkpoint_due = True
            work = self.withdraw(context.memory) if command == HOME else self._set(command == OPEN_GRIPPER)
            if (yield from work) is Status.FAILURE:
                context.result.verified = None
                return Status.FAILURE
            context.tell(f"{command} is done")
        return Status.SUCCESS

    def _set(self, opening: bool) -> Waiting[Status]:
        context = self.context
        yield from context.driver.settle()
        state = context.planning_state()
        if state.world.held is not None:  # The goal's last stage has seen to it that this is only to close.
            return Status.SUCCESS
        if not (opening or state.world.robot.fingers):
            return self.fail("this robot's tool has no fingers to close")
        *rising, _ = way_out(state, context.memory)
        fingers = Open(f"{'open' if opening else 'close'} the gripper", state.world.robot.max_width * opening)
        try:
            plan = yield from context.inbox.call(
                "motion planning", partial(self.plan, state, (*rising, fingers))
            )
            yield from Execution(context, state).run(plan)
        except (MotionError, Mishap) as error:
            return self.fail(str(error))
        if abs((width := context.inbox.gripper.width) - fingers.width) > context.settings.grip_tolerance:
            return self.fail(f"could not {fingers.label}: its fingers are {width * 1000:.0f} mm apart")
        return Status.SUCCESS
