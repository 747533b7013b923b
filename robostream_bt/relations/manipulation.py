"""The predicates that say what the hand has done with an object, rather than where the object is."""

from __future__ import annotations

from robostream_bt.memory import TABLE, Presence, Relation, Thing, World
from robostream_bt.memory.containers import is_sprung
from robostream_bt.relations import position, support
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.predicate import Aspect, Parameter, Predicate

ARM = "(the [robot ['s]] (gripper | hand | arm) | the robot)"


def _gives_a_place(world: World, relation: Relation) -> bool:
    predicates = (*support.PREDICATES, *position.PREDICATES, *world.predicates.values())
    return any(each.name == relation.name and each.places for each in predicates)


def _needs_it_down(world: World, held: Relation, other: Relation) -> bool:
    """What is in the hand has no place, and gives none to another."""
    return held.arguments[0] in other.arguments and _gives_a_place(world, other)


def _pushed(world: World, thing: Thing) -> bool:
    """Where the stage gives it a place, this only forbids lifting it, which the checks see to."""
    places = (r for r in world.intent if r.arguments[0] == thing.id and _gives_a_place(world, r))
    placed = any(relation.arguments[1:] != (TABLE,) for relation in places)
    return placed or Relation("pushed", (thing.id,)) in world.completed_actions


def _said_pressed(known: Knowledge, thing: Thing) -> Finding:
    if not known.of_run:
        return Finding(None, "a button springs back, so one frame cannot show whether it has been pressed")
    pressed = thing.id in known.pressed
    return Finding(pressed, f"the run has {'' if pressed else 'not '}pressed {known.the(thing)}")


PREDICATES = (
    Predicate(
        "held(A)",
        "A is in the gripper, lifted clear",
        lambda world, a: world.aloft and world.held is a,
        wording=(f"[being] (held | grasped | gripped) [by {ARM}]", f"(in | inside) {ARM}"),
        excludes=("pushed(A)", _needs_it_down),
        aspect=Aspect.GRIP,
        everyday=lambda known, a: Finding(a.presence is Presence.HELD, known.where(a)),
        anywhere=True,
    ),
    Predicate(
        "pressed(A)",
        "the button A has been pressed since the stage began",
        lambda world, a: Relation("pressed", (a.id,)) in world.completed_actions,
        wording=("pressed", "pushed down"),
        parameters={"A": Parameter(role=is_sprung)},
        aspect=Aspect.ACTION,
        everyday=_said_pressed,
        anywhere=True,
    ),
    Predicate(
        "pushed(A)",
        "A is pushed to its place, or aside if it is given none, and not lifted",
        _pushed,
        wording=(),
        aspect=Aspect.MANNER,
    ),
)
