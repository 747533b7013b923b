"""A parallel gripper closing on points, in the tool's frame: z along the fingers, y the way they close."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_skills.grasping.hand import FINGER_ROOM

#: The least cosine between a contact's normal and the closing direction: the cone of a friction of 0.4.
FRICTION_CONE = math.cos(math.atan(0.4))
_GIVE = 0.001  # m within which a surface touches a pad


@dataclass(frozen=True)
class Grip:
    """Where closed fingers come to rest.

    Attributes:
        middle: y halfway between them.
        bite: how much of their length touches the object, on the side where that is less.
    """

    middle: float
    width: float
    bite: float


@dataclass(frozen=True, eq=False)
class Jaws:
    """The boxes around the parts of a closed hand.

    Attributes:
        low, high: their corners, (N, 3).
        travel: how each moves along y as the fingers open by a unit.
    """

    low: Array
    high: Array
    travel: Array

    @classmethod
    @lru_cache(maxsize=8)
    def of(cls, robot: Robot) -> Jaws:
        closed, opened = robot.hand(0.0), robot.hand(robot.max_width)
        travel = [(wide.center - shut.center)[1] for shut, wide in zip(closed, opened, strict=True)]
        low, high = (np.array([end(part.vertices, axis=0) for part in closed]) for end in (np.min, np.max))
        return cls(low, high, np.array(travel) / robot.max_width)

    def grip(self, points: Array, normals: Array, gap: float) -> Grip | None:
        """Close from this gap. None unless both pads meet surfaces within the friction cone."""
        pad = int(np.where(self.travel > 0, self.high[:, 2], -np.inf).argmax())
        (left, _, root), (right, _, tip) = self.low[pad], self.high[pad]
        x, y, z = points.T
        between = (left < x) & (x < right) & (root < z) & (z < tip) & (np.abs(y) < gap / 2)
        if not between.any():
            return None
        y, z, facing = y[between], z[between], normals[between, 1]
        sides = [(side * y > (side * y).max() - _GIVE) & (side * facing > FRICTION_CONE) for side in (-1, 1)]
        if not all(side.any() for side in sides):
            return None
        return Grip(float(y.max() + y.min()) / 2, float(np.ptp(y)), min(np.ptp(z[side]) for side in sides))

    def is_clear(self, points: Array, width: float, opening: float) -> bool:
        """Whether the hand can come in along z and close to this width without meeting a point."""
        x, y, z = points.T
        for low, high, travel in zip(self.low, self.high, self.travel, strict=True):
            ends = travel * (width + 2 * _GIVE), travel * (opening + 2 * FINGER_ROOM)
            level = (low[0] - FINGER_ROOM < x) & (x < high[0] + FINGER_ROOM) & (z < high[2] + FINGER_ROOM)
            if np.any(level & (low[1] + min(ends) < y) & (y < high[1] + max(ends))):
                return False
        return True

    def reach(self, direction: Array, opening: float) -> float:
        """How far the hand extends from the tool point in a direction."""
        corners = np.maximum(self.low * direction, self.high * direction).sum(axis=1)
        return float((corners + np.maximum(self.travel * opening * direction[1], 0)).max())
