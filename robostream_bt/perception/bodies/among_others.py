"""Frees a body such as a mug or a spoon from a lump in which it has been joined to other colours."""

from __future__ import annotations

import numpy as np

from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.body_search import with_bodies
from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.claims import unanswered
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match

_MOST_COLORS = 4
_NEARLY_ALL = 0.8  # share of a lump's pixels


def with_bodies_freed(matches: list[Match], pieces: list[Item], expected: Expected) -> list[Match]:
    """Parts of several colours may be one toy, but not if one of them is a whole body by itself.

    Args:
        pieces: the masks that the matches were put together from.
    """
    for lump in [match for match in matches if _is_motley(match)]:
        own = [it for it in pieces if it.plain and np.isin(it.pixels[0], lump.item.pixels)]
        parts = [first.joined(others) for first, *others in groups(own)]
        parts = [part for part in parts if not part.is_speck]
        shown = sum(len(part.pixels) for part in parts) / len(lump.item.pixels)
        if not 1 < len(parts) <= _MOST_COLORS or shown < _NEARLY_ALL:
            continue
        others = [match for match in matches if match is not lump]
        found = with_bodies([Match(part, part.fit) for part in parts], parts, unanswered(expected, others))
        if any(match.fit.solid.shape.framed and match.fit.solid.shape.pieces for match in found):
            matches = [*others, *found]
    return matches


def _is_motley(match: Match) -> bool:
    small = match.item.extent < thresholds.BODY_SIZE
    return match.key is None and small and not (match.fit.explains or match.item.plain)
