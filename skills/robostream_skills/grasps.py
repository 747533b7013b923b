"""Grasps from above, and whether the hand has room for them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.symmetry import is_upright, outline, period
from robostream_bt.memory import Thing, World
from robostream_bt.robot import Robot
from robostream_bt.robot.ik import solve_ik

SPARE_OPENING = 0.006  # m by which the fingers must open wider than the object
FINGER_ROOM = 0.003  # m that the hand keeps from whatever else is there
_OPENINGS = (0.024, 0.012)  # m wider than the object that the fingers come down, if there is room
_DEPTHS = (0.022, 0.008, 0.003)  # m below the object's top that the tool point goes, if there is room
_LEAST_HEIGHT = 0.013  # m above the object's underside, so that the fingertips stay off its support
_REACH_GRID = 0.005  # m: reach is solved for points rounded to this, and remembered


@dataclass(frozen=True, eq=False)
class Grasp:
    """The tool's pose in the world, the object's width between the fingers, and how wide they open."""

    pose: Pose
    width: float
    opening: float


def downward(position: Array, closing: float) -> Pose:
    """The tool pointing down, with its fingers closing along the heading ``closing``."""
    cos, sin = math.cos(closing), math.sin(closing)
    return Pose(position, np.array([[-sin, cos, 0.0], [cos, sin, 0.0], [0.0, 0.0, -1.0]]))


def widths(world: World, solid: Solid) -> list[tuple[float, float]]:
    """The headings along which fingers find two parallel sides, each with the width there, best first."""
    along, across = outline(solid)
    # A camera's calibration errs least along its line of sight, and the fingers centre what they grip.
    sight = math.atan2(*(solid.center - world.camera.position)[1::-1])
    if not period(solid):
        return [(sight + math.radians(turn), along) for turn in (0, 30, -30, 60, -60, 90)]
    options = [(solid.yaw + math.pi / 2, across), (solid.yaw, along)]
    if solid.shape.kind is Kind.PRISM:
        ridge = solid.pose.rotation[:, 1]
        return (
            [(math.atan2(ridge[1], ridge[0]), solid.shape.size[1])]
            if is_upright(solid) or abs(ridge[2]) < 0.2
            else []
        )
    if period(solid) < math.pi:
        return sorted(options, key=lambda option: abs(math.sin(option[0] - sight)))
    return sorted(options, key=lambda option: option[1])


def grasps(world: World, solid: Solid) -> Iterator[Grasp]:
    """Every grasp that the gripper is wide enough for, best first, whatever stands around."""
    widest = world.robot.max_width
    sides = [(heading, width) for heading, width in widths(world, solid) if width + SPARE_OPENING <= widest]
    for depth in _DEPTHS:
        height = max(solid.top - depth, solid.center[2], solid.bottom + _LEAST_HEIGHT)
        if height > solid.top + 0.004:
            continue
        for extra in _OPENINGS:
            for heading, width in sides:
                pose = downward(np.append(solid.center[:2], height), heading)
                yield Grasp(pose, width, min(width + extra, widest))


def crowding(world: World, grasp: Grasp, ignored: str) -> list[Thing]:
    """The objects that the hand would meet on its way down, or that its fingers would as they move."""
    tool = grasp.pose
    corners, drops = _hand_outline(world.robot, round(grasp.width, 3), round(grasp.opening, 3))
    bottoms = tool.position[2] - drops - FINGER_ROOM
    reach = float(np.linalg.norm(corners, axis=2).max()) + FINGER_ROOM
    near = [t for t in world.near(tool.position, reach) if t.id != ignored and t.solid.top > bottoms.min()]
    if not near:
        return []
    outlines = shapely.polygons(corners @ tool.rotation[:2, :2].T + tool.position[:2])

    def meets(part: Solid) -> bool:
        return bool(np.any(shapely.distance(outlines[bottoms < part.top], part.footprint) < FINGER_ROOM))

    return [
        thing
        for thing in near
        if thing.cover != ignored
        and meets(thing.solid)
        and (thing.solid.shape.kind is not Kind.TRAY or any(map(meets, thing.solid.parts)))
    ]


def enters_keep_out(world: World, grasp: Grasp) -> str | None:
    """The name of a keep-out volume that the hand would be in or pass on its way down."""
    tool = grasp.pose
    corners, drops = _hand_outline(world.robot, round(grasp.width, 3), round(grasp.opening, 3))
    for zone in world.cell.keep_out:
        low = (tool.position[2] - drops < zone.max[2]) & (tool.position[2] + 0.25 > zone.min[2])
        outlines = shapely.polygons(corners[low] @ tool.rotation[:2, :2].T + tool.position[:2])
        if np.any(shapely.distance(outlines, zone.solid.footprint) < FINGER_ROOM):
            return zone.name
    return None


def in_reach(robot: Robot, point: Array) -> bool:
    """Whether the tool, pointing down, can be put at the point."""
    return _in_reach(robot, tuple(np.round(point / _REACH_GRID).astype(int).tolist()))


@lru_cache(maxsize=4096)
def _in_reach(robot: Robot, cell: tuple[int, ...]) -> bool:
    position = np.array(cell) * _REACH_GRID
    pose = downward(position, home_heading(robot) + math.atan2(position[1], position[0]))
    return solve_ik(robot, pose, robot.home) is not None


@lru_cache(maxsize=8)
def home_heading(robot: Robot) -> float:
    """The heading along which the fingers close at home, where the wrist is in the middle of its range."""
    x, y, _ = robot.tool_pose(robot.home).rotation[:, 1]
    return math.atan2(y, x)


@lru_cache(maxsize=256)
def _hand_outline(robot: Robot, width: float, opening: float) -> tuple[Array, Array]:
    """What each part of the hand sweeps in the tool frame, and how far it reaches past the tool point."""
    rectangles, drops = [], []
    for closed, opened in zip(robot.hand(width), robot.hand(opening), strict=True):
        swept = np.vstack([closed.vertices, opened.vertices])
        (left, near, _), (right, far, drop) = swept.min(axis=0), swept.max(axis=0)
        rectangles.append([(left, near), (right, near), (right, far), (left, far)])
        drops.append(drop)
    return np.array(rectangles), np.array(drops)
