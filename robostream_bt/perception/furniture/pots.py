"""A pot with its lid on looks solid. The lid gives it away."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.geometry import Kind
from robostream_bt.geometry.lids import LID, closes, misfit
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception.objects.recognition import Match


def with_pots(matches: list[Match]) -> list[Match]:
    """Each box or cylinder that a lid of its size lies on is taken to be open above."""
    lids = [match.fit.solid for match in matches if match.fit.solid.shape.noun == LID]

    def opened(match: Match) -> Match:
        solid = match.fit.solid
        plain = solid.shape.kind in (Kind.BOX, Kind.CYLINDER) and is_upright(solid)
        if not (plain and any(not misfit(lid, solid) and closes(lid, solid) for lid in lids)):
            return match
        pot = replace(solid, shape=replace(solid.shape, kind=Kind.TRAY))
        return replace(match, fit=replace(match.fit, solid=pot))

    return list(map(opened, matches))
