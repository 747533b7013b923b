"""Drawers and lidded vessels: whether they are open, and what they hold."""

from __future__ import annotations

import math

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.cabinet import CABINET, DRAWER, Cabinet, houses
from robostream_bt.geometry.lids import LID, closes
from robostream_bt.memory.contact import TOUCHING, contains
from robostream_bt.memory.world import Thing, World

#: A drawer is open from this share of its cabinet's depth, and closed within this distance (m).
OPEN_SHARE = 0.52
CLOSED_GAP = 0.003
_HAND_ROOM = 0.038  # m from a cabinet within which a hand cannot come down on a thing


def is_drawer(thing: Thing) -> bool:
    return thing.solid.shape.noun == DRAWER


def is_furniture(thing: Thing) -> bool:
    return thing.solid.shape.noun in (CABINET, DRAWER)


def is_lid(thing: Thing) -> bool:
    return thing.solid.shape.noun == LID


def is_vessel(thing: Thing) -> bool:
    """Whether it is open above, so that a lid could close it."""
    return thing.solid.shape.kind is Kind.TRAY and not is_drawer(thing)


def can_open(thing: Thing) -> bool:
    """Whether ``open`` and ``closed`` can be said of it."""
    return thing.solid.shape.kind is Kind.TRAY


def cabinet_of(world: World, drawer: Thing) -> Cabinet | None:
    """None unless it is a drawer, and its housing is known."""
    housing = housing_of(world, drawer)
    return Cabinet(housing.solid, drawer.solid) if housing else None


def housing_of(world: World, drawer: Thing) -> Thing | None:
    others = world.placed if is_drawer(drawer) else ()
    return next((other for other in others if houses(other.solid, drawer.solid)), None)


def drawer_of(world: World, thing: Thing) -> Thing | None:
    """The drawer of a cabinet. A drawer's is itself."""
    if is_drawer(thing):
        return thing
    others = world.placed if is_furniture(thing) else ()
    return next((other for other in others if houses(thing.solid, other.solid)), None)


def runways(world: World) -> list[Solid]:
    """The space before each cabinet that its drawer, and the hand at its handle, will need."""
    cabinets = filter(None, (cabinet_of(world, thing) for thing in world.placed))
    return [cabinet.ahead(0.0, cabinet.travel + cabinet.nose + _HAND_ROOM) for cabinet in cabinets]


def lid_on(world: World, vessel: Thing) -> Thing | None:
    """A lid that lies over the vessel's opening, however badly."""
    rim = vessel.solid
    lids = filter(is_lid, world.around(rim)) if is_vessel(vessel) else ()
    over = (
        lid
        for lid in lids
        if abs(lid.solid.center[2] - rim.top) < lid.solid.height + TOUCHING
        and lid.solid.top > rim.top
        and math.dist(lid.solid.center[:2], rim.center[:2]) < rim.radius
        and not contains(rim, lid.solid)
    )
    return next(over, None)


def is_open(world: World, thing: Thing) -> bool:
    """A cabinet is as its drawer is."""
    if cabinet := _certain_cabinet(world, thing):
        return cabinet.out >= OPEN_SHARE * cabinet.depth
    return is_vessel(thing) and lid_on(world, thing) is None


def is_closed(world: World, thing: Thing) -> bool:
    """A drawer that is part open, or a vessel with its lid half on, is neither this nor open."""
    if cabinet := _certain_cabinet(world, thing):
        return cabinet.out <= CLOSED_GAP
    lid = lid_on(world, thing)
    return lid is not None and lid.certain and closes(lid.solid, thing.solid)


def state_of(world: World, thing: Thing) -> str:
    return "open" if is_open(world, thing) else "closed" if is_closed(world, thing) else "part open"


def contents(world: World, container: Thing) -> list[Thing]:
    """What stands in it, and all that stands on that."""
    inside = [thing for thing in world.resting_on(container.id) if contains(container.solid, thing.solid)]
    for thing in inside:
        inside += [load for load in world.resting_on(thing.id) if all(load is not it for it in inside)]
    return inside


def shut_in(world: World, thing: Thing) -> Thing | None:
    """What must be opened to reach it: a vessel with its lid on, or a drawer that is not far enough out."""
    return world.memo("shut away", lambda: _shut_away(world)).get(thing.id)


def opened_to_show(before: World | None, world: World, thing: Thing) -> Thing | None:
    """The drawer or vessel that a new object stands in, if that was not open at the look before."""
    if before is None:
        return None
    known = (before[id] for id in thing.supports if id in before.things and can_open(before[id]))
    shut = (world[was.id] for was in known if not is_open(before, was))
    return next((container for container in shut if contains(container.solid, thing.solid)), None)


def _certain_cabinet(world: World, thing: Thing) -> Cabinet | None:
    drawer = drawer_of(world, thing)
    return cabinet_of(world, drawer) if drawer and drawer.certain else None


def _shut_away(world: World) -> dict[str, Thing]:
    shut = {}
    for container in filter(can_open, world.placed):
        cabinet, lid = cabinet_of(world, container), lid_on(world, container)
        for thing in contents(world, container) if cabinet or lid else ():
            if cabinet is None or _is_too_far_in(cabinet, thing):
                shut[thing.id] = container
    return shut


def _is_too_far_in(cabinet: Cabinet, thing: Thing) -> bool:
    cramped = cabinet.beyond(thing.solid.center) < _HAND_ROOM and not cabinet.is_right_out
    return bool(cramped or cabinet.beyond(thing.solid.vertices).min() < 0)
