"""A parallel gripper closing on points, in the tool's frame: z along the fingers, y the way they close."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array
from robostream_skills.grasping.hand import FINGER_ROOM
from robostream_skills.grasping.hand_boxes import HandBoxes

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
    boxes: HandBoxes

    def grip(self, points: Array, normals: Array, gap: float) -> Grip | None:
        """Close from this gap. None unless both pads meet surfaces within the friction cone."""
        if not (between := self._between(points, gap)).any():
            return None
        (_, y, z), facing = points[between].T, normals[between, 1]
        sides = [(side * y > (side * y).max() - _GIVE) & (side * facing > FRICTION_CONE) for side in (-1, 1)]
        if not all(side.any() for side in sides):
            return None
        return Grip(float(y.max() + y.min()) / 2, float(np.ptp(y)), min(np.ptp(z[side]) for side in sides))

    def span(self, points: Array, gap: float) -> float:
        """The width at which the pads stop, whether or not they hold; 0 if they meet nothing."""
        y = points[self._between(points, gap), 1]
        return float(np.ptp(y)) if len(y) else 0.0

    def _between(self, points: Array, gap: float) -> Array:
        parts = self.boxes.at(gap)
        pad = np.lexsort((parts[:, 1, 2], ~self.boxes.slanted, self.boxes.sides > 0))[-1]
        (left, _, root), (right, _, tip) = parts[pad]
        x, y, z = points.T
        return (left < x) & (x < right) & (root < z) & (z < tip) & (np.abs(y) < gap / 2)

    def is_clear(self, points: Array, width: float, opening: float) -> bool:
        """Whether the hand can come in along z and close to this width without meeting a point."""
        x, y, z = points.T
        for low, high in self.boxes.swept(width + 2 * _GIVE, opening + 2 * FINGER_ROOM):
            level = (low[0] - FINGER_ROOM < x) & (x < high[0] + FINGER_ROOM) & (z < high[2] + FINGER_ROOM)
            if np.any(level & (low[1] < y) & (y < high[1])):
                return False
        return True

    def reach(self, direction: Array, opening: float) -> float:
        """How far the hand extends from the tool point in a direction, as it closes from this opening."""
        return float((self.boxes.swept(0.0, opening) * direction).max(axis=1).sum(axis=1).max())
