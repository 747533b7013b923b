"""The neighbours that may fall, roll or come along when an object is taken."""

from __future__ import annotations

import shapely

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING, contains
from robostream_bt.planning.appearances import is_lump
from robostream_skills.grasping.free_grasps import free_grasps

_LEANING = 0.003  # m between two outlines within which the objects may touch
_NUDGED = 0.005  # m by which closing fingers may shift an object, as the calibration errs
_FOOT = 0.002  # m above its lowest point within which an object rests on its support
_THIN = 0.02  # m, the highest thing that may lie unseen under another


def leaning_on(world: World, thing: Thing) -> list[Thing]:
    """A lump's underside is not seen, so it may fall when what it touches is taken away."""
    own = thing.solid
    if own.shape.is_rough or thing.lifted:
        return []
    lumps = (it for it in _beside(world, thing, _LEANING) if is_lump(it) and not cavities(it.solid))
    return [it for it in lumps if abs(it.solid.bottom - own.bottom) < TOUCHING]


def endangered_by(world: World, thing: Thing) -> list[Thing]:
    """What had better go first, and can: it bulges or is perched beside it, or may be on a hidden part."""
    own = thing.solid
    goes_on = thing.partial and not thing.lifted and own.height < _THIN
    touching = [
        other
        for other in ([] if is_lump(thing) else _beside(world, thing, _NUDGED))
        if (goes_on and other.solid.top > own.top + TOUCHING)
        or (_overhangs(other.solid, own) and not _overhangs(own, other.solid))
        or (is_lump(other) and other.solid.bottom > own.bottom + TOUCHING)
    ]
    borne = [it for it in _beside(world, thing, _THIN) if it not in touching and _may_bear(world, thing, it)]
    others = (other for other in (*touching, *borne) if other.id not in world.untouched)
    return [other for other in others if next(free_grasps(world, other), None)]


def _may_bear(world: World, thing: Thing, load: Thing) -> bool:
    """Whether the load is at its level and would fall off the supports that are known, so has one more."""
    own, bases = thing.solid, [world[id].solid.footprint for id in load.supports if id in world.things]
    level = own.bottom + TOUCHING < load.solid.bottom < own.top + TOUCHING
    steady = shapely.union_all(bases).convex_hull.contains(shapely.Point(load.solid.center[:2]))
    return level and bool(bases) and not (steady or thing.lifted)


def _beside(world: World, thing: Thing, gap: float) -> list[Thing]:
    """The loose objects that come so near, and that the gripper has not set down there itself."""
    own = thing.solid
    return [
        other
        for other in (world.around(own, gap) if thing.placed else ())
        if other is not thing and not (other.fixed or other.lifted or other.id in thing.supports)
        if other.solid.shape.kind is not Kind.MARKER and other.solid.top > own.bottom + TOUCHING
        if other.solid.footprint.distance(own.footprint) < gap and not contains(other.solid, own)
    ]


def _overhangs(solid: Solid, other: Solid) -> bool:
    """Whether what is nearest the other reaches out past its footing, so that a touch tips or rolls it."""
    corners = solid.vertices
    footing = shapely.multipoints(corners[corners[:, 2] < solid.bottom + _FOOT, :2]).convex_hull
    gap = min(part.footprint.distance(other.footprint) for part in solid.parts)
    return bool(gap < _NUDGED and footing.distance(other.footprint) > gap + _LEANING)
