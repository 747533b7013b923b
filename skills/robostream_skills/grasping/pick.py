"""The skill that picks an object up and keeps hold of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from robostream_bt.memory import Presence, Relation, World
from robostream_bt.planning import Argument, Directive, Move, Program, Skill
from robostream_bt.planning.grasp import Grasp
from robostream_skills.grasping import pick_checks
from robostream_skills.grasping.free_grasps import free_grasps
from robostream_skills.motion.reach import strain
from robostream_skills.placement.phases import pick_up
from robostream_skills.preconditions import CLEAR, MOVABLE, REACHABLE, on_object

_AWAY = (0.0, 0.0, 10.0)  # m: where a lifted object is imagined while its place is worked out afresh


def _grasps(world: World, id: str) -> Iterator[Grasp]:
    for grasp in free_grasps(world, world[id]):
        yield from sorted((grasp, grasp.exchanged), key=lambda way: strain(world.robot, way.pose))


def _effect(world: World, directive: Directive) -> World:
    thing = world[directive["object"]]
    if thing is world.held or (grasp := next(_grasps(world, thing.id), None)) is None:
        return replace(world, aloft=thing is world.held)
    lifted = world.with_placed(thing.id, thing.solid.moved(thing.solid.pose.shifted(_AWAY)))
    held = replace(lifted[thing.id], solid=thing.solid, presence=Presence.HELD)
    grip = thing.solid.pose.inverse() @ grasp.pose
    return replace(lifted, things={**lifted.things, thing.id: held}, grip=grip, aloft=True)


def _programs(world: World, directive: Directive) -> Iterator[Program]:
    """It is held at home, which is high above the table, and leaves the camera a view of where it stood."""
    thing, home = world[directive["object"]], Move("return home")
    if thing is world.held:
        yield (home,)
    else:
        yield from ((*pick_up(world, thing, grasp), home) for grasp in _grasps(world, thing.id))


PICK = Skill(
    "pick",
    "Pick an object up and hold it. To move an object somewhere, use a skill that places it instead.",
    (Argument("object"),),
    preconditions=(
        MOVABLE,
        on_object("hand free", pick_checks.hand_free),
        CLEAR,
        REACHABLE,
        on_object("graspable", pick_checks.graspable, costly=True),
    ),
    effect=_effect,
    programs=_programs,
    expected=lambda world, directive: [Relation("held", directive.values)],
    achieves=lambda world, relation: relation.arguments if relation.name == "held" else None,
)
