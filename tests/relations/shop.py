"""A user's relations of each kind that docs/guides/extend-it.md describes."""

import math

import numpy as np
import shapely

from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import long_heading
from robostream_bt.relations import Finding, Predicate, Region

CORNER = shapely.box(0.36, 0.16, 0.46, 0.26)


def _line(b, c):
    start, way = b.solid.center[:2], (c.solid.center - b.solid.center)[:2]
    return shapely.LineString([start - 3 * way, start + 4 * way])


def _in_line(world, a, b, c):
    off = _line(b, c).distance(shapely.Point(a.solid.center[:2]))
    return Finding(off < 0.006, f"{a.name} is {off * 1000:.0f} mm off the line")


def _end(b):
    heading = long_heading(b.solid)
    way = np.array([math.cos(heading), math.sin(heading)])
    return shapely.Point(b.solid.center[:2] + (max(b.solid.shape.size) / 2 - 0.025) * way)


IN_CORNER = Predicate(
    "in_corner(A)",
    "A stands in the near left corner",
    lambda world, a: CORNER.contains(shapely.Point(a.solid.center[:2])),
    wording="in the corner",
    region=lambda world, a: Region(CORNER),
)
IN_LINE = Predicate(
    "in_line(A, B, C)",
    "A is on the line through B and C",
    _in_line,
    wording="[exactly] in line with B and C",
    region=lambda world, a, b, c: Region(_line(b, c)),
)
ALIGNED = Predicate(
    "aligned_with(A, B)",
    "their long sides are parallel",
    lambda world, a, b: abs(wrap(long_heading(a.solid) - long_heading(b.solid), math.pi)) < 0.05,
    region=lambda world, a, b: Region(shapely.box(-2, -2, 2, 2), heading=long_heading(b.solid)),
)
AT_END = Predicate(
    "at_end(A, B)",
    "A stands on one end of B",
    lambda world, a, b: b.id in a.supports and _end(b).distance(shapely.Point(a.solid.center[:2])) < 0.01,
    wording="(at | on) the end of B",
    region=lambda world, a, b: Region(_end(b).buffer(0.008)),
    surface="B",
)
INSIDE = Predicate("inside(A, B)", "A is the smaller", lambda world, a, b: None, wording="nested in B")
