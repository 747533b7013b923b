"""Tells a camera that was bumped, or wrongly calibrated, from a scene that has changed.

The table shows tilt and height. The robot shows a level shift or a turn, and the objects do where the
robot is out of view or has not been seen before.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.cameras.arm_view import ArmFix, ArmView
from robostream_bt.cameras.common_motion import CommonMotion, common_motion
from robostream_bt.geometry import Array, Pose
from robostream_bt.perception import Expectation, Token

#: A change this large (m, rad) is a bump. A centimetre or two degrees, in any direction, exceeds one of them.
BUMP_SHIFT, BUMP_TILT = 0.006, math.radians(1)
#: A good calibration puts the robot this near (m) to where it is seen,
CALIBRATION_ERROR = 0.018
#: or this many times the fit's scatter: a real Panda's base seems 2 cm from its primitives, at 9 mm scatter.
MODEL_DOUBT = 5.0
#: A table that the calibration tilts by more than this is 2 cm off level across an arm's reach.
CALIBRATION_TILT = math.radians(2)
_WELL_SEEN = 200  # samples; a mere corner of the model may lie anywhere on the real robot


@dataclass(frozen=True, eq=False)
class Bearings:
    """Where the calibration puts the things that stay still.

    Attributes:
        up, height: the table's normal, and its z below the camera.
        arm: the robot, if it is in view.
        parked: whether it is at home. Over its work it hides its own base, and may seem a centimetre off.
    """

    up: Array
    height: float
    arm: ArmView | None = None
    parked: bool = True

    @classmethod
    def of_table(cls, calibration: Pose, levelled: Pose, table_height: float) -> Bearings:
        """From the camera's pose as calibrated, and as perception has levelled it."""
        elevation = levelled.position[2] - table_height
        return cls(calibration.rotation @ levelled.rotation[2], float(calibration.position[2] - elevation))

    def kept(self, now: Bearings) -> Bearings:
        """What to compare the next look with: the oldest that can be, so that a slow creep adds up."""
        if now.parked and (self.arm is None or (now.arm is not None and now.arm.supersedes(self.arm))):
            return replace(self, arm=now.arm)
        return self


def camera_fault(
    before: Bearings | None, now: Bearings, standing: Sequence[Expectation], tokens: Sequence[Token]
) -> str | None:
    """What shows that the camera is not where its calibration says, if anything does.

    Args:
        standing: the remembered objects that stand on the table, and that the robot has not touched since.
        tokens: the objects in the frame of ``now``.
    """
    shift = now.arm.shift_since(before.arm) if before and before.arm and now.arm else None
    if before and (sign := _bump(before, now, shift, common_motion(standing, tokens, BUMP_SHIFT))):
        return f"the camera has moved: {sign}"
    if shift is None and (sign := _miscalibration(now)):
        return f"the camera is not where its calibration says: {sign}"
    return None


def _bump(before: Bearings, now: Bearings, shift: Array | None, motion: CommonMotion | None) -> str | None:
    if (tilt := _angle(before.up, now.up)) > BUMP_TILT:
        return f"the table seems to have tilted by {math.degrees(tilt):.1f}°"
    if abs(rise := now.height - before.height) > BUMP_SHIFT:
        return f"the table seems {abs(rise) * 1000:.0f} mm {'higher' if rise > 0 else 'lower'} than it was"
    if now.parked and shift is not None and math.hypot(*shift) > BUMP_SHIFT:
        return f"the robot seems to have shifted by {math.hypot(*shift) * 1000:.0f} mm"
    if motion is not None and _robot_agrees(motion, shift, now.arm):
        return f"{motion.count} separate objects seem to have shifted as one, by {motion.shift * 1000:.0f} mm"
    return None


def _miscalibration(now: Bearings) -> str | None:
    if now.arm is not None:
        if (fix := now.arm.fix) is None and now.arm.sees_through:
            return "the robot is missing from its place in the picture"
        if fix is not None and math.hypot(*fix.offset) > _tolerance(fix):
            return f"the robot is seen {math.hypot(*fix.offset) * 1000:.0f} mm from where it is"
    if (tilt := _angle(now.up, np.array([0.0, 0.0, 1.0]))) > CALIBRATION_TILT:
        return f"the table is seen {math.degrees(tilt):.1f}° off level"
    return None


def _robot_agrees(motion: CommonMotion, shift: Array | None, arm: ArmView | None) -> bool:
    """Whether the robot's base may have gone with the objects, as it does not when they are pushed."""
    at_base, several = motion.pose.position[:2], motion.count >= 3  # two keep their distance by chance
    if shift is not None:
        return several and math.dist(shift, at_base) < BUMP_SHIFT / 2
    if arm is None or arm.fix is None:
        return several
    # The calibration was off by one of these before: which is the likelier?
    if_bumped, if_pushed = math.dist(arm.fix.offset, at_base), math.hypot(*arm.fix.offset)
    return if_bumped < min(if_pushed + BUMP_SHIFT * several, _tolerance(arm.fix))


def _tolerance(fix: ArmFix) -> float:
    return max(CALIBRATION_ERROR, MODEL_DOUBT * fix.scatter) if fix.samples >= _WELL_SEEN else math.inf


def _angle(first: Array, second: Array) -> float:
    return math.atan2(float(np.linalg.norm(np.cross(first, second))), float(first @ second))
