"""How the pieces of a picture meet: across a gap in depth, in contact, or along a ridge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from robostream_bt.geometry import Array
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.thresholds import BEHIND, RIDGE_SLOPE, TOUCH

_SEAM = 3  # pixels between the two sides of a border, so that a line without depth does not hide it
_FLANK = 4  # pixels to either side over which the surface is seen to fall away
_FEWEST = 4  # pairs of pixels; fewer may be flying ones


@dataclass(frozen=True, eq=False)
class Borders:
    """Symmetric matrices over the pieces, which count pairs of pixels across each border.

    Attributes:
        length: all of them.
        close: those less than ``BEHIND`` apart in depth, as where one part of a thing hides another.
        contact: those that touch.
        ridge: those at which the surface falls away on both sides, as it does at an object's own edge.
        smooth: those across which the surface runs on, so that only colour parts them.
    """

    length: Array
    close: Array
    contact: Array
    ridge: Array
    smooth: Array

    @classmethod
    def of(cls, items: Sequence[Item]) -> Borders:
        view, count = items[0].view, len(items)
        depth, width = view.frame.depth, view.arm.shape[1]
        owner = np.full(depth.size, -1, np.int16)
        for number, item in enumerate(items):
            owner[item.pixels] = number
        pixels = np.concatenate([item.pixels for item in items])
        own = owner.take(pixels)
        other = owner.take(pixels + _SEAM * np.array([[1], [width]]), mode="clip").ravel()
        across = np.flatnonzero((other >= 0) & (other != np.tile(own, 2)))
        down, index = np.divmod(across, len(pixels))
        here, steps, own, other = pixels[index], np.where(down, width, 1), own[index], other[across]
        line = here + np.array([[-_FLANK], [0], [_SEAM], [_SEAM + _FLANK]]) * steps
        before, near, far, after = depth.take(line, mode="clip")
        gap = np.where((near > 0) & (far > 0), np.abs(near - far), np.inf)
        contact = gap < TOUCH * np.maximum(near, 1)
        flanked = (owner.take(line[0], mode="clip") == own) & (owner.take(line[3], mode="clip") == other)
        fall = (before - near + after - far) / 2 * abs(view.frame.intrinsics.fx) / _FLANK
        ridge = contact & flanked & (before > 0) & (after > 0) & (fall > RIDGE_SLOPE * near)
        smooth = contact & (before > 0) & (after > 0) & (fall > -RIDGE_SLOPE * near)
        pairs = own.astype(int) * count + other
        tallies = (
            np.bincount(pairs[which], minlength=count**2).reshape(count, count)
            for which in (np.s_[:], gap < BEHIND, contact, ridge, smooth)
        )
        return cls(*(tally + tally.T for tally in tallies))

    @property
    def touching(self) -> Array:
        return self.contact >= _FEWEST


def linked_groups(links: Array) -> list[Array]:
    """The indices of each set that a symmetric matrix of links connects."""
    groups = DisjointSet(range(len(links)))
    for first, second in np.argwhere(links).tolist():
        groups.merge(first, second)
    return [np.array(sorted(group)) for group in groups.subsets()]


def united(items: Sequence[Item], links: Array) -> list[Item]:
    """One item for each linked group."""
    if not links.any():
        return list(items)
    return [items[first].joined(items[other] for other in rest) for first, *rest in linked_groups(links)]
