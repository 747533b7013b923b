"""The world that a journal's ``scene`` record describes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from robostream_bt.geometry import Pose, Solid
from robostream_bt.memory import Presence, Thing, World
from robostream_bt.perception import Names
from robostream_bt.robot import Cell
from robostream_bt.runs.journal import Record


def recorded_world(scene: Record, cell: Cell, names: Mapping[str, str] | None = None) -> World:
    """Enough for names and relations, which need neither the robot nor the lens. ``names`` go by id."""
    things = {
        each["id"]: _thing(each, (names or {}).get(each["id"], each["name"])) for each in scene["things"]
    }
    unused: Any = None
    return World(things, unused, cell, Pose.from_list(scene["camera"]), unused, cell.table_height)


def _thing(record: Record, name: str) -> Thing:
    called = tuple(record.get("names", ()))
    return Thing(
        record["id"],
        name.removesuffix(f" {record['id']}"),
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
    )
