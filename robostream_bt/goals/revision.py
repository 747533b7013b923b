"""Reads a goal again, when objects that it may be about come, go or turn out otherwise."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from robostream_bt.errors import InputError
from robostream_bt.geometry import Solid
from robostream_bt.goals.binding import bind
from robostream_bt.goals.goal import Goal
from robostream_bt.goals.instructions import read_sentence
from robostream_bt.goals.name_errors import NotInViewError
from robostream_bt.goals.request import GoalRequest, read_goal
from robostream_bt.goals.scope import Changes, Scope
from robostream_bt.goals.syntax import parse_goal
from robostream_bt.memory import Presence, Thing, World
from robostream_bt.memory.likeness import have_one_color
from robostream_bt.memory.tracker import PLANNED_DISTANCE
from robostream_bt.perception import Observation


def revised(goal: Goal, world: World, taken_away: Collection[str]) -> Goal:
    """The goal over what is there now. InputError if its words can no longer be obeyed.

    The objects that it was about are read as they were, so that "the cubes in the tray" stay those once
    they have been taken out. All others are read as they are now.
    """
    if (scope := goal.scope) is None:
        return goal
    fitting = {id for quantifier in scope.quantifiers for id in quantifier.describes(world)}
    open_ = [thing for thing in world.placed if thing.id not in scope.members | scope.named]
    come = {thing.id: thing for thing in open_ if thing.id not in scope.things}
    altered = {thing.id: thing for thing in open_ if _differs(thing, scope.things.get(thing.id, thing))}
    gone = frozenset(taken_away).intersection(scope.things) - scope.named
    if fitting.isdisjoint(come | altered) and gone == scope.changes.gone:
        return goal
    changes = Changes(scope.changes.come.union(come), gone)
    with suppress(InputError):
        if (reading := _read(goal, scope, world, come | altered, changes)).scope and (
            reading.scope.named == scope.named
        ):
            return reading
    # What has moved would change the meaning of another phrase, so it goes by its old place.
    renamed = {id: thing for id, thing in altered.items() if thing.name != scope.things[id].name}
    try:
        return _read(goal, scope, world, come | renamed, changes)
    except NotInViewError:
        members = [scope.things[id] for id in scope.members]
        if not all(
            it.id in gone and it.plain and not (it.partial or it.solid.shape.is_rough) for it in members
        ):
            raise
    # Someone has taken them all away. All that is left of them is to make sure that there is no other.
    stages = tuple(tuple(it for it in stage if gone.isdisjoint(it.arguments)) for stage in goal.stages)
    return replace(goal, stages=stages, scope=replace(scope, changes=changes))


def with_wholes(goal: Goal, request: GoalRequest, world: World, seen: Observation) -> Goal:
    """Where it named what has turned out to be a part of a larger object, and its words fit that, it is that.

    A load that lies across a thin object makes two of it, and one of the two is lost once the load is gone.
    """
    wholes = {
        part.id: whole.id
        for part in goal.things(world)
        for whole in (world.around(part.solid) if part.presence is Presence.LOST else ())
        if have_one_color(part, whole) and _takes_in(whole.solid, part.solid)
    }
    there = replace(world, things={id: it for id, it in world.things.items() if id not in wholes})
    return _exchanged(goal, wholes, request, there, seen)


def with_namesakes(
    goal: Goal, request: GoalRequest, world: World, seen: Observation, first: Mapping[str, Thing]
) -> Goal:
    """Where an object has another colour than it seemed to have ``first``, its name may be another's."""
    named = {thing.id: thing for thing in goal.things(world)}
    namesakes = {
        id: other.id
        for id, was in first.items()
        if id in named and named[id].color != was.color
        for other in world.placed
        if other.id not in named and other.name == was.name
    }
    return _exchanged(goal, namesakes, request, world, seen)


def _exchanged(
    goal: Goal, ids: Mapping[str, str], request: GoalRequest, world: World, seen: Observation
) -> Goal:
    """With these objects in the place of those, if that is just what its words now come to."""
    if not ids or goal.by_model or request.image:
        return goal
    stages = tuple(
        tuple(replace(it, arguments=tuple(ids.get(id, id) for id in it.arguments)) for it in stage)
        for stage in goal.stages
    )
    with suppress(InputError):
        if (reading := read_goal(request, world, seen)).stages == stages:
            return replace(goal, stages=stages, hollow=reading.hollow)
    return goal


def _takes_in(whole: Solid, part: Solid) -> bool:
    level = whole.bottom < part.center[2] < whole.top
    return level and whole.radius > part.radius and whole.footprint.contains(part.footprint.centroid)


def _differs(now: Thing, was: Thing) -> bool:
    moved = math.dist(now.solid.center, was.solid.center) > PLANNED_DISTANCE
    return moved or (now.name, now.supports) != (was.name, was.supports)


def _read(goal: Goal, scope: Scope, world: World, news: Mapping[str, Thing], changes: Changes) -> Goal:
    snapshots = {name: places for name, places in world.snapshots.items() if name not in goal.snapshots}
    premise = replace(world, things={**scope.things, **news}, snapshots=snapshots)
    if scope.spoken:
        return read_sentence(scope.text, premise, scope.earlier, changes)
    return bind(parse_goal(scope.text, world.predicates), premise, changes)
