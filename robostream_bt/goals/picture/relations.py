"""From pictured poses to the relations and places that a goal asks for."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import long_heading, same_place, turn_between
from robostream_bt.goals.goal import Goal
from robostream_bt.goals.picture.figure import same_way_up
from robostream_bt.memory import TABLE, Relation, World, contact

PICTURE = "picture"  # the name of the snapshot
#: An object pictured within this distance (m) and angle (rad) of where it stands has not been moved.
_READING_ERROR = (0.004, math.radians(5))
#: Beyond this distance (m) or angle (rad) from the middle of its support, an object was put there on purpose.
_OFF_CENTER, _ASKEW = 0.008, math.radians(12)

_Supports = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class PictureGoal(Goal):
    """A goal that was read from a picture.

    Attributes:
        pictured: where the picture shows each object. One that is not here was not seen in it.
    """

    pictured: Mapping[str, Solid] = field(default_factory=dict)


def goal_of(world: World, pictured: Mapping[str, Solid], covers: Mapping[str, str]) -> PictureGoal:
    """One stage, listed from the bottom up. ``covers`` gives the cup over each covered object."""
    solids = dict(sorted(pictured.items(), key=lambda item: item[1].bottom))
    supports = {
        id: contact.supports(solid, {o: s for o, s in solids.items() if o != id}, world.table_height)
        for id, solid in solids.items()
    }
    wanted = _as_wanted(world, solids, supports)
    placed = _with_places(world, solids, supports) - set(covers.values())
    relations = []
    for id in solids:
        if not _stays(world, id) and supports[id] != (TABLE,) and id not in covers.values():
            relations.append(_resting(solids, id, supports[id]))
        if id in placed:
            relations.append(Relation("restored", (id, PICTURE)))
    relations += [Relation("covers", (cup, id)) for id, cup in covers.items()]
    places = {
        id: replace(world[id], solid=wanted[id], supports=supports[id]) for id in solids if id in placed
    }
    for id, cup in covers.items():
        if world[id].cover == cup:  # It can be taken along, so the cup's place is its place too.
            solid = world[id].solid
            shift = (wanted[cup].center - world[cup].solid.center) * (1, 1, 0)
            places[id] = replace(world[id], solid=solid.moved(solid.pose.shifted(shift)))
            relations.append(Relation("restored", (id, PICTURE)))
    return PictureGoal((tuple(relations),), frozenset(covers.values()), {PICTURE: places}, solids)


def _stays(world: World, id: str) -> bool:
    return world[id].fixed or world[id].solid.shape.kind in (Kind.TRAY, Kind.MARKER)


def _resting(solids: Mapping[str, Solid], id: str, supports: tuple[str, ...]) -> Relation:
    if len(supports) > 1:
        return Relation("bridges", (id, *_piers(solids, supports)))
    return Relation("in" if contact.contains(solids[supports[0]], solids[id]) else "on", (id, *supports))


def _piers(solids: Mapping[str, Solid], supports: tuple[str, ...]) -> tuple[str, str]:
    """The two that are furthest apart."""
    pairs = [(first, second) for first in supports for second in supports if first < second]
    return max(pairs, key=lambda pair: math.dist(solids[pair[0]].center, solids[pair[1]].center))


def _as_wanted(world: World, solids: Mapping[str, Solid], supports: _Supports) -> dict[str, Solid]:
    """What stays, or is already in its place, is wanted where it is. What it bears goes along with it."""
    wanted: dict[str, Solid] = {}
    shifts = {TABLE: Pose()}
    for id, solid in solids.items():
        shifts[id] = shifts.get(supports[id][0], Pose())
        wanted[id], now = solid.moved(shifts[id] @ solid.pose), world[id].solid
        if _stays(world, id) or (world[id].placed and same_place(now, wanted[id], *_READING_ERROR)):
            turn = turn_between(solid, now)
            shifts[id] = Pose.at(now.center, turn) @ Pose(-solid.center)
            wanted[id] = now
    return wanted


def _with_places(world: World, solids: Mapping[str, Solid], supports: _Supports) -> set[str]:
    """The objects whose very place matters: to the picture, or to another object that rests on them."""
    loose: set[str] = set()  # in a tray, or on what is: these may end up anywhere in it
    for id in solids:
        below = [other for other in supports[id] if other != TABLE]
        if any(other in loose or contact.contains(solids[other], solids[id]) for other in below):
            loose.add(id)
    placed: set[str] = set()
    for id in reversed(list(solids)):
        bears = any(id in supports[upper] for upper in placed)
        turned_over = not same_way_up(world[id].solid, solids[id])
        matters = bears or supports[id] == (TABLE,) or not _is_centered(solids, id, supports[id])
        if not _stays(world, id) and (turned_over or (matters and id not in loose)):
            placed.add(id)
    return placed


def _is_centered(solids: Mapping[str, Solid], id: str, supports: tuple[str, ...]) -> bool:
    """Whether it stands as a plain ``on`` or ``bridges`` would put it."""
    solid = solids[id]
    if len(supports) > 1:
        first, second = (solids[pier].center for pier in _piers(solids, supports))
        x, y, _ = second - first
        middle, turn = (first + second) / 2, wrap(math.atan2(y, x) - long_heading(solid), math.pi)
    else:
        middle, turn = solids[supports[0]].center, turn_between(solid, solids[supports[0]])
    return bool(np.hypot(*(solid.center - middle)[:2]) < _OFF_CENTER and abs(turn) < _ASKEW)
