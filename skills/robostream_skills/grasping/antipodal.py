"""Grasps for any shape: pairs of its surface points whose normals oppose, with room for the hand."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np

from robostream_bt.geometry import Array, Pose, Shape, Solid
from robostream_bt.geometry.skin import Skin, skin_of
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot import Robot
from robostream_skills.grasping.hand import OPENINGS, SPARE_OPENING
from robostream_skills.grasping.hand_boxes import HandBoxes
from robostream_skills.grasping.jaws import FRICTION_CONE, Jaws

_TILTS = (0, 45, 90)  # degrees from straight down
_OVER_FLOOR = 0.002  # m that the fingertips keep above what the object stands on
_LEVEL = math.sin(math.radians(12))  # Fingers close level: one that was underneath would meet the table.
_FULL_BITE = 0.012  # m of finger on the object, beyond which more is no safer
_ERRORS = np.array([(0.02, 0, 0), (-0.02, 0, 0)])  # m along a pad's width, for the calibration and the fit
_CELL, _FAN = 0.008, math.radians(30)  # Of the grasps within this distance and turn, one is kept.
_WEIGHED, _KEPT = 50, 14  # grasps, for each tilt


@dataclass(frozen=True, eq=False)
class _Pair:
    """Two opposed points: the place halfway, the axes of a tool that takes them from above, and the width."""

    middle: Array
    downward: Array
    width: float


def antipodal_grasps(solid: Solid, robot: Robot, floor: float | None = None) -> Iterator[Grasp]:
    """Grasps from above, then tilted, then from the side; of each, those nearest its centre of mass first.

    The hand keeps clear of the rest of the object, and of the level ``floor``, by default its own bottom.
    Neighbours and reach are for the caller to check.
    """
    below = round(solid.center[2] - (solid.bottom if floor is None else floor), 3)
    rise = tuple(np.round(solid.pose.rotation[2], 2).tolist())
    for tilt in _TILTS:
        for own in _own(solid.shape, rise, below, robot, math.radians(tilt)):
            yield replace(own, pose=solid.pose @ own.pose)


@lru_cache(maxsize=256)
def _own(shape: Shape, rise: tuple[float, ...], below: float, robot: Robot, tilt: float) -> tuple[Grasp, ...]:
    """In the shape's own frame, where ``rise`` points up and the floor is so far ``below`` its centre."""
    skin, up = skin_of(shape), np.array(rise) / np.linalg.norm(rise)
    leans = [Pose.at((0, 0, 0), pitch=lean).rotation for lean in sorted({tilt, -tilt})]
    offers = (
        (_strain(pair, skin) + shortfall, grasps)
        for pair in _ranked(shape, tuple(up), robot.max_width - SPARE_OPENING)
        for lean in leans
        for shortfall, grasps in _taken(pair, pair.downward @ lean, skin, up, below, robot)
    )
    best = sorted(islice(offers, _WEIGHED), key=lambda offer: offer[0])[: 2 * _KEPT if tilt else _KEPT]
    return tuple(grasp for _, grasps in best for grasp in grasps)


@lru_cache(maxsize=32)
def _ranked(shape: Shape, rise: tuple[float, ...], widest: float) -> tuple[_Pair, ...]:
    skin, up = skin_of(shape), np.array(rise)
    return tuple(sorted(_pairs(skin, up, widest), key=lambda pair: _strain(pair, skin)))


def _pairs(skin: Skin, up: Array, widest: float) -> Iterator[_Pair]:
    """From points that face sideways, straight through the object to each surface that faces away."""
    sideways = np.abs(skin.normals @ up) < _LEVEL
    points, normals = skin.points[sideways], skin.normals[sideways]
    normals = normals - np.outer(normals @ up, up)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    across = np.cross(up, normals)
    # Cells are counted from the centre of mass, so that a grasp right on it is among those kept.
    offsets = (points - skin.center_of_mass) / _CELL
    cells = np.column_stack([offsets.round(), (normals / _FAN).round()])
    central = np.argsort(np.abs(offsets - offsets.round()).sum(axis=1), kind="stable")
    seen: set[tuple[float, ...]] = set()
    for seed in central[np.unique(cells[central], axis=0, return_index=True)[1]]:
        point, normal = points[seed], normals[seed]
        depths = (point - points) @ normal
        aside = np.sum((point - points) ** 2, axis=1) - depths**2
        opposed = (normals @ normal < -FRICTION_CONE) & (aside < skin.spacing**2)
        for width in np.unique(depths[opposed & (depths > 0) & (depths < widest)].round(3)):
            middle = point - normal * width / 2
            direction = normal * np.sign(normal[np.abs(normal).argmax()]) / _FAN
            key = tuple(np.round([*(middle - skin.center_of_mass) / _CELL, *direction, width / _CELL]))
            if key not in seen:
                seen.add(key)
                yield _Pair(middle, np.column_stack([across[seed], normal, -up]), float(width))


def _strain(pair: _Pair, skin: Skin) -> float:
    """The lever of the object's weight, in metres. It swings about the closing axis most readily.

    A narrow place counts for a little, as it leaves the fingers room to miss by.
    """
    swing, twist, below = (pair.middle - skin.center_of_mass) @ pair.downward
    return float(abs(swing) + abs(twist) / 2 + max(below / 2, -below / 10) + pair.width / 10)


def _taken(
    pair: _Pair, axes: Array, skin: Skin, up: Array, below: float, robot: Robot
) -> Iterator[tuple[float, list[Grasp]]]:
    """The grasp at each opening that has room, with the metres that count against it; or nothing."""
    jaws = Jaws(HandBoxes.of(robot))
    lowest = pair.middle @ up - jaws.reach(-up @ axes, robot.max_width)
    tool = Pose(pair.middle + up * max(_OVER_FLOOR - below - lowest, 0), axes)
    points = tool.local(skin.points)
    grip = jaws.grip(points, skin.normals @ axes, pair.width + 2 * SPARE_OPENING)
    if grip is None or grip.width + SPARE_OPENING > robot.max_width:
        return
    points[:, 1] -= grip.middle
    pose = tool.shifted(axes[:, 1] * grip.middle)
    openings = sorted({min(grip.width + extra, robot.max_width) for extra in OPENINGS}, reverse=True)
    if clear := [
        Grasp(pose, grip.width, wide) for wide in openings if jaws.is_clear(points, grip.width, wide)
    ]:
        yield max(_FULL_BITE - grip.bite, 0) + _FULL_BITE * _is_chancy(jaws, points, grip.width), clear


def _is_chancy(jaws: Jaws, points: Array, width: float) -> bool:
    """Whether a pad would miss what it is to bear on, such as a handle, if that were some way off."""
    spans = (jaws.span(points + error, width + 2 * SPARE_OPENING) for error in _ERRORS)
    return any(0 < span < width - _FULL_BITE for span in spans)
