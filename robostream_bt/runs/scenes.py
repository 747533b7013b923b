"""A world as a journal's ``scene`` record holds it, and back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.symmetry import is_upright, posture
from robostream_bt.goals.rows import condition
from robostream_bt.memory import Presence, Relation, Thing, World, whereabouts
from robostream_bt.memory.containers import opens_on_joint
from robostream_bt.memory.joints import with_joints
from robostream_bt.perception import Names
from robostream_bt.robot import Cell
from robostream_bt.runs.journal import Record

_FLAGS = ("partial", "propped", "ambiguous", "renamed")  # a Thing's fields that are recorded only where true


def recorded_things(world: World, in_view: Mapping[str, int]) -> list[Record]:
    """``in_view`` has the token index of each object that the frame shows."""
    return [
        {
            "id": id,
            "name": world.name(id),
            "color": thing.color,
            "rgb": thing.rgb,
            "presence": thing.presence,
            "where": whereabouts(world, thing),
            "state": _state(world, thing),
            "supports": thing.supports,
            "cover": thing.cover,
            "hidden_by": thing.hidden_by,
            "unsure": bool(thing.unsure),
            "askew": bool(thing.askew),
            "fixed": thing.fixed,
            "label": in_view.get(id, -1) + 1,
        }
        | thing.solid.to_json()
        | {flag: True for flag in _FLAGS if getattr(thing, flag)}
        | ({"noun": thing.label, "framed": thing.solid.shape.framed} if thing.label else {})
        | ({"names": thing.names.fitting} if thing.names else {})
        for id, thing in world.things.items()
    ]


def _state(world: World, thing: Thing) -> list[str]:
    """What is worth saying of it besides its place, such as "lying", "pointing left" or "pressed"."""
    row, shape = condition(world, thing), thing.solid.shape
    has_a_top = shape.kind not in (Kind.BOX, Kind.MARKER)
    tilted = thing.certain and posture(thing.solid) is None and not is_upright(thing.solid)
    words = [
        "tilted" if tilted else has_a_top and row.get("posture", "").replace("_", " "),
        row.get("points") and f"pointing {' and '.join(row['points'])}",
        not opens_on_joint(thing) and row.get("is"),
        row.get("lifted clear") and "lifted clear",
        Relation("pressed", (thing.id,)) in world.completed_actions and "pressed",
        Relation("pushed", (thing.id,)) in world.completed_actions and "pushed",
    ]
    return [word for word in words if word and word != "upright"]


def recorded_world(scene: Record, cell: Cell, latest: Mapping[str, Record]) -> World:
    """Enough for names and relations, which need neither the robot nor the lens.

    Each object is named as in its record in ``latest``, which goes by id.
    """
    things = {each["id"]: _named(_thing(each), latest[each["id"]]) for each in scene["things"]}
    things = with_joints(things, cell, moved={id for id, thing in things.items() if not thing.fixed})
    unused: Any = None
    return World(things, unused, cell, Pose.from_list(scene["camera"]), unused, cell.table_height)


def _named(thing: Thing, record: Record) -> Thing:
    return replace(thing, name=record["name"].removesuffix(f" {thing.id}"), renamed="renamed" in record)


def _thing(record: Record) -> Thing:
    called = tuple(record.get("names", ()))
    return Thing(
        record["id"],
        record["name"],
        record["color"],
        record["rgb"],
        Solid.from_json(record),
        tuple(record["supports"]),
        record["cover"],
        Presence(record["presence"]),
        record["hidden_by"],
        record["fixed"],
        record["askew"],
        record["unsure"],
        Names(called, called, 0) if "names" in record else None,
        **{flag: record[flag] for flag in _FLAGS if flag in record},
    )
