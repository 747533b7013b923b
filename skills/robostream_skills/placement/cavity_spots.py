"""What placing must know of containers: that they are open, and where in a cavity that slides out."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.geometry import WALL, Array, Solid
from robostream_bt.geometry.cavities import basin_of, floor_of
from robostream_bt.geometry.joints import Joint
from robostream_bt.geometry.symmetry import period, turn_between
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.memory.containers import contents, lid_on, mouth_of, sliding_cavity, state_of
from robostream_bt.planning import Directive, Precondition, Refusal
from robostream_skills.placement.spot_scores import GAP, gaps
from robostream_skills.placement.spots import standing

_FROM_MOUTH = 0.042  # m: as far in as the palm can follow a thing, where the front hides the least of it
_FINGER = 0.022  # m between a thing and the cavity's side
_GRID = 0.008  # m
_OFFERED = 24


def _is_open(world: World, directive: Directive) -> Refusal | None:
    thing, container = (world.things.get(id) for id in directive.values)
    if thing is None or container is None:
        return None
    joint, lid = sliding_cavity(container), lid_on(world, container)
    needed = 2 * _FROM_MOUTH + thing.solid.radius
    roomy = joint is None or joint.is_at_limit(container.solid) or joint.position(container.solid) > needed
    if roomy and (lid is None or lid is thing):
        return None
    state = state_of(world, container)
    reason = f"{world.name(container.id)} is {'not far enough out' if state == 'open' else state}"
    return Refusal(reason, (container.id,), (Relation("open", (container.id,)),))


#: For a skill whose arguments are an object and where it goes.
OPENED = Precondition("open", _is_open)


def cavity_spots(world: World, thing: Thing, part: Thing, joint: Joint) -> list[Solid]:
    """The thing at places in the stretch of the cavity that is out, the free ones first."""
    others = [other for other in contents(world, part) if other.id != thing.id]
    wanted = {r.arguments[0] for r in world.intent if r.name == "in" and r.arguments[1] == part.id}
    more_to_come = bool(wanted - {thing.id, *(other.id for other in others)})
    turn = turn_between(thing.solid, basin_of(part.solid))
    mouth, width = mouth_of(joint, part.solid)
    ranked: list[tuple[tuple[bool, float], Solid, Array]] = []
    for extra in (0.0, math.pi / 2) if period(thing.solid) > math.pi / 2 else (0.0,):
        solid = standing(thing.solid, np.zeros(2), floor_of(part.solid), turn + extra)
        along, aside = np.abs((solid.vertices - solid.center) @ mouth.rotation).max(axis=0)[:2]
        room = width / 2 - aside
        xs = _steps(along + GAP, joint.position(part.solid) - WALL - along - GAP, _FROM_MOUTH)
        ys = _steps(-room + _FINGER, room - _FINGER, 0.0) or [0.0] * (room > GAP)
        for x, y in ((x, y) for x in xs for y in ys):
            center = mouth.apply(np.array([x, y, 0]))
            gap = gaps(center[None, :2], solid, [other.solid for other in others]).min(initial=_FINGER)
            cost = 2 * abs(x - _FROM_MOUTH) + (room - y if more_to_come else abs(y)) / 4 - 4 * gap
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
