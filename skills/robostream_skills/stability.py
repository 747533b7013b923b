"""Whether a structure stands, from its support polygons."""

from __future__ import annotations

import math

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.memory import TABLE, Thing, World

#: How far inside its support polygon (m) each load's centre must be, for the error of fitting and placing.
MARGIN = 0.004


def has_flat_top(solid: Solid) -> bool:
    if solid.shape.kind is Kind.PRISM:
        return bool(abs(solid.pose.rotation[2, 1]) > 0.95)
    return is_upright(solid) or solid.shape.kind is Kind.BOX


def first_to_tip(world: World, id: str) -> Thing | None:
    """The object, from this one downwards, that would tip under its load. All are taken as equally dense."""
    below = [world[id]]
    for thing in below:
        blocks = [
            world[s]
            for s in thing.supports
            if s != TABLE and world[s].solid.shape.kind not in (Kind.MARKER, Kind.TRAY)
        ]
        if not blocks:
            continue
        polygon = shapely.union_all([_contact(thing, block) for block in blocks]).convex_hull
        weight, moment = _load(world, thing)
        center = shapely.Point(moment / weight)
        if not polygon.contains(center) or polygon.boundary.distance(center) < MARGIN:
            return thing
        below += blocks
    return None


def _contact(upper: Thing, lower: Thing) -> shapely.Geometry:
    return upper.solid.footprint.intersection(lower.solid.footprint)


def _load(world: World, thing: Thing) -> tuple[float, Array]:
    """The weight of an object with all that it carries, and that weight's moment about the origin."""
    weight = math.prod(thing.solid.shape.size)
    moment = weight * thing.solid.center[:2]
    for upper in world.resting_on(thing.id):
        extra, its_moment = _load(world, upper)
        if len(upper.supports) > 1 and not (patch := _contact(upper, thing)).is_empty:
            extra /= len(upper.supports)
            its_moment = extra * np.array(patch.centroid.coords[0])
        weight, moment = weight + extra, moment + its_moment
    return weight, moment
