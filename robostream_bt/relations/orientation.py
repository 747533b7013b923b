"""The predicates that say which way up an object is, and which way it points."""

from __future__ import annotations

import math
import re
from functools import partial

from robostream_bt.geometry import Array
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import Posture, period, pointing, posture
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.relations import headings
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import SIDES, towards
from robostream_bt.relations.predicate import Aspect, Parameter, Predicate, descriptive

#: How near (rad) a heading must be met. Users are promised 15°, and the rest is for the measurement.
POINTING_ANGLE = math.radians(8)
_DEGREES = re.compile(r"([-+]?\d{1,6}(?:\.\d{0,20})?) ?(?:°|deg|degrees?)?", re.ASCII)


def read_direction(text: str) -> str | None:
    """A word of SIDES, or degrees in the base frame written as ``-30°``; None if it is neither."""
    if degrees := _DEGREES.fullmatch(text):
        return f"{0.0 - round(wrap(-float(degrees[1]), 360), 1):g}°"
    return text if text in SIDES else None


def wanted_heading(world: World, direction: str, origin: Array) -> float:
    """The heading that a direction, or the id of an object, stands for at a place."""
    if direction in world.things:
        x, y = world[direction].solid.center[:2] - origin[:2]
    elif direction in SIDES:
        x, y = towards(world, direction)
    else:
        return math.radians(float(direction.removesuffix("°")))
    return math.atan2(y, x)


def _points(world: World, thing: Thing, aim: Thing | str) -> bool | Finding:
    solid, direction = thing.solid, aim.id if isinstance(aim, Thing) else aim
    if doubt := headings.heading_doubt(world, thing):
        return Finding(None, doubt)
    if (heading := pointing(solid)) is None:
        return False
    error = wrap(wanted_heading(world, direction, solid.center) - heading, period(solid))
    return abs(error) <= POINTING_ANGLE


def _points_elsewhere(world: World, own: Relation, other: Relation) -> bool:
    """Two fixed directions that even its symmetry cannot both meet."""
    (id, first), second = own.arguments, other.arguments[-1]
    if (other.name, other.arguments[0]) != (own.name, id) or first in world.things or second in world.things:
        return False
    solid = world[id].solid
    apart = wanted_heading(world, first, solid.center) - wanted_heading(world, second, solid.center)
    return abs(wrap(apart, period(solid) or math.pi)) > POINTING_ANGLE


def _said_points(known: Knowledge, thing: Thing, aim: Thing | str) -> Finding:
    return (
        headings.points_at(known, thing, aim)
        if isinstance(aim, Thing)
        else headings.points_way(aim, known, thing)
    )


def _has_posture(wanted: Posture, world: World, thing: Thing) -> bool | Finding:
    doubt = headings.posture_doubt(world, thing)
    return Finding(None, doubt) if doubt else posture(thing.solid) is wanted


def _posture(wanted: Posture, meaning: str, *wording: str) -> Predicate:
    return Predicate(
        f"{wanted}(A)",
        meaning,
        partial(_has_posture, wanted),
        wording=wording,
        excludes=[f"{other}(A)" for other in Posture if other is not wanted],
        aspect=Aspect.ORIENTATION,
        everyday=partial(headings.has_posture, wanted.replace("_", " ")),
    )


POINTING = "(point | face | oriented | aim | turned)"

PREDICATES = (
    _posture(
        Posture.UPRIGHT,
        "A stands the right way up; a bar stands on its end",
        "(upright | vertical | stand [up | upright | on end] | [the] right (way | side) up)",
    ),
    _posture(
        Posture.LYING,
        "A lies on its side",
        "(lie [down | flat] | [lie] on (its | their) (side | sides) | horizontal | flat)",
        "(fallen [over | down] | (knocked | tipped) over | toppled)",
    ),
    _posture(Posture.UPSIDE_DOWN, "A stands on its top", "(upside down | inverted | upturned | overturned)"),
    Predicate(
        "points(A, D)",
        f"A's front or long axis points at D: {', '.join(SIDES)} in the picture, degrees, or an object",
        _points,
        wording=f"{POINTING} [to | at | toward | towards] D",
        excludes=(_points_elsewhere,),
        parameters={
            "D": Parameter(
                lambda cell, text: read_direction(text), f"{', '.join(SIDES)} or a number of degrees"
            )
        },
        aspect=Aspect.ORIENTATION,
        everyday=_said_points,
        of_any=True,
    ),
    descriptive(
        "tilted(A)",
        "A stands on none of its sides",
        partial(headings.has_posture, "tilted"),
        wording=("tilted", "leaning", "askew"),
    ),
    descriptive(
        "same_way_as(A, B)",
        "A and B point the same way, within 15°",
        partial(headings.at_angle, "same way"),
        wording=f"{POINTING} [in] the same (way | direction) as B",
    ),
    descriptive(
        "parallel_to(A, B)",
        "their long axes are parallel, within 15°",
        partial(headings.at_angle, "parallel"),
        wording="(parallel (to | with) | aligned with) B",
    ),
    descriptive(
        "perpendicular_to(A, B)",
        "their long axes are at right angles, within 15°",
        partial(headings.at_angle, "perpendicular"),
        wording="(perpendicular | at right angles | at a right angle) to B",
    ),
)
