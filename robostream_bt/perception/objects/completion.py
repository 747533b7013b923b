"""Guess the hidden part of a box that is seen for the first time.

A fit claims no more than the pixels show, which makes a slab of a cube in a tower that squarely faces the
camera. Most blocks are square from above, so that is the better guess wherever nothing speaks against it.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.sightings import compare
from robostream_bt.perception.thresholds import CONTACT, LIKE_SIZE, MAX_MISFIT
from robostream_bt.perception.tokens import Expectation


def completed(match: Match, everything: list[Match]) -> Match:
    """The match with its unseen side moved out, if that side then stays hidden and clear of the others."""
    fit, solid = match.fit, match.fit.solid
    if match.remembered or solid.shape.kind is not Kind.BOX or not fit.explains:
        return match
    others = [other.fit.solid for other in everything if other is not match]
    for side in fit.unseen_sides:
        grown = _grown(solid, side)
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
    if extra <= 0:
        return None
    x, y, z = size + extra * np.abs(side)
    return Solid(Shape(Kind.BOX, (x, y, z)), box.pose.shifted(box.pose.rotation @ side * extra / 2))


def _is_clear(box: Solid, others: list[Solid]) -> bool:
    probes = box.center + 0.8 * (box.vertices - box.center)
    return all(signed_distance(other, probes).min() > -CONTACT / 4 for other in others)


def _absent(match: Match, solid: Solid) -> float:
    return compare(match.item.view, Expectation(solid, match.item.rgb)).sighting().absent
