"""Grasps with which to carry an object, and whether the hand has room for them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product, takewhile

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import is_upright, outline, period
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING, contains, is_over
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.planning.grasp import Grasp
from robostream_bt.planning.swept_volume import hand_points, unknown_depths
from robostream_bt.robot import Robot
from robostream_bt.robot.ik import solve_ik
from robostream_skills.grasping.antipodal import antipodal_grasps
from robostream_skills.grasping.hand import APPROACH, FINGER_ROOM, OPENINGS, SPARE_OPENING, Hand
from robostream_skills.grasping.hand_boxes import HandBoxes
from robostream_skills.grasping.rim_grasps import rim_grasps
from robostream_skills.motion.reach import home_heading

_LOW_RIM, _RIM_ERROR = 0.012, 0.005  # m
_DEPTHS = (0.022, 0.008, 0.001)  # m below the object's top that the tool point goes, if there is room
_SHALLOW, _SHALLOWEST = 0.013, 0.01  # m below a body's top that fingertips go, with no room lower down
_LEAST_HEIGHT = 0.013  # m above the object's underside, so that the fingertips stay off its support
_OVER_TOP = 0.004  # m above its top from which the fingertips hold too little of it
#: The height (m) of the thinnest object that is gripped. The fingertips come nearer to its support.
THINNEST = 0.007
_BARELY = 0.002  # m
_END, _OFF_CENTRE = 0.012, 0.02  # m from its end, and from its middle at most, at which a bar is gripped
_ASIDE = 0.005  # m by which the pads may be off its middle, and still have that between them
_TURNS, _ROLLS = (0, 15, -15, 30, -30), (0, 12, -12)  # degrees
SPARE_REACH = 0.05  # m; an arm at full stretch cannot follow a straight line
_REACH_GRID = 0.005  # m: reach is solved for points rounded to this, and remembered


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
    if solid.shape.is_rough:  # Its depth along the line of sight is a guess, and its width is seen.
        return sorted(options, key=lambda option: -abs(math.sin(option[0] - sight)))
    if period(solid) < math.pi:
        return sorted(options, key=lambda option: abs(math.sin(option[0] - sight)))
    return sorted(options, key=lambda option: option[1])


def grasps(world: World, solid: Solid) -> Iterator[Grasp]:
    """Every grasp that the gripper is wide enough for, best first, whatever stands around."""
    if solid.shape.pieces:
        rim = rim_grasps(solid, world.robot) if solid.shape.is_rough else ()
        yield from sorted(rim, key=lambda it: is_a_stretch(world, it.pose.position[:2], solid.top + APPROACH))
        yield from (Grasp(it.pose, it.width, it.opening) for it in _antipodal(world, solid))
        return
    widest = world.robot.max_width
    sides = [(heading, width) for heading, width in widths(world, solid) if width + SPARE_OPENING <= widest]
    lowest = min(max(solid.bottom, _workspace_floor(world)) + _LEAST_HEIGHT, solid.top + _OVER_TOP)
    for depth, extra, (heading, width) in product(
        _DEPTHS if solid.height >= THINNEST else (), OPENINGS, sides
    ):
        short = HandBoxes.of(world.robot).retreat(width)  # Fingers that swing are shorter when apart.
        height = max(solid.top - depth - short, solid.center[2] - short, lowest)
        if height + short <= solid.top + _OVER_TOP + _BARELY:
            pose = downward(np.append(solid.center[:2], height), heading)
            yield Grasp(pose, width, min(width + extra, widest))


def _antipodal(world: World, solid: Solid) -> Iterator[Grasp]:
    """Deep ones, then shallow ones. In a vessel, or if there is neither, also some with the fingertips."""
    floor, found = _floor_under(world, solid), False
    for grasp in chain(
        antipodal_grasps(solid, world.robot, floor), _from_above(world, solid, floor, _SHALLOW)
    ):
        found = True
        yield grasp
    if not found or any(contains(it.solid, solid) for it in world.around(solid)):
        yield from _from_above(world, solid, floor, _SHALLOWEST)


def _from_above(world: World, solid: Solid, floor: float, depth: float) -> Iterator[Grasp]:
    if solid.top - depth > floor + TOUCHING:
        yield from takewhile(
            lambda it: not it.tilted, antipodal_grasps(solid, world.robot, solid.top - depth)
        )


def _floor_under(world: World, solid: Solid) -> float:
    """A body's underside is a guess, which may reach into what it rests on."""
    floors = (floor_of(it.solid) for it in world.around(solid) if is_over(solid, it.solid))
    near = (floor for floor in floors if floor < solid.bottom + TOUCHING)
    return max([solid.bottom, _workspace_floor(world), *near])


def _workspace_floor(world: World) -> float:
    """It may be above the table that the camera sees, as a glass top is."""
    return world.cell.workspace.min[2] if world.cell.workspace else -math.inf


def cramped_grasps(world: World, solid: Solid, square: Iterable[Grasp]) -> Iterator[Grasp]:
    """The square grasps with the fingers barely open; and, if the object is long, towards either end."""
    for grasp in square if not solid.shape.pieces else ():
        narrow = replace(grasp, opening=min(grasp.opening, grasp.width + SPARE_OPENING + _BARELY))
        yield from [narrow] * (grasp.opening - grasp.width < max(OPENINGS) - _BARELY)
        along = grasp.pose.rotation[:, 0]
        if (spare := float(np.ptp(solid.vertices @ along)) / 2 - _END) > _END / 2 and period(solid):
            for way in (1, -1):
                pose = grasp.pose.shifted(way * min(spare, _OFF_CENTRE) * along)
                if signed_distance(solid, pose.position[None])[0] < _OVER_TOP + _BARELY:  # It may slope away.
                    yield replace(grasp, pose=pose)


