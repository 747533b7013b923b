"""The colour that the bare table has at each pixel of a picture, be it plain or patterned."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import thinned

#: A pixel is table within this many times the usual departure from the fitted colour, and not at twice that.
SPREAD = 3.0
LEAST_SPREAD = 2.0  # levels
_STRIDE = 6  # The colours are fitted to every so-manyth row and column.
_MOST_COLORS = 3
_ALIKE = 14  # levels within which samples start as one colour
_TILE, _EVERYWHERE = 64, 0.6  # pixels; a pattern's colour is on this share of the table's tiles
_SHADOW, _IN_SHADOW = 0.45, 0.1  # the least light in one, and what it counts against a colour per level lost


def fit_table(color: Array, on_table: Array) -> tuple[Array, float, bool]:
    """The table's lit colour, channels first; the usual departure from it; and whether it has a pattern.

    Each of its colours is a quadratic in row and column. A pixel gets the one that is nearest in any shade.
    """
    height, width = on_table.shape
    y = np.linspace(-1, 1, height, dtype=np.float32)[:, None]
    x = np.linspace(-1, 1, width, dtype=np.float32)
    terms = np.stack(np.broadcast_arrays(np.float32(1), x, y, x * y, x * x, y * y))
    rows, columns = (_STRIDE * index for index in np.nonzero(on_table[::_STRIDE, ::_STRIDE]))
    basis, samples = terms[:, rows, columns].T, color[:, rows, columns].T
    groups = _pattern(basis, samples, rows // _TILE * width + columns // _TILE)
    if len(groups) < 2:
        weights, spread = _fitted(basis, samples, length((samples - np.median(samples, axis=0)).T))
        return np.tensordot(weights.T, terms, 1), spread, False
    tables = np.array([np.tensordot(weights.T, terms, 1) for weights, _ in groups])
    light = ((tables * color).sum(axis=1) / np.square(tables).sum(axis=1).clip(1)).clip(_SHADOW, 1)[:, None]
    gaps = [
        length(color - lit * table) + _IN_SHADOW * length((1 - lit) * table)
        for lit, table in zip(light, tables, strict=True)
    ]
    nearest = np.take_along_axis(tables, np.argmin(gaps, axis=0)[None, None], axis=0)[0]
    return nearest, max(spread for _, spread in groups), True


def length(color: Array) -> Array:
    return np.sqrt(np.square(color).sum(axis=0))


def _pattern(basis: Array, samples: Array, tiles: Array) -> list[tuple[Array, float]]:
    """The fit of each colour that is found all over the table, the commonest first."""
    found: list[tuple[Array, float]] = []
    left, everywhere = np.arange(len(samples)), _EVERYWHERE * len(np.unique(tiles))
    for _ in range(_MOST_COLORS + 1):  # One may be a shadow.
        if len(left) < max(everywhere, len(basis.T)):
            break
        some = samples[thinned(left, 200)]
        commonest = some[(length((some[:, None] - some).T) < _ALIKE).sum(axis=0).argmax()]
        own = length((samples[left] - commonest).T) < _ALIKE
        for _ in range(3):
            weights, spread = _fitted(basis[left[own]], samples[left[own]], np.zeros(own.sum()))
            own = length((samples[left] - basis[left] @ weights).T) < max(2 * SPREAD * spread, _ALIKE)
        if len(np.unique(tiles[left[own]])) > everywhere and own.sum() > len(samples) / 12:
            found.append((weights, spread))
        left = left[~own]
    return found


def _fitted(basis: Array, samples: Array, departure: Array) -> tuple[Array, float]:
    """The weights of a fit that leaves outliers out, and the usual departure from it."""
    for _ in range(3):
        bare = departure <= SPREAD * np.median(departure)
        weights = np.linalg.lstsq(basis[bare], samples[bare], rcond=None)[0]
        departure = length((samples - basis @ weights).T)
    return weights, max(float(np.median(departure)), LEAST_SPREAD)
