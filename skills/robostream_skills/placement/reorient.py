"""The skill that stands an object up, lays it down, turns it over, or turns it to a heading."""

from __future__ import annotations

from robostream_bt.geometry import Kind
from robostream_bt.geometry.symmetry import Posture
from robostream_bt.memory import TABLE, Relation, World
from robostream_bt.planning import Argument, Directive, Takes
from robostream_bt.relations import Aspect, predicate_of
from robostream_bt.relations.measures import SIDES
from robostream_skills.placement.carry_skill import Destinations, carrying_skill
from robostream_skills.placement.place import DISTINCT
from robostream_skills.placement.spots import Area
from robostream_skills.placement.stability import first_to_tip

_POSTURES = tuple(posture.value for posture in Posture)


def _asked_for(world: World, directive: Directive) -> list[Relation]:
    id, to = directive.values
    return [Relation(to, (id,)) if to in _POSTURES else Relation("points", (id, to))]


def _where_it_is(world: World, directive: Directive) -> Destinations:
    """Its own place if it stays there, else on what it rests on, else on the table."""
    thing = world[directive["object"]]
    bases = [world[id] for id in thing.supports if id != TABLE]
    trays = [base for base in bases if base.solid.shape.kind is Kind.TRAY]
    within = all(tray.solid.footprint.buffer(-0.005).contains(thing.solid.footprint) for tray in trays)
    stays = within and first_to_tip(world, thing.id) is None
    return [*[thing.solid] * stays, *(Area(base.id) for base in bases[:1]), Area(TABLE)]


def _achieves(world: World, relation: Relation) -> tuple[str, ...] | None:
    if predicate_of(world, relation.name).aspect is not Aspect.ORIENTATION:
        return None
    return relation.arguments if relation.name == "points" else (*relation.arguments, relation.name)


REORIENT = carrying_skill(
    "reorient",
    "Stand an object up, lay it down, turn it over or make it point some way, in its place if there is room.",
    [Argument("object"), Argument("to", Takes.DIRECTION, (*_POSTURES, *SIDES))],
    destinations=_where_it_is,
    expected=_asked_for,
    achieves=_achieves,
    preconditions=[DISTINCT],
)
