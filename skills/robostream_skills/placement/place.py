"""Skills that put an object on, in, beside or across others, or back where it was."""

from __future__ import annotations

import math

import numpy as np
import shapely

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.cavities import cavities, cavity_at, foot_of
from robostream_bt.geometry.mass import center_of_mass
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.seats import seat_under, seated, seats_of
from robostream_bt.geometry.symmetry import is_upright, long_heading, outline, period, turn_between
from robostream_bt.memory import TABLE, Relation, World
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.memory.containers import sliding_cavity
from robostream_bt.planning import Argument, Directive, Precondition, Refusal, Takes
from robostream_bt.relations import holds
from robostream_bt.relations.table_places import place_members, place_of
from robostream_bt.robot.places import Place
from robostream_skills.grasping.sampler import is_a_stretch
from robostream_skills.placement.beam_span import across, spans
from robostream_skills.placement.carry_skill import Destinations, carrying_skill, set_aside
from robostream_skills.placement.cavity_spots import OPENED, cavity_spots
from robostream_skills.placement.piled_spots import flared_mouth
from robostream_skills.placement.seating import FITS_SEAT
from robostream_skills.placement.spot_scores import GAP
from robostream_skills.placement.spots import PLAY, Area, standing
from robostream_skills.placement.stability import has_flat_top

_OBJECT = Argument("object")


def distinct(world: World, directive: Directive) -> Refusal | None:
    ids = [value for value in directive.values if value in world.things]
    if len(set(ids)) < len(ids):
        return Refusal(f"{world.name(max(ids, key=ids.count))} is named twice", tuple(ids))
    if (
        world.held is not None
        and world.held.id in ids
        and world.held.id != directive.skill.moves(world, directive)
    ):
        return set_aside(world, [world.held], f"the gripper holds {world.name(world.held.id)}")
    return None


DISTINCT = Precondition("known", distinct)


def bears_weight(world: World, directive: Directive) -> Refusal | None:
    for base in (world[id] for id in directive.values[1:] if id in world.things):
        name = world.name(base.id)
        if not (has_flat_top(base.solid) or cavities(base.solid)):
            lying = "" if is_upright(base.solid) else "lies on its side, so it "
            return Refusal(f"{name} {lying}has no flat top", (base.id,))
        if base.cover:
            return Refusal(
                f"{name} is under {world.name(base.cover)}",
                (base.cover,),
                (Relation("uncovered", (base.id,)),),
            )
    return None


def _fits_tray(world: World, directive: Directive) -> Refusal | None:
    thing, tray = (world.things.get(id) for id in directive.values)
    if thing is None or tray is None or (directive.skill is PLACE_ON and not _takes_inside(tray.solid)):
        return None
    if tray.solid.shape.seats:
        return None  # as FITS_SEAT tests
    if not (hollows := cavities(tray.solid)):
        return Refusal(f"{world.name(tray.id)} is not open above, so nothing can be put in it", (tray.id,))
    hollow = max(hollows, key=lambda cavity: cavity.opening.area)
    widest = (flared_mouth(tray.solid) or hollow.opening).minimum_rotated_rectangle
    foot = foot_of(thing.solid, hollow.rim - hollow.floor)
    inner = sorted(np.linalg.norm(np.diff(shapely.get_coordinates(widest)[:3], axis=0), axis=1))
    needed = [2 * foot.radius] * 2 if tray.solid.shape.round else sorted(outline(foot))
    if all(side + 2 * PLAY <= room for side, room in zip(needed, inner, strict=True)):
        return None
    needs, has = (f"{long * 1000:.0f} × {short * 1000:.0f} mm" for short, long in (needed, inner))
    sizes = f"{needs} and room to spare, and {world.name(tray.id)} has {has}"
    return Refusal(f"{world.name(thing.id)} needs {sizes}", (thing.id, tray.id))


def _takes_inside(solid: Solid) -> bool:
    """Whether to put a thing on it is to put it in, as with a plate."""
    hollow = cavity_at(solid, *solid.center[:2]) or (cavities(solid) and not has_flat_top(solid))
    return bool(hollow) or solid.shape.kind is Kind.TRAY


def _at_place(world: World, solid: Solid, place: Place) -> Destinations:
    """A place may lie in a tray or a bin."""
    turn = 0.0
    if place.yaw is not None and period(solid):
        turn = wrap(math.radians(place.yaw) - long_heading(solid), period(solid))
    spot = standing(solid, np.array(place.at[:2]) + world.offset[:2], place.height(world.table_height), turn)
    around = (
        thing for thing in world.around(spot) if thing.solid is not solid and spot.bottom < thing.solid.top
    )
    vessel = next((thing for thing in around if cavity_at(thing.solid, *spot.center[:2])), None)
    if place.size is not None and place.yaw is None:
        return [Area(vessel.id if vessel else TABLE, place=place)]
    if vessel and (seat := seat_under(vessel.solid, spot)):
        return [seated(solid, seat)]
    cavity = vessel and cavity_at(vessel.solid, *spot.center[:2])
    return [standing(spot, spot.center, cavity.floor) if cavity else spot]


