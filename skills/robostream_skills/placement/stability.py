"""Whether a structure stands, from its support polygons."""

from __future__ import annotations

import math

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.mass import center_of_mass
from robostream_bt.geometry.symmetry import SAME_SIDE, is_upright
from robostream_bt.memory import TABLE, Thing, World
from robostream_bt.memory.contact import contains

#: How far inside its support polygon (m) each load's centre must be, for the error of fitting and placing.
MARGIN = 0.004
_FLAT_SHARE = 0.5  # of the outline of a body of pieces: an upturned mug has a flat top, and a bottle has none


def has_flat_top(solid: Solid) -> bool:
    if solid.shape.pieces:
        tops = [part for part in solid.parts if part.top > solid.top - SAME_SIDE and _is_level(part)]
        return sum(part.footprint.area for part in tops) > _FLAT_SHARE * solid.footprint.area
    if solid.shape.kind is Kind.PRISM:
        return bool(abs(solid.pose.rotation[2, 1]) > 0.95)
    return is_upright(solid) or solid.shape.kind is Kind.BOX


def _is_level(part: Solid) -> bool:
    rise = np.abs(part.pose.rotation[2])
    return (
        bool((rise.max() if part.shape.kind is Kind.BOX else rise[2]) > 0.95)
        and part.shape.kind is not Kind.PRISM
    )


def first_to_tip(world: World, id: str) -> Thing | None:
    """The object, from this one downwards, that would tip under its load. All are taken as equally dense."""
    below = [world[id]]
    for thing in below:
        blocks = [
            world[s]
            for s in thing.supports
            if s != TABLE
            and world[s].solid.shape.kind not in (Kind.MARKER, Kind.TRAY)
            and not contains(world[s].solid, thing.solid)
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
    moment = weight * center_of_mass(thing.solid)[:2]
    for upper in world.resting_on(thing.id):
        extra, its_moment = _load(world, upper)
        if len(upper.supports) > 1 and not (patch := _contact(upper, thing)).is_empty:
            extra /= len(upper.supports)
            its_moment = extra * np.array(patch.centroid.coords[0])
        weight, moment = weight + extra, moment + its_moment
    return weight, moment
