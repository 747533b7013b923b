"""The relations that say which way up an object is, and which way it points."""

from __future__ import annotations

import math
import re

from robostream_bt.geometry import Array
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import Posture, period, pointing, posture
from robostream_bt.goals.meaning import Meaning, of_its_subject
from robostream_bt.goals.sides import side_direction
from robostream_bt.memory import Relation, World

#: How near (rad) a heading must be met. Users are promised 15°, and the rest is for the measurement.
POINTING_ANGLE = math.radians(8)
#: The words for directions, and the side of the camera's picture that each one means.
DIRECTIONS = {"left": "left_of", "right": "right_of", "front": "in_front_of", "back": "behind"}
_DEGREES = re.compile(r"([-+]?\d{1,6}(?:\.\d{0,20})?) ?(?:°|deg|degrees?)?", re.ASCII)


def read_direction(text: str) -> str | None:
    """A word of DIRECTIONS, or degrees in the base frame written as ``-30°``; None if it is neither."""
    if degrees := _DEGREES.fullmatch(text):
        return f"{0.0 - round(wrap(-float(degrees[1]), 360), 1):g}°"
    return text if text in DIRECTIONS else None


def wanted_heading(world: World, direction: str, origin: Array) -> float:
    """The heading that a direction, or the id of an object, stands for at a place."""
    if direction in world.things:
        x, y = world[direction].solid.center[:2] - origin[:2]
    elif direction in DIRECTIONS:
        x, y = side_direction(world.camera, DIRECTIONS[direction])
    else:
        return math.radians(float(direction.removesuffix("°")))
    return math.atan2(y, x)


def _points(world: World, id: str, direction: str) -> bool:
    solid = world[id].solid
    if (heading := pointing(solid)) is None:
        return False
    error = wrap(wanted_heading(world, direction, solid.center) - heading, period(solid))
    return abs(error) <= POINTING_ANGLE


def _points_elsewhere(world: World, own: Relation, other: Relation) -> bool:
    """Two fixed directions that even its symmetry cannot both meet."""
    (id, first), second = own.arguments, other.arguments[-1]
    if not of_its_subject("points")(world, own, other) or first in world.things or second in world.things:
        return False
    solid = world[id].solid
    apart = wanted_heading(world, first, solid.center) - wanted_heading(world, second, solid.center)
    return abs(wrap(apart, period(solid) or math.pi)) > POINTING_ANGLE


def _posture(wanted: Posture, says: str) -> Meaning:
    others = (other for other in Posture if other is not wanted)
    return Meaning(
        f"{wanted}(A)", says, lambda w, a: posture(w[a].solid) is wanted, excludes=of_its_subject(*others)
    )


MEANINGS = {
    "upright": _posture(Posture.UPRIGHT, "A stands the right way up; a bar stands on its end"),
    "lying": _posture(Posture.LYING, "A lies on its side"),
    "upside_down": _posture(Posture.UPSIDE_DOWN, "A stands on its top"),
    "points": Meaning(
        "points(A, D)",
        f"A's front or long axis points at D: {', '.join(DIRECTIONS)} in the picture, degrees, or an object",
        _points,
        word=lambda world, text: read_direction(text),
        words=f"{', '.join(DIRECTIONS)} or a number of degrees",
        excludes=_points_elsewhere,
    ),
}
#: The names of these relations.
ORIENTING = frozenset(MEANINGS)
