"""Two objects cannot share their room, so what lies within a body of its own colour is a part of that."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.thresholds import CONTACT


def without_doubles(matches: list[Match]) -> list[Match]:
    """With the pixels of each such part given to its body."""
    bodies = [it for it in matches if it.fit.solid.shape.framed and it.fit.solid.shape.pieces]
    for body in bodies:
        if parts := [it for it in matches if it not in bodies and _lies_within(it, body)]:
            whole = replace(body, item=body.item.joined(part.item for part in parts))
            matches = [whole if it is body else it for it in matches if it not in parts]
    return matches


def _lies_within(part: Match, body: Match) -> bool:
    if part.key is not None or not could_be_one(part.item.rgb, body.item.rgb):
        return False
    inner, outer = part.fit.solid, body.fit.solid
    return bool(
        signed_distance(outer, inner.center[None])[0] < 0
        and signed_distance(outer, inner.vertices).max() < CONTACT
    )
