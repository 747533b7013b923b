"""The seam for recognisers that know one kind of thing better than the fitting of primitives does."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match
from robostream_bt.perception.thresholds import NEAR


class Specialist(Protocol):
    """Knows some objects by their form, such as a piece of furniture or a user's mesh."""

    def claim(self, group: Sequence[Item], expected: Expected) -> list[Match]:
        """The objects among touching items of one colour, or none. The pixels that it leaves go to others.

        A match that is ``remembered`` keeps its shape and its own frame. One with no key gets that of an
        expected object of its shape and place.
        """
        ...


def claimed(
    items: list[Item], expected: Expected, specialists: Sequence[Specialist]
) -> tuple[list[Match], list[Item]]:
    """What the first specialist to claim any of each group makes of it, and the items that are left."""
    if not (items and specialists):
        return [], items
    matches: list[Match] = []
    for group in groups(items):
        free = unanswered(expected, matches)
        for match in next(filter(None, (one.claim(group, free) for one in specialists)), []):
            matches.append(keyed(match, unanswered(expected, matches)))
    return matches, without(items, matches)


def unanswered(expected: Expected, matches: Sequence[Match]) -> Expected:
    keys = {match.key for match in matches}
    return {key: known for key, known in expected.items() if key not in keys}


def without(items: list[Item], matches: Sequence[Match]) -> list[Item]:
    """The items, less the pixels of the matches."""
    if not matches:
        return items
    free = np.ones(matches[0].item.occupied.size, bool)
    for match in matches:
        free[match.item.pixels] = False
    return [rest for item in items if (rest := item.remasked(item.pixels[free.take(item.pixels)]))]


def keyed(match: Match, expected: Expected) -> Match:
    """With the key of the nearest expected object of its very shape, if it has none and that is near."""
    solid = match.fit.solid
    distances = {
        key: math.dist(known.solid.center, solid.center)
        for key, known in expected.items()
        if known.solid.shape == solid.shape
    }
    key = min(distances, key=distances.__getitem__, default=None)
    return replace(match, key=key) if match.key is None and key and distances[key] <= NEAR else match
