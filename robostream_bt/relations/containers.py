"""The predicates of drawers and of vessels with lids."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from robostream_bt.geometry import Kind
from robostream_bt.geometry.joints import OPEN_SHARE
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.memory.containers import (
    can_open,
    contents,
    is_closed,
    is_lid,
    is_open,
    is_vessel,
    opening_part,
    slide_of,
    state_of,
)
from robostream_bt.memory.track import MOVE_DISTANCE
from robostream_bt.memory.world import START
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.predicate import Parameter, Predicate, descriptive

_MISJUDGED = 0.015  # m, where a cabinet's top and the dark inside of its drawer look alike


def before_shutting(world: World, relation: Relation) -> tuple[str, ...]:
    """If the relation shuts something: the objects that the stage wants in it, or that are in it now."""
    if (container := _shuts(world, relation)) is None:
        return ()
    inside = {container, *(thing.id for thing in contents(world, world[container]))}
    concerned = [other for other in world.intent if not inside.isdisjoint(other.arguments)]
    return tuple(other.arguments[0] for other in concerned if _shuts(world, other) is None)


def _shuts(world: World, relation: Relation) -> str | None:
    """The id of the drawer or vessel that is closed where the relation holds."""
    first, last = world.things.get(relation.arguments[0]), world.things.get(relation.arguments[-1])
    lidded = relation.name == "on" and first and last and is_lid(first) and is_vessel(last)
    if last is None or not (lidded or relation.name == "closed"):
        return None
    return (opening_part(world, last) or last).id


def _shuts_it(world: World, opened: Relation, other: Relation) -> bool:
    return _shuts(world, other) == _shuts(world, replace(opened, name="closed"))


def _open(world: World, thing: Thing) -> bool:
    """A drawer's travel is a guess, so one that was found only just open is pulled to make sure."""
    part = opening_part(world, thing) or thing
    joint, was = slide_of(part), world.snapshots.get(START, {}).get(part.id)
    if joint and was and math.dist(was.solid.center, part.solid.center) < MOVE_DISTANCE:
        return part.certain and joint.position(part.solid) - _MISJUDGED >= OPEN_SHARE * joint.travel
    return is_open(world, thing)


def _said_closed(closed: bool, known: Knowledge, thing: Thing) -> Finding:
    """A drawer that is part open is open to a person, though not yet to a goal."""
    world = known.world
    box = opening_part(world, thing) or thing
    if not can_open(box):
        return Finding(None, f"{known.the(thing)} is not seen to be a drawer or a vessel")
    state, joint = state_of(world, box), slide_of(box)
    out = f", {known.length(joint.position(box.solid))} out" if joint and state != "closed" else ""
    return Finding((state == "closed") == closed, f"{known.the(box)} is {state}{out}")


def _empty(known: Knowledge, thing: Thing) -> Finding:
    box = opening_part(known.world, thing) or thing
    if inside := contents(known.world, box) + known.world.under(box.id):
        return Finding(False, f"{known.the(box)} holds {known.the(*inside)}")
    if secret := known.secret(box, hollow=box.solid.shape.kind in (Kind.BOX, Kind.CYLINDER)):
        return Finding(None, secret)
    return Finding(True, f"nothing is in {known.the(box)}")


PREDICATES = (
    Predicate(
        "open(A)",
        "the drawer A is pulled out, or the vessel A has no lid on",
        _open,
        wording=("open", "pulled out"),
        excludes=(_shuts_it,),
        parameters={"A": Parameter(role=can_open)},
        everyday=partial(_said_closed, False),
    ),
    Predicate(
        "closed(A)",
        "the drawer A is shut, or the vessel A has its lid on",
        is_closed,
        wording=("closed", "shut"),
        parameters={"A": Parameter(role=can_open)},
        everyday=partial(_said_closed, True),
        waits_for=before_shutting,
    ),
    descriptive("empty(A)", "nothing is in or under A; unknown where that cannot be seen", _empty),
)