def _on_or_in(world: World, directive: Directive) -> Destinations:
    solid, surface = world[directive.values[0]].solid, directive.values[1]
    if place := place_of(world, surface, solid):
        return [end for it in place_members(world, surface, place) for end in _at_place(world, solid, it)]
    if surface != TABLE and (seats := seats_of(world[surface].solid)):
        return [seated(solid, seat) for seat in seats if seat.takes(solid)]
    if surface != TABLE and (joint := sliding_cavity(world[surface])):
        return cavity_spots(world, world[directive.values[0]], world[surface], joint) or [Area(surface)]
    if surface == TABLE or _takes_inside(world[surface].solid) or directive.skill is PLACE_IN:
        return [Area(surface)]
    base = world[surface].solid
    centered = standing(solid, base.center, base.top, turn_between(solid, base))
    if base.shape.kind is not Kind.MARKER:  # A mug's weight is not in the middle of its outline.
        centered = standing(centered, 2 * base.center - center_of_mass(centered), base.top)
    if max(outline(base)) < 2 * min(outline(solid)) + GAP:
        return [centered]
    company = {r.arguments[0] for r in world.intent if r.name == "on" and r.arguments[1] == surface}
    aside = len(company) > 1 or is_a_stretch(world, centered.center[:2], centered.top)
    return [Area(surface), centered] if aside else [centered, Area(surface)]


def _achieves_on(world: World, relation: Relation) -> tuple[str, ...] | None:
    if relation.name == "clear" and not world[relation.arguments[0]].cover:
        return next(((load.id, TABLE) for load in world.resting_on(relation.arguments[0])), None)
    return relation.arguments if relation.name == "on" else None


PLACE_ON = carrying_skill(
    "place_on",
    "Put an object on top of another, on a place, or on a free spot of the table.",
    [_OBJECT, Argument("on", Takes.SURFACE)],
    destinations=_on_or_in,
    expected=lambda world, directive: [Relation("on", directive.values)],
    achieves=_achieves_on,
    preconditions=[
        DISTINCT,
        Precondition("stable", bears_weight),
        FITS_SEAT,
        Precondition("fits", _fits_tray),
        OPENED,
    ],
    verb="place",
)

PLACE_IN = carrying_skill(
    "place_in",
    "Put an object in a tray, a bowl, a bin, an open drawer or anything else that is open above.",
    [_OBJECT, Argument("in")],
    destinations=_on_or_in,
    expected=lambda world, directive: [Relation("in", directive.values)],
    achieves=lambda world, relation: relation.arguments if relation.name == "in" else None,
    preconditions=[DISTINCT, FITS_SEAT, Precondition("fits", _fits_tray), OPENED],
    verb="place",
)


def _was_there(world: World, directive: Directive) -> Refusal | None:
    id, snapshot = directive.values
    if (was := world.snapshots[snapshot].get(id)) is None:
        return Refusal(f"'{snapshot}' has no place for {world.name(id)}", (id,))
    for support in (support for support in was.supports if support in world.snapshots[snapshot]):
        if not holds(world, wanted := Relation("restored", (support, snapshot))):
            return Refusal(
                f"{world.name(support)}, which it stood on, is not in its place", (support,), (wanted,)
            )
    return None


def _as_it_was(world: World, directive: Directive) -> Destinations:
    id, snapshot = directive.values
    solid, was = world[id].solid, world.snapshots[snapshot][id]
    # Its supports may stand a little differently now, and it is they that it must meet.
    floors = [
        t.solid.top
        for t in map(world.things.get, was.supports)
        if t and abs(t.solid.top - was.solid.bottom) < TOUCHING
    ]
    bottom = max(floors, default=world.table_height if was.supports == (TABLE,) else was.solid.bottom)
    return [standing(solid, was.solid.center, bottom, turn_between(solid, was.solid))]


PLACE_AT = carrying_skill(
    "place_at",
    "Put an object at the pose that a snapshot gives it. What it stands on there must be in place first.",
    [_OBJECT, Argument("at", Takes.SNAPSHOT)],
    destinations=_as_it_was,
    expected=lambda world, directive: [Relation("restored", directive.values)],
    achieves=lambda world, relation: relation.arguments if relation.name == "restored" else None,
    preconditions=[Precondition("stable", _was_there)],
    verb="place",
)


PLACE_ACROSS = carrying_skill(
    "place_across",
    "Lay a beam across two objects of equal height, turning it as needed.",
    [_OBJECT, Argument("across"), Argument("and")],
    destinations=across,
    expected=lambda world, directive: [Relation("bridges", directive.values)],
    achieves=lambda world, relation: relation.arguments if relation.name == "bridges" else None,
    preconditions=[DISTINCT, Precondition("stable", bears_weight), Precondition("fits", spans)],
    verb="place",
)
