"""The simulated cell that every scene stands in: the table and the cameras."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from robostream_bt.geometry import Array, Intrinsics, Kind, Pose, Shape, Solid
from robostream_bt.robot.area import DEFAULT_AREA

TABLE = Solid(Shape(Kind.BOX, (1.3, 1.2, 0.04)), Pose.at((0.35, 0.0, -0.02)))
FLOOR_HEIGHT = -0.75

#: The camera faces the robot, so +y is to the right in its picture.
CAMERA_EYE, CAMERA_TARGET = (1.08, 0.0, 0.66), (0.5, 0.0, 0.1)
CAMERA_POSE = Pose.looking(CAMERA_EYE, CAMERA_TARGET)
INTRINSICS = Intrinsics(640, 480, 525.0, 525.0, 319.5, 239.5)

#: The second camera, in the tool's frame: beside the hand, tilted towards the fingertips.
WRIST_POSE = Pose.at((0.065, 0.0, -0.045), yaw=math.pi / 2, roll=-0.45)
WRIST_INTRINSICS = Intrinsics(320, 240, 170.0, 170.0, 159.5, 119.5)

#: A camera on the hand that serves alone is sharper, and has the robot at the top of its picture.
SOLE_WRIST_POSE = WRIST_POSE @ Pose.at((0, 0, 0), math.pi)
SOLE_WRIST_INTRINSICS = Intrinsics(640, 480, 380.0, 380.0, 319.5, 239.5)

#: Where the camera sees and the arm works: (x, y) minimum and maximum.
WORK_AREA = DEFAULT_AREA


def in_picture(points: Array, camera: Pose) -> Array:
    """For each point, whether the fixed camera's picture takes it in."""
    ahead = camera.local(points)
    pixels = INTRINSICS.project(ahead)
    return (ahead[:, 2] > 0) & np.all((pixels > 0) & (pixels < (INTRINSICS.width, INTRINSICS.height)), axis=1)


def turned_camera(degrees: float, eye: ArrayLike = CAMERA_EYE, target: ArrayLike = CAMERA_TARGET) -> Pose:
    """The camera carried round what it looks at, anticlockwise as seen from above."""
    return Pose.looking(Pose.at(target, math.radians(degrees)).apply(np.subtract(eye, target)), target)
