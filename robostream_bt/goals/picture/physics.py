"""Whether an object could really stand where a picture seems to show it."""

from __future__ import annotations

import shapely

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.geometry.symmetry import SAME_SIDE, is_upright
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.memory import contact

#: Fitted solids may seem to intersect by this much (m).
_INTERSECTION = 0.004


def is_possible(canvas: Canvas, solid: Solid) -> bool:
    """Whether the solid rests on something, and takes up no other's space."""
    supported = contact.supports(solid, canvas.solids, canvas.evidence.world.table_height)
    return bool(supported) and not any(_collide(solid, other) for other in canvas.solids.values())


def is_balanced(canvas: Canvas, solid: Solid) -> bool:
    """Whether its centre is over what it rests on."""
    names = contact.supports(solid, canvas.solids, canvas.evidence.world.table_height)
    if names == (contact.TABLE,):
        return True
    contacts = [canvas.solids[name].footprint.intersection(solid.footprint) for name in names]
    return bool(shapely.union_all(contacts).convex_hull.dwithin(shapely.Point(solid.center), _INTERSECTION))


def _collide(first: Solid, second: Solid) -> bool:
    """Whether two level solids take up the same space, beyond the error of their fits."""
    if min(first.top, second.top) - max(first.bottom, second.bottom) < SAME_SIDE:
        return False
    for tray, load in ((first, second), (second, first)):
        if contact.contains(tray, load):
            return not tray.footprint.buffer(_INTERSECTION - WALL).contains(load.footprint)
    return bool(first.footprint.buffer(-_INTERSECTION).intersects(second.footprint))


def bears_loads(solid: Solid) -> bool:
    """A marker is left out: it is so thin that what stands on it stands at the table's height."""
    if solid.shape.kind is Kind.PRISM:
        return not is_upright(solid)
    return solid.shape.kind is not Kind.MARKER and (is_upright(solid) or not solid.shape.round)
