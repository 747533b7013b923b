"""The CSTG as rows of a prompt."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from robostream_bt.geometry import Kind
from robostream_bt.goals.rows import Row, heading, named
from robostream_bt.memory import Event, Thing, World
from robostream_bt.perception import Token


def identity(thing: Thing) -> Row:
    fixed = thing.fixed or thing.solid.shape.kind is Kind.MARKER
    return named(thing) | ({"movable": False} if fixed else {})


def geometry(thing: Thing, token: Token) -> Row:
    """The fitted solid, and the STF token's centroid, shape and time."""
    mean, deviation, lowest, highest = map(_metres, token.spread.T)
    stf = {"centroid": _metres(token.centroid), "mean": mean, "std": deviation, "min": lowest, "max": highest}
    return {
        **_pose(thing),
        **heading(thing),
        "size": _metres(thing.solid.shape.size),
        "token": stf | {"time": round(token.time, 1)},
    }


def snapshots(world: World, with_poses: bool) -> Iterator[Row]:
    for name, snapshot in world.snapshots.items():
        for was in snapshot.values():
            yield {"snapshot": name, "id": was.id, "on": was.supports} | (_pose(was) if with_poses else {})


def event(event: Event) -> Row:
    return {"time": round(event.time, 1), "cause": event.source, "id": event.subject, "event": event.text}


def _pose(thing: Thing) -> Row:
    return {"center": _metres(thing.solid.center), "yaw_degrees": round(math.degrees(thing.solid.yaw))}


def _metres(values: Iterable[float]) -> list[float]:
    return [round(float(value), 3) + 0.0 for value in values]
