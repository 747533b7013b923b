"""Planning for a heap, whose lower parts are not known until the upper ones are gone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from robostream_bt.goals import Goal, Stage
from robostream_bt.memory import TABLE, World
from robostream_bt.planning.search import NoPlanError, find_plan
from robostream_bt.planning.skill import Directive, Skills
from robostream_bt.relations import holds


def heaped(world: World, goal: Goal) -> set[str]:
    """The objects of a phrase such as "everything in the bin", if some of them are not clearly seen."""
    found: set[str] = set()
    for quantifier in goal.scope.quantifiers if goal.scope else ():
        things = [world[id] for id in quantifier.members if id in world.things]
        unclear = any(it.partial or it.askew or it.solid.shape.is_rough or not it.supports for it in things)
        if unclear and quantifier.holders and TABLE not in quantifier.holders:
            found.update(thing.id for thing in things)
    return found


def find_plan_or_start(
    world: World,
    stages: Sequence[Stage],
    skills: Skills,
    heap: Collection[str],
    barred: frozenset[Directive] = frozenset(),
    earlier: Sequence[Directive] = (),
) -> list[Directive]:
    """As :func:`find_plan`; but where that finds none, the steps for the highest of the heap that has any."""
    try:
        return find_plan(world, stages, skills, barred, earlier)
    except NoPlanError:
        left = [it for it in stages[0] if it.arguments[0] in heap and not holds(world, it)]
        for relation in sorted(left, key=lambda it: -world[it.arguments[0]].solid.top):
            with suppress(NoPlanError):
                return find_plan(world, [(relation,)], skills, barred)
        raise
