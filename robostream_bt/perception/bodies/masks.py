"""The mask of a body, from the pieces into which its folds have cut it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robostream_bt.perception.chromaticity import could_be, is_tinted
from robostream_bt.perception.images import bounds, dilate
from robostream_bt.perception.objects.items import Item

_REACH = 10  # pixels from the pieces within which a scrap of their colour is theirs
_THIN_AREA, _MOSTLY = 0.05**2, 0.7  # m², and a share of the pixels


def body_mask(pieces: Sequence[Item], others: Sequence[Item]) -> Item:
    """The pieces as one, with the scraps of their colour beside them that none of the ``others`` has."""
    first = max(pieces, key=lambda piece: len(piece.pixels))
    view, mask = first.view, np.zeros(first.occupied.shape, bool)
    mask.put(np.concatenate([piece.pixels for piece in pieces]), True)
    window = bounds(mask, _REACH)
    free = ~view.arm
    for other in others:
        free.put(other.pixels, False)
    color = np.moveaxis(view.frame.color[window], -1, 0).astype(np.float32)
    alike = could_be(color, first.rgb) & (is_tinted(color, view.table.rgb) | (first.occupied[window] > 0))
    scraps = alike & free[window] & ~view.is_bare(np.ravel_multi_index(np.ogrid[window], mask.shape))
    for _ in range(_REACH):
        mask[window] |= dilate(mask[window]) & scraps
    return as_plain(first.remasked(np.flatnonzero(mask)) or first)


def is_mottled(item: Item) -> bool:
    """Whether it is small and of one colour but for its edges, which the lens mixes with what is behind."""
    small = item.area < _THIN_AREA
    return small and could_be(item.view.colors(item.pixels).T, item.rgb).mean() > _MOSTLY


def as_plain(item: Item) -> Item:
    return item if item.plain else replace(item, patch=replace(item.patch, plain=True))
