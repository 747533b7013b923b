"""Boxes around the parts of a hand, square to the tool's frame, at any width of its fingers."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Array, Solid
from robostream_bt.robot import Robot

_SQUARE = 0.999  # the cosine from which a part does not slant
_SLICES = 8
_STILL = 1e-6  # m


@dataclass(frozen=True, eq=False)
class HandBoxes:
    """Between its ``widths``, each box moves in a straight line.

    Attributes:
        corners: the least and the greatest of each box, as (widths, boxes, 2, 3).
        slanted: which boxes are around a moving part that is not square to the tool.
    """

    widths: Array
    corners: Array
    slanted: Array

    @classmethod
    @lru_cache(maxsize=8)
    def of(cls, robot: Robot) -> HandBoxes:
        """What slants and moves as one is cut into slices: one box would be far too thick at a fingertip."""
        ends = robot.min_width, robot.max_width if robot.fingers else 1.0
        widths = np.array(robot.linkage.widths if robot.linkage else ends)
        square, slanting = [], defaultdict(list)
        for part in zip(*map(robot.hand, widths), strict=True):
            travel, corners = (part[-1].center - part[0].center).round(6), [it.vertices for it in part]
            if travel.any() and any(map(_slants, part)):
                slanting[tuple(travel)].append(corners)
            else:
                square.append([[(it.min(axis=0), it.max(axis=0))] for it in corners])
        sliced = [[_slices(it) for it in np.concatenate(parts, axis=1)] for parts in slanting.values()]
        boxes = np.concatenate([*square, *sliced], axis=1)
        return cls(widths, boxes, np.arange(boxes.shape[1]) >= len(square))

    @cached_property
    def sides(self) -> Array:
        """Which way along y each box goes as the fingers open: 1, -1, or 0 for the palm's."""
        travel = (self.corners[-1] - self.corners[0])[..., 1].mean(axis=1)
        return np.sign(travel) * (np.abs(travel) > _STILL)

    def at(self, width: float) -> Array:
        """As (boxes, 2, 3). Beyond the widest, they go on as they went."""
        last = min(max(int(self.widths.searchsorted(width)), 1), len(self.widths) - 1)
        (narrow, wide), (before, after) = self.widths[last - 1 : last + 1], self.corners[last - 1 : last + 1]
        return before + (after - before) * max(width - narrow, 0.0) / (wide - narrow)

    def swept(self, width: float, opening: float) -> Array:
        """Between two widths. Fingers that swing grow longer as they close, and may close on nothing."""
        one, other = self.at(width), self.at(opening)
        low, high = np.minimum(one[:, 0], other[:, 0]), np.maximum(one[:, 1], other[:, 1])
        high[:, 2] = self._furthest
        return np.stack([low, high], axis=1)

    def retreat(self, width: float) -> float:
        """How much shorter the hand is at this width than at its longest."""
        return float(self._furthest.max() - self.at(width)[:, 1, 2].max())

    @cached_property
    def _furthest(self) -> Array:
        return self.corners[:, :, 1, 2].max(axis=0)


def _slants(part: Solid) -> bool:
    return bool(np.abs(part.pose.rotation).max(axis=0).min() < _SQUARE)


def _slices(corners: Array) -> list[tuple[Array, Array]]:
    """The boxes around even slices of their convex hull, along z."""
    faces = corners[ConvexHull(corners).simplices]
    first, second = faces.reshape(-1, 3), np.roll(faces, 1, axis=1).reshape(-1, 3)
    first, second = (it[first[:, 2] != second[:, 2]] for it in (first, second))
    boxes = []
    for levels in pairwise(np.linspace(corners[:, 2].min(), corners[:, 2].max(), _SLICES + 1)):
        shares = (np.array(levels)[:, None] - first[:, 2]) / (second[:, 2] - first[:, 2])
        ends = (first + shares.clip(0, 1)[..., None] * (second - first)).reshape(-1, 3)
        within = ends[(ends[:, 2] > levels[0] - _STILL) & (ends[:, 2] < levels[1] + _STILL)]
        boxes.append((within.min(axis=0), within.max(axis=0)))
    return boxes