def sidelong_grasps(solid: Solid, square: Sequence[Grasp], neighbour: Solid) -> Iterator[Grasp]:
    """With the fingers barely open, closing along the neighbour, and a little to the side away from it."""
    if solid.shape.pieces or solid.shape.kind is Kind.PRISM:
        return
    walls = shapely.union_all([it.footprint for it in neighbour.parts if it.top > solid.center[2]])
    if walls.is_empty or walls.contains(middle := shapely.Point(solid.center[:2])):
        return
    x, y = np.subtract(*shapely.get_coordinates(shapely.shortest_line(middle, walls)))
    for grasp in (it for it in square if it.opening - it.width < max(OPENINGS) - _BARELY):
        pose = grasp.pose if period(solid) else downward(grasp.pose.position, math.atan2(y, x) + math.pi / 2)
        away = pose.rotation[:, 0] * np.sign(pose.rotation[:2, 0] @ (x, y))
        opening = min(grasp.opening, grasp.width + SPARE_OPENING + _BARELY)
        yield from (Grasp(pose.shifted(shift * away), grasp.width, opening) for shift in (0.0, _ASIDE))


def oblique_grasps(world: World, solid: Solid, square: Iterable[Grasp]) -> Iterator[Grasp]:
    """The square grasps of a box turned aside, if it is small enough to turn between the fingers.

    Later ones are also rolled, which lifts one end of the palm over a wall.
    """
    corners, widest = solid.vertices, world.robot.max_width
    if solid.shape.pieces or not period(solid) or 2 * solid.radius + SPARE_OPENING > widest:
        return
    for (roll, turn), grasp in product(list(product(_ROLLS, _TURNS))[1:], square):
        pose = grasp.pose.turned(math.radians(turn)) @ Pose.at((0, 0, 0), roll=math.radians(roll))
        width = float(np.ptp(corners @ pose.rotation[:, 1]))
        yield Grasp(pose, width, min(width + grasp.opening - grasp.width, widest), width - grasp.width)


def crowding(world: World, grasp: Grasp, ignored: str, floor: float = -math.inf) -> list[Thing]:
    """The objects above ``floor`` that the hand would meet on its way in, or its fingers as they move."""
    hand = Hand(world.robot, grasp)
    lowest, own = hand.bottoms.min(), world[ignored]
    # What the object rests on is no higher than its underside, wherever it was measured to be.
    picked = own.placed and own.solid.footprint.distance(shapely.Point(grasp.pose.position)) < FINGER_ROOM
    underside = own.solid.bottom + TOUCHING if picked and lowest > own.solid.bottom else -math.inf

    def in_the_way(solid: Solid) -> bool:
        if solid.top < max(lowest - FINGER_ROOM, floor) or not hand.meets([solid]):
            return False
        if solid.shape.kind is not Kind.CUP and len(solid.parts) > 1:
            return any(map(in_the_way, solid.parts))
        # The fingertips may come closer to the floor, or they could not take what is as thin as a spoon.
        return solid.top > max(lowest, underside) or not shapely.contains_xy(
            solid.footprint, *grasp.pose.position[:2]
        )

    near = world.near(grasp.pose.position, hand.radius)
    return [
        thing
        for thing in near
        if ignored not in (thing.id, thing.cover) and in_the_way(_at_most(thing.solid))
    ]


def _at_most(solid: Solid) -> Solid:
    """A low rim is only a pixel or two wide, so it may be higher than it is measured."""
    if solid.shape.kind is not Kind.TRAY or solid.height > _LOW_RIM:
        return solid
    x, y, z = solid.shape.size
    return Solid(
        replace(solid.shape, size=(x, y, z + _RIM_ERROR)), solid.pose.shifted((0, 0, _RIM_ERROR / 2))
    )


def obstacles_met(world: World, grasp: Grasp) -> list[Obstacle]:
    """Those in the hand's way. One whose cause is imagined gone will by then be known for what it is."""
    hand = Hand(world.robot, grasp)
    return [it for it in world.obstacles if world.is_as(it.causes) and hand.meets([it.solid])]


def unknown_depth(world: World, grasp: Grasp) -> float:
    """How deep the open hand reaches into unknown space."""
    return float(unknown_depths(world, hand_points(world.robot, grasp.opening), grasp.pose.matrix[None])[0])


def enters_keep_out(world: World, grasp: Grasp) -> str | None:
    """The name of a keep-out volume that the hand would be in or pass on its way in."""
    hand = Hand(world.robot, grasp)
    return next((zone.name for zone in world.cell.keep_out if hand.meets([zone.solid])), None)


def is_a_stretch(world: World, point: Array, height: float, spare: float = SPARE_REACH) -> bool:
    """Whether the tool could not go so many metres further out than that."""
    return not in_reach(world.robot, np.append(point * (1 + spare / np.linalg.norm(point)), height))


def in_reach(robot: Robot, point: Array) -> bool:
    """Whether the tool, pointing down, can be put at the point."""
    return _in_reach(robot, tuple(np.round(point / _REACH_GRID).astype(int).tolist()))


@lru_cache(maxsize=4096)
def _in_reach(robot: Robot, cell: tuple[int, ...]) -> bool:
    position = np.array(cell) * _REACH_GRID
    pose = downward(position, home_heading(robot) + math.atan2(position[1], position[0]))
    return solve_ik(robot, pose, robot.home) is not None
