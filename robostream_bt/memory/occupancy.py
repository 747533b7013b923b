"""Occupied space, unknown space and obstacles are remembered until a camera sees through them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.space import VOXEL, OccupiedSpace
from robostream_bt.geometry.unknown_space import UnknownSpace
from robostream_bt.memory.obstacle import Obstacle
from robostream_bt.memory.world import World
from robostream_bt.perception import thresholds
from robostream_bt.perception.free_space import looked_into, readings, seen_through
from robostream_bt.perception.obstacles import is_explained
from robostream_bt.perception.tokens import Observation
from robostream_bt.robot.area import work_area
from robostream_bt.robot.hand import HandSize
from robostream_bt.robot.occlusion import occluded

_ADJOINING = 0.015  # m from an object within which an obstacle may be a part of it
_LATTICE = np.array(list(product((-0.4, 0.0, 0.4), repeat=3)))


def fused(before: OccupiedSpace, seen: Observation) -> OccupiedSpace:
    """What the observation shows, and what it cannot speak against."""
    if not len(centers := before.centers):
        return seen.occupied
    depth, measured = readings(seen.frame, seen.camera_pose, centers)
    tested = (measured > 0) & (measured > depth - VOXEL)
    kept = ~tested & ~is_explained(centers, [token.solid for token in seen.tokens], seen.arm)
    return OccupiedSpace.around(np.vstack([centers[kept], seen.occupied.centers]))


def still_unknown(before: UnknownSpace | None, world: World, seen: Observation) -> UnknownSpace:
    """Without ``before``, nothing was known of the work area, nor of the hand's room around any object."""
    solids = [thing.solid for thing in world.placed]
    if before is None:
        places = np.array([*work_area(world.cell), *(solid.center[:2] for solid in solids)])
        room = HandSize.of(world.robot).palm_reach
        low, high = places.min(axis=0) - room, places.max(axis=0) + room
        before = UnknownSpace.over(low, high, seen.table_height + thresholds.FURNITURE)
    return looked_into(before, seen.frame, seen.camera_pose, seen.table_height, [*solids, *seen.arm])


def still_there(
    obstacles: Iterable[Obstacle], world: World, seen: Observation, changed: Sequence[Solid]
) -> list[Obstacle]:
    """``changed`` are the places at which objects have come or gone."""
    kept = []
    for obstacle in unexplained(obstacles, changed):
        solid = obstacle.solid
        empty = seen_through(seen.frame, seen.camera_pose, solid.pose.apply(_LATTICE * solid.shape.size))
        if obstacle.invisible or empty.mean() < 0.5:
            kept.append(with_causes(obstacle, world))
    return kept


def unexplained(obstacles: Iterable[Obstacle], changed: Sequence[Solid]) -> list[Obstacle]:
    """An object that has come, gone or been found accounts for what adjoins its place."""
    return [it for it in obstacles if not any(_adjoin(it.solid, place) for place in changed)]


def with_causes(obstacle: Obstacle, world: World) -> Obstacle:
    solid = obstacle.solid
    things = [thing for thing in world.placed if thing.solid.shape.kind is not Kind.MARKER]
    if obstacle.invisible:
        causes = [thing for thing in things if _adjoin(solid, thing.solid)]
    else:
        points = solid.pose.apply(_LATTICE * solid.shape.size)
        causes = [it for it in things if occluded(points, world.camera.position, [it.solid]).mean() > 0.5]
    return replace(obstacle, causes={thing.id: thing.solid.center for thing in causes})


def _adjoin(first: Solid, second: Solid) -> bool:
    apart = max(first.bottom - second.top, second.bottom - first.top)
    return bool(max(apart, first.footprint.distance(second.footprint)) < _ADJOINING)
