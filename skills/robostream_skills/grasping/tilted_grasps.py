"""Tilted and side grasps with which an object can be tipped onto another side.

The fingers close along the axis of the turn, so that neither ends up beneath the object. The hand then
swings through the turn: as a rule from 45° one side of the vertical to 45° the other.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.mass import center_of_mass, volume
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot import Robot
from robostream_skills.grasping.hand import FINGER_ROOM, OPENINGS, SPARE_OPENING, Hand
from robostream_skills.placement.resting_poses import Tip

#: How unevenly the tilt is shared between picking up and letting go. At 45° one is a side grasp.
_SHARES = tuple(map(math.radians, (0, 15, -15, 45, -45)))
_EVENLY = 0.25  # by which the cosine of a tilt may be off that of half the turn
_SQUARE = 0.99  # the least cosine between the closing direction and a flat side's normal
_BITE = 0.006  # m inside an object's edge that the middle of each pad stays
_PINCH = 0.004  # m outside it that the middle may be, where nothing else will do
_PROUD = 0.004  # m by which a piece must stand out beyond the gripped one to be in a finger's way
_GRID = 0.003  # m between the tool points that are tried
_PIECES_TRIED = 3
_SAFE_TWIST = (
    1.5e-5  # m⁴ of volume times lever, or 0.1 N·m of wood: beyond it an object swings in the fingers
)


def pinched(solid: Solid, closing: Array) -> list[tuple[Solid, float]]:
    """Its largest pieces that have two sides facing this way, each with the width between them."""
    found = []
    for piece in sorted(_pieces(solid), key=lambda piece: -math.prod(piece.shape.size))[:_PIECES_TRIED]:
        shape, along = piece.shape, np.abs(closing @ piece.pose.rotation)
        axis = int(along.argmax())
        if shape.round and math.hypot(*along[:2]) > _SQUARE:
            found.append((piece, shape.size[0]))
        elif along[axis] > _SQUARE and (shape.kind is not Kind.PRISM or axis == 1):
            found.append((piece, shape.size[axis]))
    return found


def tipping_grasps(robot: Robot, solid: Solid, tip: Tip) -> list[Grasp]:
    """Those for which the object and what it rests on leave room, before the turn and after. Best first."""
    center, bulk = center_of_mass(solid), sum(map(volume, solid.parts))

    def twist(grasp: Grasp) -> float:
        return max(_SAFE_TWIST, bulk * math.dist(grasp.pose.position, center))

    full = sorted(_grasps(robot, solid, tip), key=twist)
    leans = (abs(grasp.pose.rotation[2, 2] + math.cos(tip.angle / 2)) for grasp in full)
    if any(lean < _EVENLY for lean in leans):
        return full
    # A hand that is level at either end is so low that few arms get there.
    return full + sorted(_grasps(robot, solid, tip, pinch=True), key=twist)


def _grasps(robot: Robot, solid: Solid, tip: Tip, pinch: bool = False) -> Iterator[Grasp]:
    """With ``pinch``, only the corners of the pads take hold, as they must of something small."""
    for (piece, width), share in product(pinched(solid, tip.axis), _SHARES):
        if width + SPARE_OPENING > robot.max_width or tip.angle / 2 + abs(share) > math.radians(91):
            continue
        lean = tip.angle / 2 + share
        approach = math.sin(lean) * np.array([tip.axis[1], -tip.axis[0], 0]) - (0, 0, math.cos(lean))
        rotation = np.column_stack([np.cross(tip.axis, approach), tip.axis, approach])
        openings = [min(width + extra, robot.max_width) for extra in OPENINGS]
        hand = Hand(robot, Grasp(Pose(np.zeros(3), rotation), width, max(openings)))
        points = _between_the_sides(piece, tip.axis, pinch)
        room = FINGER_ROOM / 2 if pinch else FINGER_ROOM
        points = _clear_of(hand, solid, _above_the_floor(hand, solid, tip, points, room))
        if len(points):
            point = points[np.linalg.norm(points - center_of_mass(solid), axis=1).argmin()]
            yield from (Grasp(Pose(point, rotation), width, opening) for opening in dict.fromkeys(openings))


def _above_the_floor(hand: Hand, solid: Solid, tip: Tip, points: Array, room: float) -> Array:
    turn = tip.solid.pose @ solid.pose.inverse()
    before = points[:, 2] + hand.bottoms.min()
    after = turn.apply(points)[:, 2] + (hand.corners @ turn.rotation[2]).min()
    return points[np.minimum(before, after) > solid.bottom + room]


def _clear_of(hand: Hand, solid: Solid, points: Array) -> Array:
    """The tool points at which the palm misses the object, and the fingers what stands out of its sides."""
    rotation = hand.grasp.pose.rotation
    for corners in (piece.vertices @ rotation for piece in _pieces(solid)):
        outline = shapely.convex_hull(shapely.linestrings(corners[:, ::2]))
        for (low, high), palm in zip(hand.boxes, hand.palm, strict=True):
            at = points @ rotation
            beside = corners[:, 1] - at[:1, 1, None]
            if len(points) and beside.max() > low[1] + _PROUD and beside.min() < high[1] - _PROUD:
                parts = shapely.box(*(at + low)[:, ::2].T, *(at + high)[:, ::2].T)
                points = points[shapely.distance(parts, outline) > FINGER_ROOM * (2 if palm else 1)]
    return points


def _pieces(solid: Solid) -> list[Solid]:
    return [piece.solid.moved(solid.pose @ piece.solid.pose) for piece in solid.shape.pieces] or [solid]


def _between_the_sides(piece: Solid, closing: Array, pinch: bool) -> Array:
    """Tool points halfway between the two sides, from which both pads get a hold."""
    shape, along = piece.shape, closing @ piece.pose.rotation
    grid, beyond = (_GRID / 2, _PINCH) if pinch else (_GRID, 0.0)
    steps = [np.arange(-(n := (side / 2 + beyond) // grid), n + 1) * grid for side in shape.size]
    if shape.round and abs(along[2]) < _SQUARE:
        steps[:2] = np.arange(-3 * _GRID, 3.1 * _GRID, grid), np.zeros(1)
        frame = piece.pose @ Pose.at((0, 0, 0), math.atan2(along[0], -along[1]))
    else:
        steps[int(np.abs(along).argmax())], frame = np.zeros(1), piece.pose
    points = frame.apply(np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 3))
    filled = replace(piece, shape=replace(shape, kind=Kind.BOX)) if shape.kind is Kind.TRAY else piece
    return points[signed_distance(filled, points) < (beyond or -min(_BITE, 0.4 * min(shape.size)))]
