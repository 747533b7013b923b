"""Tests of where an object is, against another."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.asking.knowledge import Knowledge, Verdict
from robostream_bt.asking.measures import TIE, gap, offset
from robostream_bt.goals import holds, lexicon
from robostream_bt.goals.naming import stands_on
from robostream_bt.goals.relations import NEAR
from robostream_bt.goals.sides import SIDES
from robostream_bt.goals.sides import on_side as in_sector
from robostream_bt.memory import TABLE, Relation, Thing, World, containers, whereabouts
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.runs.explanation.words import listing

#: Centres less than this (m) to one side of each other are in line, as those of a tower are.
IN_LINE = 0.01
_AXES = (("left_of", "right_of"), ("in_front_of", "behind"))


def where(known: Knowledge, thing: Thing) -> str:
    """Such as "the red cube is on the table, under the brown cup"."""
    text = whereabouts(known.world, thing)
    for id in (*thing.supports, thing.cover or ""):
        if id in known.world.things:
            text = text.replace(f" {known.world.name(id)}", f" {known.the(known.world[id])}", 1)
    return f"{known.the(thing)} is {text}"


def sides(world: World, thing: Thing, other: Thing) -> list[tuple[str, float]]:
    """The sides of the other that it is on, and by how much, the greatest first."""
    found = [(side, offset(world, side, thing.solid, other.solid)) for axis in _AXES for side in axis]
    rise = float(thing.solid.center[2] - other.solid.center[2])
    if thing.solid.bottom > other.solid.top - TOUCHING or other.solid.bottom > thing.solid.top - TOUCHING:
        found.append(("above" if rise > 0 else "below", abs(rise)))
    return sorted((pair for pair in found if pair[1] > IN_LINE), key=lambda pair: -pair[1])


def relative(known: Knowledge, thing: Thing, other: Thing) -> str:
    """Such as "the red cube is 12.0 cm left of and 3.0 cm behind the cup"."""
    parts = [
        f"{known.length(far)} {side.replace('_', ' ')}" for side, far in sides(known.world, thing, other)
    ]
    return f"{known.the(thing)} is {listing(parts or ['at the same place as'])} {known.the(other)}"


def on_side(side: str, known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    """Anywhere on that side, unlike a goal, which also asks it to be roughly level with the other."""
    world, fact = known.world, relative(known, thing, other)
    far = offset(world, side, thing.solid, other.solid)
    if known.has(other) and SIDES[side][0] and abs(far) > IN_LINE:
        pictured = SIDES[side][0] * (lexicon.across(world, thing) - lexicon.across(world, other))
        if pictured * far < 0:
            return Verdict(None, f"{fact}, but perspective puts it on the other side in the picture")
    return Verdict(far > IN_LINE, fact)


def next_on_side(side: str, known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    """Squarely on that side, with nothing nearer there."""
    world = known.world
    there = [each for each in world.placed if is_squarely(world, side, each, other)]
    first = min((offset(world, side, each.solid, other.solid) for each in there), default=0.0)
    is_next = (
        is_squarely(world, side, thing, other)
        and offset(world, side, thing.solid, other.solid) < first + IN_LINE
    )
    return Verdict(is_next, relative(known, thing, other))


def is_squarely(world: World, side: str, thing: Thing, other: Thing) -> bool:
    """On that side as a goal means it."""
    return bool(in_sector(world.camera, side, thing.solid.center, other.solid.center))


def on(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    if not thing.supports:
        return Verdict(None, where(known, thing))
    return Verdict(holds(known.world, Relation("on", (thing.id, other.id))), where(known, thing))


def inside(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    world = known.world
    box = containers.drawer_of(world, other) or other
    held = {each.id for each in containers.contents(world, box)}
    return Verdict(thing.id in held or thing.cover == other.id, where(known, thing))


def under(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    """Covered by it, or anywhere below it in its stack."""
    lid = any(containers.lid_on(known.world, each) is other for each in _beneath(known.world, thing))
    if thing.cover == other.id or lid:
        return Verdict(True, where(known, thing))
    beneath = any(each is thing for each in _beneath(known.world, other))
    return Verdict(beneath, where(known, other if beneath else thing))


def above(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    """Higher, and over some of it."""
    over = thing.solid.footprint.intersects(other.solid.footprint.buffer(-TIE))
    higher = thing.solid.bottom > other.solid.top - TOUCHING
    if other.id == TABLE:
        return Verdict(True, where(known, thing))
    if higher and not over:
        return Verdict(None, f"{relative(known, thing, other)}: higher, but not over it")
    return Verdict(higher, relative(known, thing, other))


def hidden_by(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    return Verdict(other.id in (thing.cover, thing.hidden_by), where(known, thing))


def near(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    apart = gap(thing.solid, other.solid)
    return Verdict(
        apart <= NEAR, f"{_apart(known, thing, other)}, and near means {known.length(NEAR)} or less"
    )


def touches(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    if other.id in thing.supports or thing.id in other.supports:
        return Verdict(True, where(known, thing if other.id in thing.supports else other))
    if gap(thing.solid, other.solid) > TIE:
        return Verdict(False, _apart(known, thing, other))
    return Verdict(None, f"a gap between {known.the(thing, other)} would be too small to see")


def between(known: Knowledge, thing: Thing, first: Thing, second: Thing) -> Verdict:
    """Along the line from one to the other, and within a quarter of its length of it."""
    start, line = first.solid.center, second.solid.center - first.solid.center
    length = max(float(np.linalg.norm(line)), TIE)
    along = float((thing.solid.center - start) @ line) / length
    aside = float(np.linalg.norm(thing.solid.center - start - along * line / length))
    ends = known.the(first, second)
    if not IN_LINE < along < length - IN_LINE:
        return Verdict(False, f"{known.the(thing)} is beyond one end of the line between {ends}")
    return Verdict(
        aside < length / 4, f"{known.the(thing)} is {known.length(aside)} from the line between {ends}"
    )


def is_stacked(known: Knowledge, thing: Thing) -> bool:
    """Whether it is part of a tower."""
    return any(stands_on(known.world, each) for each in (thing, *known.world.resting_on(thing.id)))


def _apart(known: Knowledge, thing: Thing, other: Thing) -> str:
    return f"the gap between {known.the(thing, other)} is {known.length(gap(thing.solid, other.solid))}"


def _beneath(world: World, thing: Thing) -> Iterator[Thing]:
    for id in thing.supports:
        if id in world.things and world[id].solid.bottom < thing.solid.bottom:
            yield world[id]
            yield from _beneath(world, world[id])
