"""Two objects cannot share their room, so what lies within a body of its own colour is a part of that."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.thresholds import CONTACT

_NEARLY_ALL = 0.9  # share of its points


def without_doubles(matches: list[Match]) -> list[Match]:
    """With the pixels of each such part given to its body."""
    bodies = [it for it in matches if it.fit.solid.shape.framed and it.fit.solid.shape.pieces]
    for body in bodies:
        if parts := [it for it in matches if it not in bodies and _lies_within(it, body)]:
            whole = replace(body, item=body.item.joined(part.item for part in parts))
            matches = [whole if it is body else it for it in matches if it not in parts]
    return matches


def _lies_within(part: Match, body: Match) -> bool:
    alike = could_be_one(part.item.rgb, body.item.rgb)
    return alike and is_part_of(part.fit.solid, part.item.patch.points, body.fit.solid)


def is_part_of(part: Solid, seen: Array, body: Solid) -> bool:
    """Whether it reaches no further than a body of a known form, and its ``seen`` points lie on that."""
    if not (body.shape.framed and body.shape.pieces) or part.shape.framed:
        return False
    if signed_distance(body, part.vertices).max() > CONTACT:
        return False
    return bool(np.mean(signed_distance(body, seen) < CONTACT) > _NEARLY_ALL)
