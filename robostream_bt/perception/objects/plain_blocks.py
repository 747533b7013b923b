"""A plain block that stands against printed things. No fold need show between them, but its form does."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Kind
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be, saturation
from robostream_bt.perception.images import components, dilate, erode, pixels_by_label, thinned
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.stacks import is_exact

_PRINTED = 0.15  # share of a block's surface in other colours, from which they are its own
_SHARES = (0.12, 0.8)  # of a piece that such a block may be


def plain_blocks_in(pieces: list[Item]) -> tuple[list[Item], list[Item]]:
    """Those blocks, and the pieces without them."""
    blocks, others = [], []
    for piece in pieces:
        parts = [] if piece.plain or piece.area < 2 * thresholds.LUMP**2 else _parted(piece)
        blocks += parts[:1]
        others += parts[1:] if parts else [piece]
    return blocks, others


def _parted(piece: Item) -> list[Item]:
    """The block, then what lies to each side of it; or nothing."""
    view, pixels = piece.view, piece.pixels
    colors = view.colors(pixels).T
    some = colors[:, :: 1 + len(pixels) // 100]
    some = some[:, saturation(some) > thresholds.VIVID]
    if some.shape[1] < 10:
        return []
    commonest = some[
        :, could_be(some[:, :, None], some[:, None], thresholds.CHROMATICITY_ANGLE).sum(0).argmax()
    ]
    rows, columns = np.divmod(pixels, view.arm.shape[1])
    inside = rows - rows.min() + 1, columns - columns.min() + 1
    whole, own = np.zeros((2, inside[0].max() + 2, inside[1].max() + 2), bool)
    whole[inside], own[inside] = True, could_be(colors, commonest)
    patches, count = components(erode(own), round(_SHARES[0] * len(pixels)))
    if not count:
        return []
    own &= dilate(patches == np.bincount(patches[patches > 0]).argmax(), 2)
    block = piece.remasked(pixels[own[inside]]) if own.sum() < _SHARES[1] * len(pixels) else None
    if block is None or not (block.plain and _stands_by_itself(block)):
        return []
    rest = view.points(thinned(pixels[~own[inside]], 300))
    on_block = np.sum(np.abs(signed_distance(block.fit.solid, rest)) < thresholds.SURFACE_TOLERANCE) / max(
        len(rest), 1
    )
    if on_block * (len(pixels) - len(block.pixels)) > _PRINTED * len(block.pixels):
        return []
    sides = components(whole & ~dilate(own), thresholds.MIN_PIXELS)[0][inside]
    return [block, *filter(None, (piece.remasked(pixels[side]) for side in pixels_by_label(sides)))]


def _stands_by_itself(block: Item) -> bool:
    """A field of colour on a package has no foot on the table, or no top of its own."""
    patch = block.patch
    if (
        patch.bottom > block.view.table.height + thresholds.FRAGMENT
        or patch.top - patch.bottom < thresholds.FRAGMENT
    ):
        return False
    top = patch.points[patch.points[:, 2] > patch.top - thresholds.CONTACT, :2]
    if len(top) < len(patch.points) / 8 or np.linalg.eigvalsh(np.cov(top.T))[0] < thresholds.CONTACT**2:
        return False
    return is_exact(block.fit) and block.fit.solid.shape.kind in (Kind.BOX, Kind.CYLINDER)
