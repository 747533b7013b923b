"""Which way up solids are and which way they point, given that some turns leave them looking the same."""

from __future__ import annotations

import math
from enum import StrEnum
from functools import lru_cache

import numpy as np
import shapely

from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.pose import Array, Pose, wrap
from robostream_bt.geometry.shapes import Kind, Shape, Solid

#: Sides closer than this (m) cannot be told apart, so the outline counts as square.
SAME_SIDE = 0.004
_LEVEL = math.cos(math.radians(15))
_FLAT = math.sin(math.radians(25))  # a bottle that lies on its body and its neck slopes nearly so much
_SLENDER = 2.5  # times as long as it is wide and high: a spoon or a carrot, which lies as a bar does
_TALL = 1.5  # times as high as it is long: a box whose long axis points up, and so no level way


class Posture(StrEnum):
    """Which way up something is. Each value is the name of a relation."""

    UPRIGHT = "upright"
    LYING = "lying"
    UPSIDE_DOWN = "upside_down"


def is_upright(solid: Solid) -> bool:
    """Whether its own z axis points up."""
    return bool(solid.pose.rotation[2, 2] > _LEVEL)


def posture(solid: Solid) -> Posture | None:
    """Which way up it is; None if it leans, or if no more is known of it than the box around it.

    A box stands on its end and lies on its other sides, so a cube is always upright. Nor is a box or a
    cylinder ever upside down.
    """
    shape, rise = solid.shape, solid.pose.rotation[2]
    if shape.kind is Kind.OTHER and not shape.pieces:
        return None
    if shape.kind is Kind.BOX:
        if np.abs(rise).max() < _LEVEL:
            return None
        return Posture.LYING if max(outline(solid)) > solid.height + SAME_SIDE else Posture.UPRIGHT
    rolls = all(piece.shape.kind is Kind.CYLINDER for piece in shape.pieces)
    if _is_slender(shape) and (rolls or rise[2] > -_LEVEL):
        return Posture.UPRIGHT if abs(rise[0]) > _LEVEL else Posture.LYING if abs(rise[0]) < _FLAT else None
    if abs(rise[2]) > _LEVEL:
        return Posture.UPRIGHT if rise[2] > 0 or shape.kind is Kind.CYLINDER else Posture.UPSIDE_DOWN
    return Posture.LYING if abs(rise[2]) < _FLAT or shape.kind is Kind.PRISM else None


def pointing(solid: Solid) -> float | None:
    """The heading of its front or else its long axis, up to its ``period``; None if it points no way."""
    if not period(solid) or (solid.shape.kind is Kind.OTHER and not solid.shape.pieces):
        return None
    if period(solid) > math.pi:
        return long_heading(solid)
    along, across = outline(solid)
    if solid.height > _TALL * max(along, across):
        return None
    if solid.shape.round:
        return solid.yaw
    # A prism that is as long as it is wide points along its ridge.
    return solid.yaw + (math.pi / 2 if across > along - SAME_SIDE else 0.0)


def outline(solid: Solid) -> tuple[float, float]:
    """Its extent from above, along its heading and across it."""
    if solid.pose.rotation[2, 2] > 1 - 1e-9:
        return solid.shape.size[:2]
    cos, sin = math.cos(solid.yaw), math.sin(solid.yaw)
    along, across = np.ptp(solid.vertices[:, :2] @ np.array([[cos, -sin], [sin, cos]]), axis=0)
    return float(along), float(across)


def period(solid: Solid) -> float:
    """The least turn about the vertical that leaves it looking the same; 0 if any turn does."""
    rise = solid.pose.rotation[2]
    if solid.shape.round and abs(rise[2]) > _LEVEL:
        return 0.0
    if form_of(solid.shape) is BodyForm.HANDLED_VESSEL:
        return math.tau  # Its pieces do not show which end is open.
    if solid.shape.pieces:
        return _period_of_pieces(solid.shape, tuple(np.round(rise, 1).tolist()))
    if solid.shape.round:
        return math.pi
    if solid.shape.kind is Kind.PRISM and not is_upright(solid):
        return math.tau
    along, across = outline(solid)
    square = abs(along - across) < SAME_SIDE and solid.shape.kind is not Kind.PRISM
    return math.pi / 2 if square else math.pi


def long_heading(solid: Solid) -> float:
    """The heading of its longer side, of a prism's triangle, of a lying cylinder's axis, or of its front."""
    if solid.shape.pieces and period(solid) > math.pi:
        rotation = solid.pose.rotation
        by_x = abs(rotation[2, 0]) < _LEVEL if _is_slender(solid.shape) else abs(rotation[2, 2]) > _LEVEL
        return _heading(rotation[:, 0 if by_x else 2])
    if solid.shape.round:
        return solid.yaw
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
        and same_way_up(first, second)
        and abs(turn_between(first, second)) <= angle
    )


def same_way_up(first: Solid, second: Solid) -> bool:
    """Whether two views of one object show it on the same side, so far as its height does not tell."""
    postures = posture(first), posture(second)
    comparable = first.shape.kind is second.shape.kind is not Kind.BOX and all(postures)
    return not comparable or postures[0] is postures[1]


def _heading(axis: Array) -> float:
    return math.atan2(axis[1], axis[0])


def _is_slender(shape: Shape) -> bool:
    return bool(shape.pieces) and shape.size[0] > _SLENDER * max(shape.size[1:])


@lru_cache(maxsize=256)
def _period_of_pieces(shape: Shape, up: tuple[float, ...]) -> float:
    """The least turn about ``up``, in the shape's own frame, that puts each piece where another was."""
    z = np.array(up) / np.linalg.norm(up)
    x = np.cross(z, np.eye(3)[np.argmin(np.abs(z))])
    level = Pose(
        np.zeros(3), np.array([x, np.cross(z, x), z]) / [[np.linalg.norm(x)], [np.linalg.norm(x)], [1]]
    )
    pieces = [piece.solid.moved(level @ piece.solid.pose) for piece in shape.pieces]

    def alike(first: Solid, second: Solid) -> bool:
        aside = shapely.hausdorff_distance(first.footprint, second.footprint)
        return bool(max(aside, abs(first.top - second.top), abs(first.bottom - second.bottom)) < SAME_SIDE)

    def keeps(turn: float) -> bool:
        turned = (piece.moved(Pose.at((0, 0, 0), turn) @ piece.pose) for piece in pieces)
        return all(any(alike(piece, other) for other in pieces) for piece in turned)

    if not keeps(math.pi):
        return math.tau
    return math.pi if not keeps(math.pi / 2) else math.pi / 2 if not keeps(math.pi / 4) else 0.0
