"""Preconditions that skills share which act on the object that they name first."""

from __future__ import annotations

from collections.abc import Callable

from robostream_bt.memory import Thing, World
from robostream_bt.planning import Directive, Precondition, Refusal
from robostream_skills.grasping import pick_checks


def on_object(
    name: str, test: Callable[[World, Thing], Refusal | None], costly: bool = False
) -> Precondition:
    return Precondition(name, lambda world, directive: test(world, world[directive.values[0]]), costly)


def _hand_empty(world: World, directive: Directive) -> Refusal | None:
    if world.held is None:
        return None
    return pick_checks.set_aside(world, [world.held], f"the gripper holds {world.name(world.held.id)}")


def _in_bounds(world: World, thing: Thing) -> Refusal | None:
    problem = pick_checks.out_of_bounds(world, thing.solid) if thing.placed else None
    return Refusal(f"{world.name(thing.id)} is {problem}", (thing.id,)) if problem else None


MOVABLE = on_object("movable", pick_checks.movable)
CLEAR = on_object("clear", pick_checks.clear)
REACHABLE = on_object("reachable", _in_bounds, costly=True)
HAND_EMPTY = Precondition("hand free", _hand_empty)
