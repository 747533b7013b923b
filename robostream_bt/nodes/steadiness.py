"""The node that keeps a bumped camera's frames out of memory."""

from __future__ import annotations

import math
from dataclasses import replace

from robostream_bt.cameras.arm_view import ArmView
from robostream_bt.cameras.steadiness import Bearings, camera_fault
from robostream_bt.engine import Input
from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Pose
from robostream_bt.memory import TABLE, Presence, World
from robostream_bt.nodes.bases import Instant
from robostream_bt.nodes.observation import Glance
from robostream_bt.perception import Expectation
from robostream_bt.planning.line_of_sight import is_home

_ROUNDING = 1e-5  # m


class CameraMoved(RobostreamError):
    """The camera is not where its calibration says. No retry can mend that, so it ends the run."""


class CheckCamera(Instant):
    """Compare the table, the robot and the objects with where the calibration and the last looks put them.

    If the camera has moved, it ends the run, and the reason says to calibrate again.
    """

    former_ids = ("CameraSteady",)
    ports = (Input("glance", Glance),)

    def act(self) -> bool:
        context, observation = self.context, self.read("glance").observation
        if observation is None or (calibration := observation.frame.camera_to_base) is None:
            return self.no("the frame shows no scene")
        arm = context.backend.robot.solids(context.inbox.arm.positions, context.inbox.gripper.width)
        table = Bearings.of_table(calibration, observation.camera_pose, observation.table_height)
        parked = is_home(context.backend.robot, context.inbox.arm.positions)
        now = replace(table, arm=ArmView.of(observation, arm), parked=parked)
        world = None if context.memory.is_empty else context.memory.world
        before = context.bearings or (_recalled(world, calibration) if world else None)
        if fault := camera_fault(before, now, self._standing(world), observation.tokens):
            context.looked_at = None
            raise CameraMoved(f"{fault}. Fix it in place, and calibrate again with 'robostream calibrate'")
        context.bearings = (before or table).kept(now)
        return True

    def _standing(self, world: World | None) -> list[Expectation]:
        action = self.context.memory.action
        return [
            thing.expectation
            for thing in (world.placed if world else ())
            if thing.presence is Presence.SEEN
            and thing.supports == (TABLE,)
            and not (action and thing.id in action.planned)
        ]


def _recalled(world: World, calibration: Pose) -> Bearings | None:
    """The table as memory has it, after a resume; None if the camera has been calibrated anew since."""
    if math.dist(world.camera.position[:2], calibration.position[:2]) > _ROUNDING:
        return None
    return Bearings.of_table(calibration, world.camera, world.table_height)
