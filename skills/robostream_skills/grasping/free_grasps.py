"""Which of an object's grasps can be used where it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.geometry.symmetry import period, posture
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING, contains
from robostream_bt.planning.grasp import Grasp, GraspSampler
from robostream_bt.planning.swept_volume import GRAZE
from robostream_skills.grasping.hand import SPARE_OPENING, Hand
from robostream_skills.grasping.sampler import (
    THINNEST,
    cramped_grasps,
    crowding,
    enters_keep_out,
    grasps,
    oblique_grasps,
    obstacles_met,
    sidelong_grasps,
    unknown_depth,
    widths,
)
from robostream_skills.grasping.suction_grasps import SuctionGrasps
from robostream_skills.grasping.tilted_grasps import tipping_grasps
from robostream_skills.motion.reach import reaches, stretch
from robostream_skills.placement.resting_poses import Tip, tips

RELEASE_OPENING = 0.012  # m by which the fingers open to let go
_WALL_ROOM = 0.005  # m more that a finger had best keep from a wall, for the calibration's error
_AMPLE = 0.008  # m from a neighbour at which a cramped grasp is better than to move that
_SAME_HEIGHT = 0.002  # m


class ParallelGrasps:
    """The built-in GraspSampler: two fingers on opposite sides, wherever the gripper is wide enough."""

    def grasps(self, world: World, thing: Thing) -> Iterable[Grasp]:
        if thing.solid.shape.pieces:
            return grasps(world, thing.solid)  # its tilted ones are costly, and seldom come to
        return world.memo(("grasps", thing.id), lambda: _clear_of_walls_first(world, thing))

    def held(self, world: World, thing: Thing, tool: Pose) -> Grasp:
        width = _width_held(thing.solid, tool, world.robot.max_width)
        return Grasp(tool, width, min(width + RELEASE_OPENING, world.robot.max_width))

    def why_none(self, world: World, thing: Thing) -> str:
        name, widest = world.name(thing.id), world.robot.max_width - SPARE_OPENING
        if thing.solid.shape.pieces:
            return f"no part of {name} has two sides that the fingers can close on"
        if thing.solid.height < THINNEST:
            return f"{name} is {thing.solid.height * 1000:.0f} mm high, too thin to grip"
        least = min((width for _, width in widths(world, thing.solid)), default=0.0)
        if least <= widest:
            return f"{name} offers the fingers no two upright sides"
        return f"{name} is {least * 1000:.0f} mm across, and the gripper takes {widest * 1000:.0f} mm"


def sampler_of(world: World) -> GraspSampler:
    """The user's, or else that of the robot's own tool."""
    return world.grasp_sampler or (SuctionGrasps(cup) if (cup := world.robot.cup) else ParallelGrasps())


def possible_grasps(world: World, thing: Thing) -> Iterable[Grasp]:
    """Those of the world's sampler; or the one that the gripper has, if it holds the thing."""
    sampler = sampler_of(world)
    if thing is not world.held or world.grip is None:
        return sampler.grasps(world, thing)
    return [sampler.held(world, thing, thing.solid.pose @ world.grip)]


def _clear_of_walls_first(world: World, thing: Thing) -> list[Grasp]:
    """In a drawer or a deep tray, to open the fingers less is safer than to come down just inside a wall."""
    solid, options = thing.solid, list(grasps(world, thing.solid))
    if not world.further_cameras:
        options = _in_sight_first(world, options)
    trays = (other.solid for other in world.around(solid) if contains(other.solid, solid))
    walls = [part for tray in trays if tray.top > solid.center[2] for part in tray.parts]
    walls += [obstacle.solid for obstacle in world.obstacles]
    if options and not any(has_room(world, thing, grasp) for grasp in options):
        crowd = {other.id: other for grasp in options for other in crowding(world, grasp, thing.id)}
        stuck = [it.solid for it in crowd.values() if not _can_be_taken(world, it)]
        beside = [it.solid for it in crowd.values()]
        square = (
            options if period(solid) else list({round(it.pose.position[2], 4): it for it in options}.values())
        )
        sidelong = (grasp for other in stuck for grasp in sidelong_grasps(solid, square, other))
        cramped = (*cramped_grasps(world, solid, options), *sidelong)
        roomy = (grasp for grasp in cramped if stuck or not Hand(world.robot, grasp, _AMPLE).meets(beside))
        options = [*options, *roomy]
        walls += [it for it in stuck if not contains(it, solid)]

    def is_tight(grasp: Grasp) -> bool:
        return Hand(world.robot, replace(grasp, opening=grasp.opening + 2 * _WALL_ROOM)).meets(walls)

    if walls and all(Hand(world.robot, it).meets(walls) for it in options) and _may_turn(world, thing):
        options += list(oblique_grasps(world, solid, options))  # so that the palm lies along the wall
    return sorted(options, key=is_tight) if walls else options


