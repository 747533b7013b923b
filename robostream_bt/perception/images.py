"""Small filters by array slicing, which on crops is several times faster than SciPy's general ones."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array

Window = tuple[slice, slice]
_CROSS = ndimage.generate_binary_structure(2, 1)


def box_sum(image: Array) -> Array:
    """The sum of each 3×3 neighbourhood. On a mask, whose sum is 'or', this dilates."""
    rows = image.copy()
    rows[1:] += image[:-1]
    rows[:-1] += image[1:]
    if rows.shape[1] < 2:
        return rows
    # One run over the flattened image is far quicker than one for each row. It spoils the outer columns.
    total, flat = rows.copy(), rows.ravel()
    total.ravel()[1:-1] += flat[:-2]
    total.ravel()[1:-1] += flat[2:]
    total[:, 0], total[:, -1] = rows[:, 0] + rows[:, 1], rows[:, -1] + rows[:, -2]
    return total


def dilate(mask: Array, pixels: int = 1) -> Array:
    for _ in range(pixels):
        mask = box_sum(mask)
    return mask


def erode(mask: Array, pixels: int = 1) -> Array:
    return ~dilate(~mask, pixels)


def opened(mask: Array) -> Array:
    """Without the lines that are one pixel wide."""
    blocks = np.zeros_like(mask)
    blocks[1:, 1:] = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    return mask & dilate(blocks)


def blur(image: Array, known: Array) -> Array:
    """A weighted mean of the known values in each 5×5 neighbourhood; NaN where there are none."""
    weight = box_sum(box_sum(known.astype(np.uint8))).astype(np.float32)
    weight[weight == 0] = np.nan
    return box_sum(box_sum(image * known)) / weight


def bounds(mask: Array, margin: int) -> Window:
    """The window around all that is true in a mask, of which there must be some."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.s_[
        max(rows[0] - margin, 0) : min(rows[-1] + margin + 1, mask.shape[0]),
        max(columns[0] - margin, 0) : min(columns[-1] + margin + 1, mask.shape[1]),
    ]


def components(mask: Array, min_pixels: int) -> tuple[Array, int]:
    """The connected parts of at least this size, numbered from 1, and how many they are."""
    labels = np.zeros(mask.shape, np.int32)
    if np.count_nonzero(mask) < max(min_pixels, 1):
        return labels, 0
    ndimage.label(mask, _CROSS, labels)
    own = labels[mask]
    kept = np.bincount(own) >= max(min_pixels, 1)
    labels[mask] = (kept.cumsum(dtype=np.int32) * kept).take(own)
    return labels, int(np.count_nonzero(kept))


def pixels_by_label(labels: Array) -> list[Array]:
    """The flat indices of each label above 0 that occurs, in the order of the labels."""
    pixels = np.flatnonzero(labels.ravel() > 0)
    values = labels.take(pixels)
    order = np.argsort(values.astype(np.min_scalar_type(values.max(initial=0))), kind="stable")
    return np.split(pixels[order], np.flatnonzero(np.diff(values[order])) + 1) if len(pixels) else []


def ring(pixels: Array, shape: tuple[int, ...], distance: int) -> Array:
    """The flat indices that are so far beside, above or below these, and not among them."""
    steps = distance * np.array([[1], [-1], [shape[1]], [-shape[1]]])
    return np.setdiff1d((pixels + steps).clip(0, shape[0] * shape[1] - 1), pixels)


def outvoted(pixels: Array, labels: Array, width: int) -> Array:
    """For each of the flat indices, the label (from 0) that prevails among those in its 5×5 neighbourhood."""
    rows, columns = np.divmod(pixels, width)
    rows, columns = rows - rows.min(), columns - columns.min()
    votes = np.zeros((labels.max() + 1, rows.max() + 1, columns.max() + 1), np.uint8)
    votes[labels, rows, columns] = 1
    return np.argmax([box_sum(box_sum(layer))[rows, columns] for layer in votes], axis=0)


def thinned(values: Array, limit: int) -> Array:
    """At most ``limit`` of the values, spread evenly, and off the beat of an image's rows."""
    if len(values) <= limit:
        return values
    return values[(_slots(limit) * (len(values) / limit)).astype(int)]


@cache
def _slots(count: int) -> Array:
    slots = np.arange(count)
    return slots + slots * 0.6180339887 % 1


def shifted(image: Array, offset: tuple[int, int]) -> Array:
    """Moved down and to the right by whole pixels. Its edge is repeated where it leaves a gap."""
    if not any(offset):
        return image
    (down, right), (height, width) = offset, image.shape[:2]
    margins = [(max(way, 0), max(-way, 0)) for way in offset] + [(0, 0)] * (image.ndim - 2)
    kept = image[max(-down, 0) : height - max(down, 0), max(-right, 0) : width - max(right, 0)]
    return np.pad(kept, margins, mode="edge")
