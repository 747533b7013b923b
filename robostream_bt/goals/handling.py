"""Relations that say what the hand has done with an object, rather than where the object is."""

from __future__ import annotations

from robostream_bt.goals.meaning import Meaning, of_its_subject, onto_its_subject
from robostream_bt.goals.sides import BESIDE
from robostream_bt.memory import TABLE, Relation, World
from robostream_bt.memory.buttons import BUTTON

#: Relations that give their first object a place.
PLACES = ("on", "in", "bridges", "covers", "restored", *BESIDE)
#: Relations that leave no mark on the scene, and count for their own stage alone.
DEEDS = ("pressed", "pushed")


def _held(world: World, id: str) -> bool:
    return world.aloft and world.held is world[id]


def _not_in_hand(world: World, own: Relation, other: Relation) -> bool:
    """One hand holds one thing, which then has no place, and gives none to another."""
    elsewhere = of_its_subject(*PLACES, "pushed")(world, own, other)
    return elsewhere or onto_its_subject(*PLACES)(world, own, other)


def _pushed(world: World, id: str) -> bool:
    """Where the stage gives it a place, this only forbids lifting it, which the checks see to."""
    places = (r for r in world.intent if r.name in PLACES and r.arguments[0] == id)
    placed = any(relation.arguments[1:] != (TABLE,) for relation in places)
    return placed or Relation("pushed", (id,)) in world.deeds


MEANINGS = {
    "held": Meaning(
        "held(A)", "A is in the gripper, lifted clear", _held, excludes=_not_in_hand, in_hand=True
    ),
    "pressed": Meaning(
        "pressed(A)",
        "the button A has been pressed since the stage began",
        lambda world, id: Relation("pressed", (id,)) in world.deeds,
        roles={0: lambda thing: thing.solid.shape.noun == BUTTON},
    ),
    "pushed": Meaning(
        "pushed(A)", "A is pushed to its place, or aside if it is given none, and not lifted", _pushed
    ),
}
