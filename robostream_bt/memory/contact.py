"""Support, containment and cover, read from the geometry of level solids."""

from __future__ import annotations

from collections.abc import Mapping

import shapely

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.geometry.cavities import cavities, cavity_at, foot_of
from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.seats import plate_of, seat_under

TABLE = "table"
#: The gap or overlap (m) between two fitted faces that still counts as touching.
TOUCHING = 0.007
_LEAST_CONTACT = 0.08  # share of the smaller outline that must overlap for one to bear the other
_LEAST_OVERHANG = 1.5e-4  # m²
_LEVEL = 0.003  # m
_MUCH = 0.35  # share of the smaller one


def is_over(upper: Solid, lower: Solid) -> bool:
    """Whether the first one's centre lies within the second one's outline."""
    return bool(shapely.contains_xy(lower.footprint, *upper.center[:2]))


def contains(vessel: Solid, solid: Solid) -> bool:
    """Whether the solid stands in one of the vessel's cavities."""
    if solid.shape.kind is Kind.MARKER or (cavity := cavity_at(vessel, *solid.center[:2])) is None:
        return False
    if vessel.shape.seats:
        deep = solid.bottom < min(cavity.floor + TOUCHING, (cavity.floor + cavity.rim) / 2)
        return deep and solid.bottom > cavity.floor - TOUCHING and seat_under(vessel, solid) is not None
    if solid.radius >= vessel.radius and foot_of(solid, cavity.rim - cavity.floor).radius >= vessel.radius:
        return False
    if vessel.shape.kind is Kind.TRAY:
        return abs(solid.bottom - cavity.floor) < TOUCHING
    # A free form's floor is seldom flat, so a thing may come to rest anywhere below its rim.
    low = solid.bottom < (cavity.floor + cavity.rim) / 2 + TOUCHING or solid.center[2] < cavity.rim
    return bool(low and solid.bottom > cavity.floor - TOUCHING)


def encloses(cup: Solid, solid: Solid) -> bool:
    """Whether the solid is inside the cup, whose rim is down around it."""
    return (
        cup.shape.kind is Kind.CUP
        and cup.bottom < solid.bottom + TOUCHING
        and cup.bottom - TOUCHING / 2 < solid.center[2] < cup.top - WALL
        and solid.radius < cup.radius
        and is_over(solid, cup)
    )


def overlap(first: Solid, second: Solid) -> bool:
    """Whether they take up much of the same room, and neither could be in the other.

    Two vessels with one floor or one rim are two fits of one, such as to its inside and to its outside.
    """
    level = min(abs(first.top - second.top), abs(first.bottom - second.bottom)) < _LEVEL
    if (cavities(first) or cavities(second)) and not (level and cavities(first) and cavities(second)):
        return False
    shared = first.footprint.intersection(second.footprint).area
    height = min(first.top, second.top) - max(first.bottom, second.bottom)
    wide = shared > _MUCH * min(first.footprint.area, second.footprint.area)
    return bool(wide and height > _MUCH * min(first.height, second.height))


def is_built_in(solid: Solid) -> bool:
    """Whether it is a housing, or the tray or the door of one. They stand on the table as one fixture."""
    return form_of(solid.shape) in (BodyForm.HOUSING, BodyForm.FRONTED_TRAY, BodyForm.HANDLED_BOARD)


def supports(solid: Solid, others: Mapping[str, Solid], table_height: float) -> tuple[str, ...]:
    """The names of what the solid rests on or in; none if nothing known is under it."""
    if is_built_in(solid):
        return (TABLE,)
    bearing = [name for name, other in others.items() if contains(other, solid)]
    # Two sights of one vessel may each seem to hold the other. Only the wider one does.
    bearing = [
        name for name in bearing if others[name].radius > solid.radius or not contains(solid, others[name])
    ]
    bearing = bearing or [name for name, other in others.items() if _bears(other, solid)]
    # A drawer's front may be as high as its cabinet, but what stands on the cabinet does not slide with it.
    fronts = (BodyForm.FRONTED_TRAY, BodyForm.HANDLED_BOARD)
    bearing = [name for name in bearing if form_of(others[name].shape) not in fronts] or bearing
    bearing = bearing or [name for name, other in others.items() if _lies_across(solid, other)]
    blocks = [name for name in bearing if others[name].shape.kind is not Kind.MARKER]
    if bearing:
        return tuple(blocks or bearing[:1])
    return (TABLE,) if abs(solid.bottom - table_height) < TOUCHING else ()


def propping(solid: Solid, others: Mapping[str, Solid]) -> str | None:
    """What is nearest below a solid that rests on nothing known. Whatever holds it up rests on that."""
    below = [name for name, other in others.items() if other.top < solid.center[2] and is_over(solid, other)]
    return max(below, key=lambda name: others[name].top, default=None)


def _lies_across(lump: Solid, other: Solid) -> bool:
    """A lump's underside is unknown, so it may well lean on whatever it reaches over, or into."""
    if not lump.shape.is_rough or other.shape.is_rough or other.bottom > lump.bottom + TOUCHING:
        return False
    level = min((cavity.floor for cavity in cavities(other)), default=other.top)
    higher = shapely.union_all([part.footprint for part in lump.parts if part.top > level + TOUCHING])
    return bool(higher.intersection(other.footprint.buffer(-TOUCHING / 2)).area > _LEAST_OVERHANG)


def _bears(lower: Solid, upper: Solid) -> bool:
    lower = plate_of(lower) if lower.shape.seats else lower
    if abs(upper.bottom - lower.top) >= TOUCHING or upper.shape.kind is Kind.MARKER or encloses(upper, lower):
        return False
    if lower.height < TOUCHING:  # What is beside so thin a thing is as near to its top as what is on it.
        return is_over(upper, lower)
    shared = lower.footprint.intersection(upper.footprint).area
    least = _LEAST_CONTACT * min(lower.footprint.area, upper.footprint.area)
    return bool(lower.center[2] < upper.center[2] and shared > least)
