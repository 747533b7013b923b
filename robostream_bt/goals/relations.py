"""The relations that a goal can ask for, and whether they hold."""

from __future__ import annotations

import math
from functools import partial

from robostream_bt.geometry import Kind
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import long_heading, period, same_place
from robostream_bt.goals import between, handling, opening, orientation
from robostream_bt.goals.lexicon import is_tray
from robostream_bt.goals.meaning import Meaning, onto_its_subject
from robostream_bt.goals.sides import SIDES, on_side
from robostream_bt.memory import START, TABLE, Relation, World
from robostream_bt.memory.contact import contains

#: The relations that say what their first object rests on.
PLACING = ("on", "in", "bridges")
#: How near (m, rad) a remembered, pictured or named place must be met. It is tighter than the 10 mm and 10°
#: that users are promised, by the error of the measurement.
PLACE_DISTANCE = 0.0065
PLACE_ANGLE = math.radians(7)
#: The widest gap (m) between two outlines that is still ``near``.
NEAR = 0.05


def _on(world: World, upper: str, lower: str) -> bool:
    if (place := world.cell.place(lower)) is None:
        return lower in world[upper].supports
    solid = world[upper].solid
    turn = 0.0
    if place.yaw is not None and period(solid):
        turn = wrap(long_heading(solid) - math.radians(place.yaw), period(solid))
    grounded = solid.bottom < world.table_height + 0.01
    there = math.dist((solid.center - world.offset)[:2], place.at) <= PLACE_DISTANCE
    return grounded and there and abs(turn) <= PLACE_ANGLE


def _restored(world: World, id: str, snapshot: str) -> bool:
    was, now = world.snapshots[snapshot].get(id), world[id]
    if was is None or not same_place(now.solid, was.solid, PLACE_DISTANCE, PLACE_ANGLE):
        return False
    return not was.supports or _footing(world, now.supports) == _footing(world, was.supports)


def _footing(world: World, supports: tuple[str, ...]) -> set[str]:
    """A marker is so thin that at its edge there is no telling it from the table."""
    return {TABLE if id != TABLE and world[id].solid.shape.kind is Kind.MARKER else id for id in supports}


def _beside(side: str, world: World, first: str, second: str) -> bool:
    return bool(on_side(world.camera, side, world[first].solid.center, world[second].solid.center))


def _surface(world: World, text: str) -> str | None:
    return text if text == TABLE or world.cell.place(text) else None


RELATIONS: dict[str, Meaning] = {
    "on": Meaning("on(A, B)", "A rests directly on B, the table or a named place", _on, word=_surface),
    "in": Meaning(
        "in(A, B)",
        "A stands in the tray B",
        lambda w, a, b: contains(w[b].solid, w[a].solid),
        roles={1: is_tray},
    ),
    "covers": Meaning(
        "covers(A, B)",
        "the cup A is down over B",
        lambda w, a, b: w[b].cover == a,
        excludes=lambda w, own, other: other.name == "covers" and other.arguments[1] == own.arguments[1],
    ),
    "bridges": Meaning(
        "bridges(A, B, C)", "A rests on both B and C", lambda w, a, b, c: {b, c} <= set(w[a].supports)
    ),
    "near": Meaning(
        "near(A, B)",
        f"A is within {NEAR * 100:.0f} cm of B",
        lambda w, a, b: w[a].solid.footprint.distance(w[b].solid.footprint) <= NEAR,
    ),
    **{
        side: Meaning(
            f"{side}(A, B)", f"A is {side.replace('_', ' ')} B in the picture", partial(_beside, side)
        )
        for side in SIDES
    },
    "restored": Meaning(
        "restored(A, SNAPSHOT)",
        "A has the pose and support that the snapshot gives it",
        _restored,
        word=lambda w, text: text,
    ),
    "uncovered": Meaning(
        "uncovered(A)",
        "no cup is over A",
        lambda w, a: w[a].cover is None,
        excludes=onto_its_subject("covers"),
    ),
    "clear": Meaning(
        "clear(A)",
        "nothing is on, in or over A",
        lambda w, a: not w.resting_on(a) and not w[a].cover,
        excludes=onto_its_subject(*PLACING, "covers"),
    ),
    **between.MEANINGS,
    **orientation.MEANINGS,
    **handling.MEANINGS,
    **opening.MEANINGS,
}


def holds(world: World, relation: Relation) -> bool:
    """Whether the relation is true. Nothing is true of an object whose pose is not certain."""
    meaning = RELATIONS[relation.name]
    things = [world[id] for id in relation.arguments if id in world.things]
    known = all(thing.certain or (meaning.in_hand and thing is world.held) for thing in things)
    return known and bool(meaning.test(world, *relation.arguments))


def references(world: World, relation: Relation) -> tuple[str, ...]:
    """The objects that must be in their place before this relation is brought about."""
    names = relation.arguments[1:]
    if relation.name == "restored":
        was = world.snapshots[names[0]].get(relation.arguments[0])
        names = was.supports if was else ()
    names += opening.before_shutting(world, relation)
    return tuple(name for name in names if name in world.things)


def write(world: World, relation: Relation) -> str:
    """The relation as a goal would say it."""
    arguments = relation.arguments[:1] if relation.arguments[1:] == (START,) else relation.arguments
    return f"{relation.name}({', '.join(map(world.name, arguments))})"
