"""Things rest on other things. That fixes the bottoms and tops that the camera cannot see."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.perception.alignment import Fit
from robostream_bt.perception.recognition import Match
from robostream_bt.perception.thresholds import CONTACT
from robostream_bt.perception.view import View


def settle(view: View, matches: list[Match]) -> list[Match]:
    """Close the small gaps and overlaps between objects and what they stand on, from the table upwards."""
    settled = sorted(matches, key=lambda match: (match.fit.solid.bottom, match.fit.solid.top))
    for index, match in enumerate(settled):
        solid = match.fit.solid
        below = [
            lower
            for lower in range(index)
            if _surface(settled[lower].fit.solid) < solid.bottom + CONTACT
            and settled[lower].fit.solid.footprint.intersects(solid.footprint.buffer(-CONTACT, quad_segs=1))
        ]
        level = max([view.table.height, *(_surface(settled[lower].fit.solid) for lower in below)])
        touching = solid.bottom - level < CONTACT
        if touching or not (match.fit.measured[1] or _keeps_size(match)):
            settled[index] = replace(match, fit=_lowered(match, level, touching))
        for lower in below if touching else ():
            fit = settled[lower].fit
            if level - fit.solid.top < CONTACT and not _keeps_size(settled[lower]):
                settled[lower] = replace(settled[lower], fit=replace(fit, measured=(*fit.measured[:2], True)))
    return settled


def _surface(solid: Solid) -> float:
    """The height at which things rest on it, or in it."""
    return solid.bottom + WALL if solid.shape.kind is Kind.TRAY else solid.top


def _keeps_size(match: Match) -> bool:
    """Whether its size is memory's, not this view's."""
    return match.key is not None and not match.fit.whole


def _lowered(match: Match, level: float, touching: bool) -> Fit:
    fit, solid = match.fit, match.fit.solid
    drop = solid.bottom - level
    upright = solid.pose.rotation[2, 2] > 0.99
    if _keeps_size(match) or not upright or solid.shape.kind is Kind.MARKER or solid.height + drop < WALL:
        return replace(fit, solid=solid.moved(solid.pose.shifted((0, 0, -drop)))) if touching else fit
    x, y, z = np.add(solid.shape.size, (0, 0, drop))
    stretched = Solid(replace(solid.shape, size=(x, y, z)), solid.pose.shifted((0, 0, -drop / 2)))
    return replace(fit, solid=stretched, measured=(fit.measured[0], touching, fit.measured[2]))
