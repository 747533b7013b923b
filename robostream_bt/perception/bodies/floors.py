"""A tray's floor that is thicker than its shape has it, which would otherwise be a slab that lies in it."""

from __future__ import annotations

from dataclasses import replace

import shapely

from robostream_bt.geometry import Kind
from robostream_bt.perception.bodies.open_vessels import as_open_vessel
from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.thresholds import CONTACT, RAISED, WALL_WIDTH

_FILLED = 0.4  # share of the tray's outline; its near walls hide much of the rest
_ALONG_WALLS = 0.3  # share of the floor's own outline; the rest ends behind the near walls


def with_thick_floors(matches: list[Match]) -> list[Match]:
    """With each such floor as a part of its tray, which is then an open vessel."""
    trays = [it for it in matches if it.fit.solid.shape.kind is Kind.TRAY and not it.remembered]
    for tray in trays:
        floor = next((it for it in matches if it.key is None and _is_floor(it, tray)), None)
        if floor and (whole := as_open_vessel(replace(tray, item=tray.item.joined([floor.item])))):
            matches = [*(it for it in matches if it not in (tray, floor)), *whole]
    return matches


def _is_floor(slab: Match, tray: Match) -> bool:
    """Whether it is level, of the tray's colour, low in it, and goes on up to its walls."""
    patch, solid = slab.item.patch, tray.fit.solid
    low = solid.bottom + CONTACT < patch.top < solid.center[2]
    if not (
        low and patch.top - patch.bottom < CONTACT + patch.noise and could_be_one(patch.rgb, tray.item.rgb)
    ):
        return False
    outline, opening = shapely.linestrings(patch.points[:, :2]).convex_hull, solid.footprint
    if outline.area < _FILLED * opening.area or not opening.buffer(RAISED).contains(outline):
        return False
    edge = outline.boundary
    return bool(edge.difference(opening.buffer(-WALL_WIDTH)).length > _ALONG_WALLS * edge.length)
