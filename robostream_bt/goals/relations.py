"""The relations that a goal can ask for, and whether they hold."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import SAME_SIDE, is_upright, long_heading, outline, period, same_place
from robostream_bt.memory import START, TABLE, Relation, World
from robostream_bt.memory.contact import contains

#: How near (m, rad) a remembered, pictured or named place must be met. It is tighter than the 10 mm and 10°
#: that users are promised, by the error of the measurement.
PLACE_DISTANCE = 0.0065
PLACE_ANGLE = math.radians(7)
#: The widest gap (m) between two outlines that is still ``near``.
NEAR = 0.05
#: To be on one side of something: at least this far (m) that way, and at most twice as far off that line.
SIDE_DISTANCE = 0.02
SIDES = {"left_of": (-1, 0), "right_of": (1, 0), "in_front_of": (0, -1), "behind": (0, 1)}


def side_direction(camera: Pose, side: str) -> Array:
    """The level unit vector that points to that side in the camera's picture."""
    x, y = camera.rotation[:2, 0] / np.linalg.norm(camera.rotation[:2, 0])
    return np.array(SIDES[side]) @ np.array([[x, y], [-y, x]])


def on_side(camera: Pose, side: str, centers: Array, reference: Array) -> Array:
    """Which of the (..., 3) centres lie on that side of the reference, on the table and in the picture."""
    x, y = side_direction(camera, side)
    offset = centers[..., :2] - reference[:2]
    along, across = offset @ (x, y), np.abs(offset @ (-y, x))
    seen, anchor = camera.local(centers), camera.local(reference)
    shift = (seen[..., 0] / seen[..., 2] - anchor[0] / anchor[2]) * SIDES[side][0]
    return (along >= SIDE_DISTANCE) & (across <= 2 * along) & (shift >= 0)


def _on(world: World, upper: str, lower: str) -> bool:
    if (place := world.cell.place(lower)) is None:
        return lower in world[upper].supports
    solid = world[upper].solid
    turn = 0.0
    if place.yaw is not None and period(solid):
        turn = wrap(long_heading(solid) - math.radians(place.yaw), period(solid))
    grounded = solid.bottom < world.table_height + 0.01
    there = math.dist((solid.center - world.offset)[:2], place.at) <= PLACE_DISTANCE
    return grounded and there and abs(turn) <= PLACE_ANGLE


def _restored(world: World, id: str, snapshot: str) -> bool:
    was, now = world.snapshots[snapshot].get(id), world[id]
    if was is None or not same_place(now.solid, was.solid, PLACE_DISTANCE, PLACE_ANGLE):
        return False
    return not was.supports or _footing(world, now.supports) == _footing(world, was.supports)


def _footing(world: World, supports: tuple[str, ...]) -> set[str]:
    """A marker is so thin that at its edge there is no telling it from the table."""
    return {TABLE if id != TABLE and world[id].solid.shape.kind is Kind.MARKER else id for id in supports}


def _beside(side: str, world: World, first: str, second: str) -> bool:
    return bool(on_side(world.camera, side, world[first].solid.center, world[second].solid.center))


def _lying(solid: Solid) -> bool:
    if solid.shape.kind is Kind.BOX:
        return max(outline(solid)) > solid.height + SAME_SIDE
    return solid.shape.kind is not Kind.OTHER and not is_upright(solid)


@dataclass(frozen=True)
class Meaning:
    """How a relation is written, what it says, and its test on placed objects."""

    form: str
    says: str
    test: Callable[..., bool]

    @property
    def arity(self) -> int:
        return self.form.count(",") + 1


RELATIONS: dict[str, Meaning] = {
    "on": Meaning("on(A, B)", "A rests directly on B, the table or a named place", _on),
    "in": Meaning("in(A, B)", "A stands in the tray B", lambda w, a, b: contains(w[b].solid, w[a].solid)),
    "covers": Meaning("covers(A, B)", "the cup A is down over B", lambda w, a, b: w[b].cover == a),
    "bridges": Meaning(
        "bridges(A, B, C)", "A rests on both B and C", lambda w, a, b, c: {b, c} <= set(w[a].supports)
    ),
    "near": Meaning(
        "near(A, B)",
        f"A is within {NEAR * 100:.0f} cm of B",
        lambda w, a, b: w[a].solid.footprint.distance(w[b].solid.footprint) <= NEAR,
    ),
    **{
        side: Meaning(
            f"{side}(A, B)", f"A is {side.replace('_', ' ')} B in the picture", partial(_beside, side)
        )
        for side in SIDES
    },
    "restored": Meaning(
        "restored(A, SNAPSHOT)", "A has the pose and support that the snapshot gives it", _restored
    ),
    "uncovered": Meaning("uncovered(A)", "no cup is over A", lambda w, a: w[a].cover is None),
    "clear": Meaning(
        "clear(A)", "nothing is on, in or over A", lambda w, a: not w.resting_on(a) and not w[a].cover
    ),
    "upright": Meaning(
        "upright(A)",
        "A stands",
        lambda w, a: not _lying(w[a].solid) and w[a].solid.shape.kind is not Kind.OTHER,
    ),
    "lying": Meaning("lying(A)", "A lies on its side", lambda w, a: _lying(w[a].solid)),
}


def holds(world: World, relation: Relation) -> bool:
    """Whether the relation is true. Nothing is true of an object whose pose is not certain."""
    if any(id in world.things and not world[id].certain for id in relation.arguments):
        return False
    return bool(RELATIONS[relation.name].test(world, *relation.arguments))


def references(world: World, relation: Relation) -> tuple[str, ...]:
    """The objects that must be in their place before this relation is brought about."""
    names = relation.arguments[1:]
    if relation.name == "restored":
        was = world.snapshots[names[0]].get(relation.arguments[0])
        names = was.supports if was else ()
    return tuple(name for name in names if name in world.things)


def write(world: World, relation: Relation) -> str:
    """The relation as a goal would say it."""
    arguments = relation.arguments[:1] if relation.arguments[1:] == (START,) else relation.arguments
    return f"{relation.name}({', '.join(map(world.name, arguments))})"
