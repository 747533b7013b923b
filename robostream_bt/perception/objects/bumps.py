"""Small things that lie on another's top or floor, and that no edge in colour or depth has cut out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be
from robostream_bt.perception.images import components, dilate, opened, pixels_by_label, ring
from robostream_bt.perception.objects.claims import unanswered
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match, recognize

_FEWEST = 8  # readings
_SIDES = 2  # pixels by which the mask may reach past the readings that are plainly high
_STUDS = 4  # So many bumps on one top are a part of it.
_ALONE = 0.8  # share of a bump's surroundings that shows no third object


def with_bumps(matches: list[Match], expected: Expected) -> list[Match]:
    found = list(matches)
    for index, match in enumerate(matches):
        if 0 < len(bumps := _bumps_on(match)) < _STUDS:
            rest = np.setdiff1d(match.item.pixels, np.concatenate([bump.pixels for bump in bumps]))
            found[index] = replace(match, item=match.item.remasked(rest) or match.item)
            found += recognize(bumps, unanswered(expected, found), single=bumps)
    return found


def _bumps_on(match: Match) -> list[Item]:
    item, solid = match.item, match.fit.solid
    level = solid.shape.kind in (Kind.BOX, Kind.CYLINDER, Kind.TRAY) and is_upright(solid)
    if not (level and match.fit.explains) or solid.shape.pieces or item.area < thresholds.LUMP**2:
        return []
    view, floor = item.view, floor_of(solid)
    high = item.pixels[view.heights(item.pixels) > floor + thresholds.CONTACT + item.patch.noise]
    if len(high) >= _FEWEST and solid.shape.kind is Kind.TRAY:
        offsets = np.abs(solid.pose.local(view.points(high))[:, :2])
        reach = offsets / (np.array(solid.shape.size[:2]) / 2 - WALL - thresholds.CONTACT)
        high = high[np.linalg.norm(reach, 2 if solid.shape.round else np.inf, axis=1) < 1]
    if len(high) < _FEWEST:
        return []
    mask = np.zeros(item.occupied.shape, bool)
    mask.put(high, True)
    tops = pixels_by_label(components(opened(mask), _FEWEST)[0])
    bumps = (item.remasked(_with_sides(top, item, floor)) for top in tops[: 2 * _STUDS])
    return [bump for bump in bumps if bump and bump.stands_proud and _is_alone(bump, item)]


def _with_sides(top: Array, host: Item, floor: float) -> Array:
    mask = np.zeros(host.occupied.shape, bool)
    mask.put(top, True)
    near = host.pixels[dilate(mask, _SIDES).take(host.pixels)]
    strange = ~could_be(host.view.colors(near).T, host.rgb)
    if strange[mask.take(near)].mean() > 0.5:
        return near[strange]
    return near[mask.take(near) | (host.view.heights(near) > floor + 1.5 * host.patch.noise)]


def _is_alone(bump: Item, host: Item) -> bool:
    """The foot of a neighbour may have fallen to the host's mask, and is no bump."""
    around = ring(bump.pixels, host.occupied.shape, _SIDES)
    return bool(np.mean(np.isin(around, host.pixels) | (host.occupied.take(around) == 0)) > _ALONE)
