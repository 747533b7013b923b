"""What the arm has learned on its way: where something is in it, and which motions came to nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from robostream_bt.geometry import Array, Pose, Solid

#: Objects by id, each with its centre at some time.
Places = dict[str, Array]

_SAME_DISTANCE, _SAME_ANGLE = 0.004, math.radians(5)  # as far as two fits of one object put a pose apart


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Something that the arm has touched or a guard has seen, and that is no known object.

    Attributes:
        invisible: it was felt where the camera sees nothing, so no later look can speak against it.
        causes: the objects that hide it, or that it may be a part of. To move them is to find out.
    """

    name: str
    solid: Solid
    invisible: bool = False
    causes: Places = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class FailedMotion:
    """A pose of the tool at which a grasp or a stroke failed, why, and where its objects stood.

    A ``harmless`` one met nothing, as when a suction cup leaks, and is tried again if no other will do.
    """

    pose: Pose
    reason: str
    objects: Places
    harmless: bool = False

    def is_at(self, pose: Pose) -> bool:
        """With the fingers either way round."""
        exchanged = Pose(pose.position, pose.rotation * (-1, -1, 1))
        angle = min(self.pose.angle_to(pose), self.pose.angle_to(exchanged))
        return math.dist(pose.position, self.pose.position) < _SAME_DISTANCE and angle < _SAME_ANGLE
