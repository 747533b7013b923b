"""Whether one object stands between two others."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.goals.meaning import Meaning
from robostream_bt.memory import World

#: How far its centre may be from the line that joins theirs, as a share of that line's length.
_ASIDE = 0.25
#: And how far along that line it must be from either end.
_FROM_END = 0.15


def is_between(points: Array, first: Array, second: Array) -> Array:
    """Which of the (..., 2 or 3) points are between two others, seen from above."""
    x, y = line = (second - first)[:2]
    offsets, squared = points[..., :2] - first[:2], line @ line
    along, aside = offsets @ line, np.abs(offsets @ (-y, x))
    return (np.minimum(along, squared - along) > _FROM_END * squared) & (aside <= _ASIDE * squared)


def _between(world: World, *ids: str) -> bool:
    return bool(is_between(*(world[id].solid.center for id in ids)))


MEANINGS = {"between": Meaning("between(A, B, C)", "A is between B and C, seen from above", _between)}
