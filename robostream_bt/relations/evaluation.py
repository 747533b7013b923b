"""What a predicate's declaration says of one relation in one world."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.geometry import Solid
from robostream_bt.memory import START, Presence, Relation, Thing, World, whereabouts
from robostream_bt.relations.builtin import BUILT_IN
from robostream_bt.relations.finding import Finding, UndecidedError
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.predicate import Predicate, Region


def predicate_of(world: World, name: str) -> Predicate:
    return BUILT_IN.get(name) or world.predicates[name]


def evaluate(world: World, relation: Relation) -> Finding:
    """As a goal means it. Little is known of an object whose pose is not certain."""
    predicate = predicate_of(world, relation.name)
    things = () if predicate.anywhere else filter(None, map(world.things.get, relation.arguments))
    if doubted := next((thing for thing in things if not thing.certain), None):
        leans = doubted.id == relation.arguments[0] and doubted.placed and not doubted.unsure
        if leans and predicate.leaning and predicate.leaning(world, *_values(world, relation)):
            return Finding(True)
        return Finding(None, f"{world.name(doubted.id)} is {whereabouts(world, doubted)}")
    return _as_finding(predicate.test(world, *_values(world, relation)))


def holds(world: World, relation: Relation) -> bool:
    """Whether the relation is known to be true."""
    return bool(evaluate(world, relation))


def judge(known: Knowledge, name: str, *values: Thing | str, strictly: bool = False) -> Finding:
    """As a question or a description means it; or ``strictly``, as a goal does. Landmarks are things too."""
    world, predicate = known.world, predicate_of(known.world, name)
    things = [value for value in values if isinstance(value, Thing)]
    relation = Relation(name, tuple(value.id if isinstance(value, Thing) else value for value in values))
    if relation in known.assumed:
        return Finding(True, f"{write(world, relation)} will hold by then")
    if predicate.structural and things[0].presence is Presence.HELD:
        return Finding(False, known.where(things[0]))
    for thing in () if predicate.anywhere else things:
        if doubt := known.doubt(thing, roughly=predicate.structural):
            return Finding(None, doubt)
        if thing.askew and not predicate.everyday:
            return Finding(None, f"{known.the(thing)} leans on something, and its pose is only roughly known")
    try:
        if predicate.everyday and not strictly:
            return predicate.everyday(known, *values)
        found = _as_finding((predicate.directly or predicate.test)(world, *values))
    except UndecidedError as undecided:
        return Finding(None, undecided.cause)
    outcome = {True: "holds", False: "does not hold", None: "cannot be told"}[found.holds]
    return replace(found, fact=found.fact or f"the relation {write(world, relation)} {outcome}")


def region_of(world: World, relation: Relation, solid: Solid) -> Region:
    """Where its first object may go, standing as ``solid`` does. The predicate must have a region."""
    region, (_, *others) = predicate_of(world, relation.name).region, _values(world, relation)
    assert region is not None
    return region(world, replace(world[relation.arguments[0]], solid=solid), *others)


def references(world: World, relation: Relation) -> tuple[str, ...]:
    """The objects that must be in their place before this relation is brought about."""
    names = (*relation.arguments[1:], *predicate_of(world, relation.name).waits_for(world, relation))
    return tuple(name for name in names if name in world.things)


def write(world: World, relation: Relation) -> str:
    """The relation as a goal would say it."""
    arguments = relation.arguments[:1] if relation.arguments[1:] == (START,) else relation.arguments
    return f"{relation.name}({', '.join(map(world.name, arguments))})"


def _values(world: World, relation: Relation) -> list[Thing | str]:
    return [world.things.get(argument, argument) for argument in relation.arguments]


def _as_finding(result: object) -> Finding:
    truth, fact = (result.holds, result.fact) if isinstance(result, Finding) else (result, "")
    return Finding(None if truth is None else bool(truth), fact)
