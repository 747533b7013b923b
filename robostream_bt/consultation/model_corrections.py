"""Lets a model correct what perception has made of an object, where that cannot win it a goal."""

from __future__ import annotations

import re

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.goals import Goal
from robostream_bt.goals.naming import find_one
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.models.objections import Objection
from robostream_bt.relations.measures import gap

_NAME = re.compile(r"[^\W\d_][\w -]{0,39}")
_MOST_PARTS = 6
_THINNEST = 0.008  # m, of a part


def correct(context: Context, correction: Objection, goal: Goal) -> str:
    """Change memory as the model says, and give that in words. InputError says why not, in words for it.

    ``goal`` is as much of the goal as is known. What it names, or says to leave alone, keeps its form.
    """
    memory, world = context.memory, context.memory.world
    thing = _placed(world, correction.text)
    name = world.name(thing.id)
    if correction.kind == "rename":
        if (
            not _NAME.fullmatch(word := correction.detail.lower())
            or world.cell.place(word)
            or word == "table"
        ):
            raise InputError("a name is a few words, such as 'tape measure', and not that of a place")
        memory.rename(thing.id, word)
        return f"taking {name} for '{word}', on the model's word"
    if correction.kind == "split":
        _require_free(world, goal, thing)
        memory.split(thing.id, parts := _parts(thing.solid, correction.detail))
        return f"taking {name} for {len(parts)} objects, on the model's word"
    other = _placed(world, correction.detail)
    for each in (thing, other):
        _require_free(world, goal, each)
    if other is thing or gap(thing.solid, other.solid) > TOUCHING:
        raise InputError(f"{name} and {world.name(other.id)} must be two objects that touch")
    memory.join(thing.id, other.id)
    return f"taking {world.name(other.id)} for a part of {name}, on the model's word"


def _placed(world: World, name: str) -> Thing:
    if not (thing := find_one(world, name).things[0]).placed:
        raise InputError(f"{world.name(thing.id)} is {thing.presence}")
    return thing


def _require_free(world: World, goal: Goal, thing: Thing) -> None:
    named = set(goal.arguments)
    if thing.fixed or thing.id in named | goal.untouched:
        why = "is fixed" if thing.fixed else "is named by the goal"
        raise InputError(f"{world.name(thing.id)} {why}, so it stays one object as it is")


def _parts(solid: Solid, count: str) -> list[Solid]:
    """Alike, and along its longest side. A cylinder is parted only along its axis."""
    if not count.isdecimal() or not 2 <= int(count) <= _MOST_PARTS:
        raise InputError(f"an object can be split into 2 to {_MOST_PARTS}")
    shape, size = solid.shape, np.array(solid.shape.size)
    if shape.kind not in (Kind.BOX, Kind.CYLINDER):
        raise InputError("only a box or a cylinder can be split; move the object to see it better")
    axis = 2 if shape.round else int(size.argmax())
    size[axis] /= int(count)
    if size[axis] < _THINNEST:
        raise InputError(f"its parts would be under {_THINNEST * 1000:.0f} mm")
    steps = (np.arange(int(count)) - (int(count) - 1) / 2) * size[axis]
    part = Shape(shape.kind, tuple(size), shape.round)
    return [Solid(part, solid.pose @ Pose(np.eye(3)[axis] * step)) for step in steps]
