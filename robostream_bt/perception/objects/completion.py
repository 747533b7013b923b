"""Guess the hidden part of a box that is seen for the first time.

A fit claims no more than the pixels show, which makes a slab of a cube in a tower that squarely faces the
camera. Most blocks are square from above, so that is the better guess wherever nothing speaks against it.
A block whose load would hang over its unseen side is guessed to bear that load in its middle.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.fitting.alignment import align
from robostream_bt.perception.objects.glimpses import extended
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.sightings import compare
from robostream_bt.perception.thresholds import CONTACT, HIDDEN_LENGTH, LIKE_SIZE, MAX_MISFIT, PLAINLY_BETTER
from robostream_bt.perception.tokens import Expectation


def squared(match: Match) -> Match:
    """A cube in place of a low, deep box, if that fits as well.

    Where a load hides the top, the outline is the same for a box that is lower and reaches further back.
    """
    fit, solid = match.fit, match.fit.solid
    if match.remembered or solid.shape.kind is not Kind.BOX or fit.measured.top or not fit.explains:
        return match
    for side in fit.unseen_sides:
        axis, height = int(np.abs(side).argmax()), solid.shape.size[2]
        depth, width = solid.shape.size[axis], solid.shape.size[1 - axis]
        if height + CONTACT < width < depth - CONTACT and depth < LIKE_SIZE * width:
            cube = extended(extended(solid, side, width - depth), np.array([0, 0, 1]), width - height)
            other = align(cube, match.item.patch, resize=False)
            if other.explains and other.cost < PLAINLY_BETTER * fit.cost:
                return replace(match, fit=replace(fit, solid=other.solid))
    return match


def completed(match: Match, everything: list[Match]) -> Match:
    """The match with its unseen side moved out, if that side then stays hidden and clear of the others."""
    fit, solid = match.fit, match.fit.solid
    if match.remembered or solid.shape.kind is not Kind.BOX or not fit.explains:
        return match
    others = [other.fit.solid for other in everything if other is not match]
    sides = fit.unseen_sides
    for grown in [
        *(_under_load(solid, side, others) for side in sides),
        *(_grown(solid, side) for side in sides),
    ]:
        if (
            grown
            and _is_clear(grown, others)
            and _absent(match, grown) < _absent(match, solid) + MAX_MISFIT / 2
        ):
            return replace(match, fit=replace(fit, solid=grown))
    return match


def _grown(box: Solid, side: Array) -> Solid | None:
    """Square from above, or in cross-section if it is long. None if that would be no larger."""
    size, axis = np.array(box.shape.size), int(np.abs(side).argmax())
    width, height = size[1 - axis], size[2]
    extra = (width if width < LIKE_SIZE**2 * height else height) - size[axis]
    return extended(box, side, extra) if extra > 0 else None


def _under_load(box: Solid, side: Array, others: list[Solid]) -> Solid | None:
    """With its middle under a load that it could not bear even if square. None if it has no such load."""
    length, square = float(np.abs(side) @ box.shape.size), _grown(box, side)
    for load in others:
        if abs(load.bottom - box.top) > CONTACT or not load.footprint.dwithin(box.footprint, CONTACT):
            continue
        bearers = [other for other in others if abs(load.bottom - other.top) < CONTACT]
        if any(other.footprint.intersects(load.footprint) for other in bearers):
            continue
        if square and square.footprint.buffer(-CONTACT / 2).contains(shapely.Point(load.center[:2])):
            continue
        offset = float(box.pose.local(load.center) @ side)
        if max(length / 2 - 2 * CONTACT, 2 * CONTACT) < offset < HIDDEN_LENGTH / 2:
            grown = extended(box, side, 2 * offset)
            if grown.footprint.contains(shapely.Point(load.center[:2])):
                return grown
    return None


def _is_clear(box: Solid, others: list[Solid]) -> bool:
    probes = box.center + 0.8 * (box.vertices - box.center)
    return all(signed_distance(other, probes).min() > -CONTACT / 4 for other in others)


def _absent(match: Match, solid: Solid) -> float:
    return compare(match.item.view, Expectation(solid, match.item.rgb, match.item.plain)).sighting().absent
