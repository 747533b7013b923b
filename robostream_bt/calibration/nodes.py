"""The tree of a calibration. As in any run, a halt stops the arm and each motion is journalled first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from robostream_bt.calibration.mount import Mount, solve_mount
from robostream_bt.calibration.shots import Shot
from robostream_bt.calibration.solver import Calibration, NoCalibration, solve
from robostream_bt.calibration.tour import Tour, plan_tour
from robostream_bt.consultation.questions import approval
from robostream_bt.engine import Node, Sequence, Sleep, Status
from robostream_bt.execution.program_runner import Execution, Mishap
from robostream_bt.nodes import Context, Routine
from robostream_bt.planning.motion import MotionPlan
from robostream_bt.runs.inbox import Waiting

_STILL = 400  # ms for the arm to stop ringing before a frame is taken


@dataclass(eq=False)
class Survey:
    """What the nodes of one calibration share. ``result`` is set once the tree has succeeded."""

    tour: Tour
    shots: list[Shot] = field(default_factory=list)
    result: Calibration | Mount | None = None
    camera: str | None = None
    on_hand: bool = False

    @classmethod
    def plan(cls, context: Context, camera: str | None = None, on_hand: bool = False) -> Survey:
        """A tour from where the arm is. Nothing moves until an Executive runs its ``tree``."""
        robot, inbox = context.backend.robot, context.inbox
        camera, state = context.camera.rig.resolve(camera), (inbox.arm.positions, inbox.gripper.width)
        tour = plan_tour(context.motion, robot, context.memory.cell, *state, on_hand)
        return cls(tour, camera=camera, on_hand=on_hand)

    def tree(self) -> Node:
        *legs, home = self.tour.legs
        stops = (
            Sequence(Travel(self, leg), Sleep(msec=_STILL), TakeShot(self), name=f"pose {number}")
            for number, leg in enumerate(legs, 1)
        )
        return Sequence(ApproveTour(self), *stops, Travel(self, home), FindCamera(self), name="calibrate")


class _SurveyNode(Routine):
    def __init__(self, survey: Survey) -> None:
        super().__init__()
        self._survey = survey


class ApproveTour(_SurveyNode):
    """Where the operator approves motions, ask once for the whole tour."""

    def run(self) -> Waiting[Status]:
        if (yield from approval(self.context, "Is the table clear, and may the arm move through the poses")):
            return Status.SUCCESS
        return self.fail("the operator did not agree; nothing moved")


class Travel(_SurveyNode):
    """Make one motion of the tour."""

    def __init__(self, survey: Survey, leg: MotionPlan) -> None:
        super().__init__(survey)
        self._leg = leg

    def run(self) -> Waiting[Status]:
        self.feedback_message = self._leg.program[0].label
        try:
            yield from Execution(self.context, self._survey.tour.start).run(self._leg)
        except Mishap as mishap:
            return self.fail(str(mishap))
        return Status.SUCCESS


class TakeShot(_SurveyNode):
    """Take a frame, and note where the joints are measured to be."""

    def run(self) -> Waiting[Status]:
        frame, _ = yield from self.context.camera.take(self._survey.camera)
        inbox = self.context.inbox
        self._survey.shots.append(Shot(frame, inbox.arm.positions, inbox.gripper.width))
        return Status.SUCCESS


class FindCamera(_SurveyNode):
    """Work out the camera's pose from the shots. Fails if it cannot be trusted."""

    def run(self) -> Waiting[Status]:
        context, world = self.context, self._survey.tour.start.world
        work: Callable[[], Calibration | Mount] = partial(solve_mount, world.robot, self._survey.shots)
        if not self._survey.on_hand:
            work = partial(solve, world.robot, self._survey.shots, world.table_height)
        try:
            self._survey.result = result = yield from context.inbox.call("calibration", work)
        except NoCalibration as refusal:
            return self.fail(str(refusal))
        context.journal.write("calibration", **result.to_json())
        return Status.SUCCESS
