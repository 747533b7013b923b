"""Which way up an object is, which way it points, and the angles between objects."""

from __future__ import annotations

import math

from robostream_bt.asking.answer import Undecided
from robostream_bt.asking.english.terms import ENDS
from robostream_bt.asking.knowledge import Knowledge, Verdict
from robostream_bt.geometry import Array, Kind
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import Posture, period, pointing, posture
from robostream_bt.goals.sides import side_direction
from robostream_bt.memory import TABLE, Thing, World

#: Headings closer than this (rad) are the same: the tolerance that goals promise.
SAME_WAY = math.radians(15)
#: The ways in the camera's picture, in turn, an eighth of a circle apart.
WAYS = ("right", "back right", "back", "back left", "left", "front left", "front", "front right")
_EIGHTH = math.tau / len(WAYS)
_POSTURES = {Posture.UPRIGHT: "upright", Posture.LYING: "lying", Posture.UPSIDE_DOWN: "upside down"}


def posture_of(known: Knowledge, thing: Thing) -> str:
    """One of "upright", "lying", "upside down" and "tilted". Raises Undecided."""
    shape = thing.solid.shape
    if shape.kind is Kind.OTHER and not shape.pieces:
        raise Undecided(f"no more is known of {known.the(thing)} than the box around it", thing)
    found = None if thing.askew else posture(thing.solid)
    if shape.kind is Kind.CUP and found is Posture.UPRIGHT:
        return (
            "upside down"  # a goal's cup is upright when it can cover something; a person's when it can hold
        )
    return "tilted" if found is None else _POSTURES[found]


def has_posture(wanted: str, known: Knowledge, thing: Thing) -> Verdict:
    found, it = posture_of(known, thing), known.the(thing)
    if thing.solid.shape.kind is Kind.CUP and found == "upside down":
        return Verdict(None if wanted == "upright" else wanted == found, f"{it} stands with its opening down")
    return Verdict(found == wanted, f"{it} is {found}")


def heading_of(known: Knowledge, thing: Thing) -> float:
    """In the base frame, up to its period. Raises Undecided."""
    posture_of(known, thing)
    if (heading := pointing(thing.solid)) is None or period(thing.solid) < math.pi:
        cause = "its long axis is vertical" if is_erect(thing) else "it has no front and no long axis"
        raise Undecided(f"{known.the(thing)} points no level way: {cause}", thing)
    return heading


def is_erect(thing: Thing) -> bool:
    """Whether it stands, is taller than it is long, and has no front."""
    solid = thing.solid
    return period(solid) <= math.pi and solid.height > 1.2 * min(solid.shape.size) and pointing(solid) is None


def ways_of(known: Knowledge, thing: Thing) -> list[str]:
    """The nearest of WAYS; and its opposite too, if the object's ends are alike."""
    eighths = round((heading_of(known, thing) - _right(known.world)) / _EIGHTH)
    ends = (0,) if period(thing.solid) > math.pi else (0, len(WAYS) // 2)
    return sorted((WAYS[(eighths + end) % len(WAYS)] for end in ends), key=lambda way: "left" not in way)


def told(known: Knowledge, thing: Thing) -> str:
    """Such as "the red mug points left with its handle"."""
    ways, it = ways_of(known, thing), known.the(thing)
    if len(ways) > 1:
        return f"{it} lies from {ways[0]} to {ways[1]}, and its ends are alike"
    end = ENDS.get(thing.solid.shape.noun)
    return f"{it} points to the {ways[0]}" + (f" with its {end}" if end else "")


def points_way(way: str, known: Knowledge, thing: Thing) -> Verdict:
    """A main direction takes in a quarter of the circle, and a diagonal one an eighth."""
    if way in ("up", "down") or is_erect(thing):
        found = posture_of(known, thing)
        wanted = {"up": "upright", "down": "upside down"}.get(way)
        return Verdict(is_erect(thing) and found == wanted, f"{known.the(thing)} is {found}")
    wanted_heading = _right(known.world) + WAYS.index(way) * _EIGHTH
    error = abs(wrap(wanted_heading - heading_of(known, thing), period(thing.solid)))
    return Verdict(error < (_EIGHTH / 2 if " " in way else _EIGHTH), told(known, thing))


def points_at(known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    if not known.has(other) and other.name in ("camera", "table"):
        return points_way("front" if other.name == "camera" else "down", known, thing)
    if not period(thing.solid):
        return Verdict(False, f"{known.the(thing)} points no level way")
    towards = other.solid.center - thing.solid.center
    error = abs(wrap(_heading(towards) - heading_of(known, thing), period(thing.solid)))
    spans = math.atan2(other.solid.radius, math.hypot(*towards[:2]))
    fact = f"{known.the(thing)} points {math.degrees(error):.0f}° from the line to {known.the(other)}"
    return Verdict(error < max(SAME_WAY, spans), fact)


def angle_between(known: Knowledge, first: Thing, second: Thing) -> float:
    """Between where they point: at most a right angle, unless both have a front. Raises Undecided."""
    if second.id == TABLE:
        return inclination(known, first)
    if not known.has(second):
        raise Undecided(f"the graph holds no heading for {known.the(second)}", first)
    if is_erect(first) or is_erect(second):
        return abs(inclination(known, first) - inclination(known, second))
    step = min(period(first.solid), period(second.solid))
    if step == math.pi / 2:  # squares have no long axis, but their sides have a heading
        posture_of(known, first), posture_of(known, second)
        return abs(wrap(first.solid.yaw - second.solid.yaw, step))
    return abs(wrap(heading_of(known, first) - heading_of(known, second), step))


def inclination(known: Knowledge, thing: Thing) -> float:
    """The angle between its longest side and the table."""
    if posture_of(known, thing) == "tilted" and thing.askew:
        raise Undecided(f"{known.the(thing)} leans on something, and its pose is only roughly known", thing)
    shape = thing.solid.shape
    axis = 2 if shape.round or shape.size[2] >= max(shape.size) else shape.size.index(max(shape.size))
    return math.asin(min(abs(float(thing.solid.pose.rotation[2, axis])), 1.0))


def at_angle(wanted: str, known: Knowledge, first: Thing, second: Thing) -> Verdict:
    angle = angle_between(known, first, second)
    error = {"same way": angle, "parallel": wrap(angle, math.pi), "perpendicular": angle - math.pi / 2}[
        wanted
    ]
    fact = f"the angle between {known.the(first, second)} is {math.degrees(angle):.0f}°"
    return Verdict(abs(error) < SAME_WAY, fact)


def _right(world: World) -> float:
    return _heading(side_direction(world.camera, "right_of"))


def _heading(direction: Array) -> float:
    return math.atan2(direction[1], direction[0])
