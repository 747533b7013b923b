"""Covers a cloud of points with a few upright boxes."""

from __future__ import annotations

import math

import numpy as np
import shapely

from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import Kind, Shape, Solid

_GRAIN = 0.01  # m: the side of the squares by which a box's fill is counted
_FILLED = 0.6  # share of a box's outline that must have points
_THINNEST = 0.004  # m


def box_cover(points: Array, floor: float | None = None) -> list[Solid]:
    """Boxes that hold all of the (N, 3) points and little else. With a ``floor``, they reach down to it."""
    if not len(points):
        return []
    outline = shapely.oriented_envelope(shapely.multipoints(points[:, :2]).convex_hull.buffer(1e-6))
    corners = shapely.get_coordinates(outline)
    x, y = max(np.diff(corners[:3], axis=0), key=lambda side: float(side @ side))
    frame = Pose.at((0, 0, 0), math.atan2(y, x))
    local = frame.local(points)
    low, high = local.min(axis=0), local.max(axis=0)
    squares = np.unique((local - low)[:, :2] // _GRAIN, axis=0)
    if len(squares) < _FILLED * np.prod(squares.max(axis=0) + 1):
        first = local[:, 0] < (low[0] + high[0]) / 2
        return [*box_cover(points[first], floor), *box_cover(points[~first], floor)]
    low[2] = low[2] if floor is None else min(floor, low[2])
    size = tuple(np.maximum(high - low, _THINNEST))
    return [Solid(Shape(Kind.BOX, size), frame @ Pose.at((low + high) / 2))]
