"""Let a model's masks say which pieces make one object.

The edges stay those of depth, which are what shapes are fitted to: a model's are a pixel or two off, and
follow a colour image that is never quite aligned.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.thresholds import MASK_PART, OWN_BLOCK, WITHIN_MASK


def with_overlooked(pieces: Array, masks: Sequence[Array]) -> tuple[Array, Array]:
    """The labels with one more for each mask where they have next to nothing, and where those are."""
    overlooked = np.zeros(pieces.shape, bool)
    for mask in sorted(masks, key=np.count_nonzero, reverse=True):
        if np.count_nonzero(pieces[mask]) < MASK_PART * np.count_nonzero(mask):
            overlooked |= mask & (pieces == 0)
            pieces = np.where(mask & (pieces == 0), pieces.max() + 1, pieces)
    return pieces, overlooked


def regrouped(items: list[Item], masks: Sequence[Array]) -> list[Item]:
    """The items that one mask holds are joined, and one that several masks share is cut between them."""
    if not masks:
        return items
    masks = sorted(masks, key=np.count_nonzero, reverse=True)
    groups: dict[int | Item, list[Item]] = {}
    for item in items:
        for part in [item] if _is_block(item) else _cut(item, masks):
            holders = (n for n, mask in enumerate(masks) if mask.take(part.pixels).mean() > WITHIN_MASK)
            groups.setdefault(next(holders, part), []).append(part)
    return [whole for group in groups.values() for whole in _joined(group)]


def _is_block(item: Item) -> bool:
    return item.plain and item.fit.explains and sorted(item.fit.solid.shape.size)[1] >= OWN_BLOCK


def _joined(group: list[Item]) -> list[Item]:
    body, *others = sorted(group, key=lambda item: -len(item.pixels))
    apart = [item for item in others if _stands_alone(item, body)]
    return [body.joined(item for item in others if item not in apart), *apart]


def _stands_alone(item: Item, body: Item) -> bool:
    """Two blocks stay two, as a model readily takes a tower, or a tray with its load, for one thing."""
    small = len(item.pixels) < MASK_PART * len(body.pixels)
    handle = small and could_be_one(item.rgb, body.rgb)
    return _is_block(item) and (item.fit.whole or (_is_block(body) and not handle))


def _cut(item: Item, masks: Sequence[Array]) -> list[Item]:
    owner = np.full(len(item.pixels), -1)
    for number, mask in enumerate(masks):
        inside = mask.take(item.pixels) & (owner < 0)
        if inside.mean() > MASK_PART and inside.sum() > WITHIN_MASK * mask.sum():
            owner[inside] = number
    owned = owner >= 0
    if len(np.unique(owner[owned])) < 2:
        return [item]
    places = np.column_stack(np.divmod(item.pixels, item.occupied.shape[1]))
    owner[~owned] = owner[owned][KDTree(places[owned]).query(places[~owned])[1]]
    return [part for number in np.unique(owner) if (part := item.remasked(item.pixels[owner == number]))]
