"""Deciding which of several objects of one shape takes which pictured place."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.symmetry import SAME_SIDE, same_place
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import same_way_up
from robostream_bt.memory import TABLE, Thing, World, contact
from robostream_bt.memory.likeness import have_one_color
from robostream_bt.relations.support import PLACE_ANGLE, PLACE_DISTANCE

_NEVER = 1e6


def share_out(canvas: Canvas) -> dict[str, Solid]:
    """The pictured solid of each object: by albedo where that differs, and else so that the fewest move."""
    world, albedos = canvas.evidence.world, canvas.evidence.albedos

    def misfit(id: str, place: str) -> float:
        if not _same_shape(world[id].solid, world[place].solid):
            return _NEVER
        return float(albedos[id].misfit[canvas.mask(place)].mean())

    solids = _assign(world, canvas.solids, misfit)
    return _assign(world, solids, lambda id, place: _effort(world, solids, id, place))


def _assign(world: World, solids: Mapping[str, Solid], cost: Callable[[str, str], float]) -> dict[str, Solid]:
    places, ids = list(solids), list(world.things)
    rows, columns = linear_sum_assignment([[cost(id, place) for id in ids] for place in places])
    return {ids[column]: solids[places[row]] for row, column in zip(rows, columns, strict=True)}


def _effort(world: World, solids: Mapping[str, Solid], id: str, place: str) -> float:
    """Roughly the moves that bring the object to the place that was found for its twin."""
    thing, wanted = world[id], solids[place]
    if not _are_twins(thing, world[place]):
        return _NEVER
    distance = math.dist(thing.solid.center, wanted.center)
    others = {other: solid for other, solid in solids.items() if other != place}
    supports = contact.supports(wanted, others, world.table_height)
    if same_place(thing.solid, wanted, PLACE_DISTANCE, PLACE_ANGLE):
        return distance
    if supports != (TABLE,) and set(supports) == set(thing.supports):
        return 0.5 + distance
    # What is on top now comes off first, so it should go lowest.
    order = 100 * (thing.solid.bottom - world.table_height) * (wanted.bottom - world.table_height)
    hindrances = thing.fixed + (not same_way_up(thing.solid, wanted)) + (not thing.placed)
    return 3 + distance + min(order, 1) + len(world.resting_on(id)) + 10 * hindrances


def _are_twins(first: Thing, second: Thing) -> bool:
    return have_one_color(first, second) and _same_shape(first.solid, second.solid)


def _same_shape(first: Solid, second: Solid) -> bool:
    one, other = first.shape, second.shape
    sides = [sorted(shape.size) if shape.kind is Kind.BOX else shape.size for shape in (one, other)]
    if one.kind in (Kind.TRAY, Kind.MARKER, Kind.CUP):
        sides = [[*sorted(shape.size[:2]), shape.size[2]] for shape in (one, other)]
    alike = (one.kind, one.round) == (other.kind, other.round)
    return alike and bool(np.ptp(sides, axis=0).max() < SAME_SIDE)
