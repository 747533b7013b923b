"""What can be measured of one object or between two, in metres, and the words that ask for it."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Solid
from robostream_bt.geometry.symmetry import outline
from robostream_bt.goals import lexicon
from robostream_bt.goals.sides import side_direction
from robostream_bt.memory import Thing, World

#: Measures closer than this (m) cannot be told apart: about three times the error of a fitted side.
TIE = 0.003


def offset(world: World, side: str, solid: Solid, origin: Solid) -> float:
    """How far the solid's centre is from the origin's on the table, towards that side."""
    return float((solid.center - origin.center)[:2] @ side_direction(world.camera, side))


def gap(first: Solid, second: Solid) -> float:
    """Between the two outlines from above, and between their heights."""
    apart = max(first.bottom - second.top, second.bottom - first.top, 0.0)
    return math.hypot(first.footprint.distance(second.footprint), apart)


def dimensions(solid: Solid) -> tuple[float, float, float]:
    """Its length and width from above, and its height."""
    return max(outline(solid)), min(outline(solid)), solid.height


def _across(world: World, thing: Thing) -> float:
    """To the right in the picture, in metres at the mean distance of the objects."""
    depths = [world.camera.local(each.solid.center)[2] for each in world.things.values()]
    return lexicon.across(world, thing) * float(np.mean(depths))


MEASURES: dict[str, Callable[[World, Thing], float]] = {
    "across": _across,
    "away": lambda world, thing: float(thing.solid.center[:2] @ side_direction(world.camera, "behind")),
    "top": lambda world, thing: thing.solid.top - world.table_height,
    "centre": lambda world, thing: float(thing.solid.center[2]) - world.table_height,
    "bottom": lambda world, thing: max(thing.solid.bottom - world.table_height, 0.0),
    "height": lambda _, thing: thing.solid.height,
    "width": lambda _, thing: dimensions(thing.solid)[1],
    "length": lambda _, thing: max(thing.solid.shape.size),
    "thickness": lambda _, thing: min(thing.solid.shape.size),
    "size": lambda _, thing: ConvexHull(thing.solid.shape.vertices, qhull_options="QJ").volume ** (1 / 3),
}
#: Those that do not depend on where the object is.
SIZES = frozenset({"height", "width", "length", "thickness", "size"})


def _words(*rows: tuple[str, str, str]) -> dict[str, tuple[str, int]]:
    return {
        word: (measure, sign)
        for measure, least, most in rows
        for sign, words in ((-1, least), (1, most))
        for word in words.split()
    }


#: Each word's measure, and whether it asks for more (1) or less (-1) of it.
COMPARATIVES = _words(
    ("distance", "nearer closer", "farther further"),
    ("top", "lower", "higher"),
    ("height", "shorter", "taller"),
    ("width", "narrower", "wider broader"),
    ("length", "", "longer"),
    ("thickness", "thinner flatter", "thicker"),
    ("size", "smaller", "larger bigger"),
)
SUPERLATIVES = _words(
    ("across", "leftmost", "rightmost"),
    ("away", "frontmost foremost", "rearmost backmost"),
    ("distance", "nearest closest", "farthest furthest"),
    ("top", "", "highest topmost uppermost"),
    ("bottom", "lowest bottommost", ""),
    ("height", "shortest", "tallest"),
    ("width", "narrowest", "widest broadest"),
    ("length", "", "longest"),
    ("thickness", "thinnest flattest", "thickest"),
    ("size", "smallest tiniest", "largest biggest"),
)
#: Plain words that pick an object as a superlative does: "the left cube", "the small cube".
PLAIN = _words(
    ("across", "left", "right"),
    ("away", "front", "back rear"),
    ("top", "", "top upper"),
    ("bottom", "bottom", ""),
    ("height", "short", "tall"),
    ("length", "", "long"),
    ("size", "small little", "large big"),
)