def _may_turn(world: World, thing: Thing) -> bool:
    """Whether it would knock nothing loose away, if the fingers turned it as they closed."""
    solid, middle = thing.solid, shapely.Point(thing.solid.center[:2])
    beside = (it for it in world.around(solid) if it is not thing and not (it.fixed or cavities(it.solid)))
    level = (it.solid for it in beside if it.solid.top > solid.bottom + TOUCHING)
    return all(other.footprint.distance(middle) > solid.radius for other in level)


def has_a_grasp(world: World, thing: Thing) -> bool:
    """Whether there is any, whatever stands around. It is quick, as it need not put them in order."""
    is_built_in = isinstance(sampler_of(world), ParallelGrasps) and thing is not world.held
    return any(grasps(world, thing.solid) if is_built_in else possible_grasps(world, thing))


def _can_be_taken(world: World, thing: Thing) -> bool:
    """By a square grasp, as things stand."""
    return not thing.fixed and any(has_room(world, thing, grasp) for grasp in grasps(world, thing.solid))


def _in_sight_first(world: World, options: list[Grasp]) -> list[Grasp]:
    """Of grasps equally deep, those that keep the fingers out of unknown space, where they would creep."""
    return sorted(options, key=lambda it: (round(it.pose.position[2], 3), unknown_depth(world, it) > GRAZE))


def has_room(world: World, thing: Thing, grasp: Grasp) -> bool:
    if grasp.tilted and Hand(world.robot, grasp).bottoms.min() < world.table_height:
        return False
    return not (
        crowding(world, grasp, thing.id) or enters_keep_out(world, grasp) or obstacles_met(world, grasp)
    )


def free_grasps(world: World, thing: Thing) -> Iterator[Grasp]:
    """The grasps that the hand has room for, and that the arm can reach."""
    return (grasp for grasp in possible_grasps(world, thing) if _is_free(world, thing, grasp))


def possible_tipping_grasps(world: World, thing: Thing, end: Solid) -> Iterator[tuple[Tip, Grasp]]:
    """The turns that leave the thing on a side like that of ``end``, with their grasps, best first."""
    ways = [
        (rank, tip, grasp)
        for tip in world.memo(("tips", thing.id), lambda: tips(thing.solid))
        if abs(tip.solid.height - end.height) < _SAME_HEIGHT and posture(tip.solid) is posture(end)
        for rank, grasp in enumerate(world.memo(tip, partial(_grasps_for, world, thing, tip)))
    ]
    ways.sort(key=lambda way: (way[0], stretch(world.robot, way[2].pose)))
    return ((tip, grasp) for _, tip, grasp in ways)


def free_tipping_grasps(world: World, thing: Thing, end: Solid) -> Iterator[tuple[Tip, Grasp]]:
    return (way for way in possible_tipping_grasps(world, thing, end) if _is_free(world, thing, way[1]))


def _grasps_for(world: World, thing: Thing, tip: Tip) -> list[Grasp]:
    if not world.robot.fingers:
        return []
    if thing is not world.held and world.grasp_sampler is None:
        return tipping_grasps(world.robot, thing.solid, tip)
    turn = tip.solid.pose.rotation @ thing.solid.pose.rotation.T
    return [
        grasp
        for grasp in possible_grasps(world, thing)
        if abs(grasp.pose.rotation[:, 1] @ tip.axis) > 0.99 and (turn @ grasp.pose.rotation)[2, 2] < 0.02
    ]


def _is_free(world: World, thing: Thing, grasp: Grasp) -> bool:
    def work_out() -> bool:
        ways = (grasp.pose, grasp.exchanged.pose)
        return has_room(world, thing, grasp) and (not grasp.tilted or any(reaches(world, w) for w in ways))

    return thing is world.held or world.memo(grasp, work_out)


def _width_held(solid: Solid, tool: Pose, widest: float) -> float:
    """The width of what is between the pads; where the fit has nothing there, the most that it can be."""
    closing = tool.rotation[:, 1]
    if not solid.shape.pieces:
        return min(float(np.ptp(solid.vertices @ closing)), widest)
    gaps = [raycast(solid, tool.position - way * widest / 2, way[None])[0] for way in (closing, -closing)]
    return float(widest - sum(gaps)) if sum(gaps) < widest else widest - RELEASE_OPENING
