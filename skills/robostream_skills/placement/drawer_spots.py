"""What placing must know of drawers and lids: that they are open, and where in a drawer."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.geometry import WALL, Array, Solid
from robostream_bt.geometry.cabinet import Cabinet
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.symmetry import period, turn_between
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.memory.containers import cabinet_of, contents, lid_on, state_of
from robostream_bt.planning import Directive, Precondition, Refusal
from robostream_skills.placement.spot_scores import GAP, gaps
from robostream_skills.placement.spots import standing

_FROM_CABINET = 0.042  # m: as far in as the palm can follow a thing, where the front hides the least of it
_FINGER = 0.022  # m between a thing and the drawer's side
_GRID = 0.008  # m
_OFFERED = 24


def _is_open(world: World, directive: Directive) -> Refusal | None:
    thing, container = (world.things.get(id) for id in directive.values)
    if thing is None or container is None:
        return None
    cabinet, lid = cabinet_of(world, container), lid_on(world, container)
    roomy = cabinet is None or cabinet.is_right_out or cabinet.out > 2 * _FROM_CABINET + thing.solid.radius
    if roomy and (lid is None or lid is thing):
        return None
    state = state_of(world, container)
    reason = f"{world.name(container.id)} is {'not far enough out' if state == 'open' else state}"
    return Refusal(reason, (container.id,), (Relation("open", (container.id,)),))


#: For a skill whose arguments are an object and where it goes.
OPENED = Precondition("open", _is_open)


def drawer_spots(world: World, thing: Thing, drawer: Thing, cabinet: Cabinet) -> list[Solid]:
    """The thing at places in the part of the drawer that is out, the free ones first."""
    others = [other for other in contents(world, drawer) if other.id != thing.id]
    wanted = {r.arguments[0] for r in world.intent if r.name == "in" and r.arguments[1] == drawer.id}
    more_to_come = bool(wanted - {thing.id, *(other.id for other in others)})
    turn = turn_between(thing.solid, cabinet.tray)
    ranked: list[tuple[tuple[bool, float], Solid, Array]] = []
    for extra in (0.0, math.pi / 2) if period(thing.solid) > math.pi / 2 else (0.0,):
        solid = standing(thing.solid, np.zeros(2), floor_of(drawer.solid), turn + extra)
        along, aside = np.abs((solid.vertices - solid.center) @ cabinet.housing.pose.rotation).max(axis=0)[:2]
        room = cabinet.tray.shape.size[1] / 2 - WALL - aside
        xs = _steps(along + GAP, cabinet.out - WALL - along - GAP, _FROM_CABINET)
        ys = _steps(-room + _FINGER, room - _FINGER, 0.0) or [0.0] * (room > GAP)
        for x, y in ((x, y) for x in xs for y in ys):
            center = cabinet.housing.pose.apply(np.array([cabinet.depth / 2 + x, y, 0]))
            gap = gaps(center[None, :2], solid, [other.solid for other in others]).min(initial=_FINGER)
            cost = 2 * abs(x - _FROM_CABINET) + (room - y if more_to_come else abs(y)) / 4 - 4 * gap
            ranked.append(((gap <= GAP, cost), solid, center))
    best = sorted(ranked, key=lambda entry: entry[0])[:_OFFERED]
    return [standing(solid, center, solid.bottom) for _, solid, center in best]


def _steps(low: float, high: float, through: float) -> list[float]:
    """Evenly from low to high, by way of ``through`` or the nearest to it."""
    if low > high:
        return []
    start = min(max(through, low), high)
    below, above = int((start - low) / _GRID), int((high - start) / _GRID)
    return [start + n * _GRID for n in range(-below, above + 1)]
