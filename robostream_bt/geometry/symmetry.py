"""Comparing the poses of level solids, which look the same after some turns about the vertical."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.shapes import Kind, Solid

#: Sides closer than this (m) cannot be told apart, so the outline counts as square.
SAME_SIDE = 0.004
_LEVEL = math.cos(math.radians(15))


def is_upright(solid: Solid) -> bool:
    """Whether its own z axis points up."""
    return bool(solid.pose.rotation[2, 2] > _LEVEL)


def outline(solid: Solid) -> tuple[float, float]:
    """Its extent from above, along its heading and across it."""
    if solid.pose.rotation[2, 2] > 1 - 1e-9:
        return solid.shape.size[:2]
    cos, sin = math.cos(solid.yaw), math.sin(solid.yaw)
    along, across = np.ptp(solid.vertices[:, :2] @ np.array([[cos, -sin], [sin, cos]]), axis=0)
    return float(along), float(across)


def period(solid: Solid) -> float:
    """The least turn about the vertical that leaves it looking the same; 0 if any turn does."""
    if solid.shape.round:
        return 0.0 if is_upright(solid) else math.pi
    along, across = outline(solid)
    square = abs(along - across) < SAME_SIDE and solid.shape.kind is not Kind.PRISM
    return math.pi / 2 if square else math.pi


def long_heading(solid: Solid) -> float:
    """The heading of its longer side, or of a prism's triangle."""
    along, across = outline(solid)
    return solid.yaw + (math.pi / 2 if across > along and solid.shape.kind is not Kind.PRISM else 0.0)


def turn_between(start: Solid, end: Solid) -> float:
    """The least turn about the vertical that gives ``start`` the heading of ``end``."""
    step = min(period(start), period(end))
    return wrap(long_heading(end) - long_heading(start), step) if step else 0.0


def same_place(first: Solid, second: Solid, distance: float, angle: float) -> bool:
    """Whether two solids lie the same way up, within a distance (m) and an angle (rad) of each other."""
    return (
        math.dist(first.center, second.center) <= distance
        and abs(first.height - second.height) <= distance
        and abs(turn_between(first, second)) <= angle
    )
