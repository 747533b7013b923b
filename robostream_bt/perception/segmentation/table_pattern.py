"""The colours that a table has besides its main one: those of a cloth, of tiles, or of its grain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import brightness
from robostream_bt.perception.images import dilate, opened
from robostream_bt.perception.thresholds import MARKER_SIZE, PATTERN_SPREAD, SHEEN
from robostream_bt.perception.view import View

_LEVELS = 16  # of each channel
_TILE = 16  # cells of the coarse grid
_SHADES = np.linspace(0.5, 0.9, 5)[:, None]  # what a shadow may leave of its colours
_FEWEST = 20  # cells; less is no pattern, however it is spread


@dataclass(frozen=True, eq=False)
class TablePattern:
    """``known`` is true for each bin of colours that belongs to the pattern; None for a plain table."""

    known: Array | None

    @classmethod
    def of(cls, view: View, tinted: Array, raised: Array) -> TablePattern:
        """A marker is small and alone. A pattern is spread over the table, or comes in large patches."""
        low = ~dilate(raised)
        flat = tinted & low
        if np.count_nonzero(flat) < _FEWEST:
            return cls(None)
        color = view.frame.color[view.grid]
        bins = _bins(color)
        rows, columns = np.indices(flat.shape) // _TILE
        tiles = rows * (columns.max() + 1) + columns
        dark = brightness(np.moveaxis(color, -1, 0)) * SHEEN < brightness(view.table.rgb)
        other = flat | (dark & view.over_table & low)
        found = np.unique(bins[other] + tiles[other] * _LEVELS**3) % _LEVELS**3
        table_tiles = np.count_nonzero(np.bincount(tiles[view.over_table & ~raised]))
        known = np.bincount(found, minlength=_LEVELS**3) > max(PATTERN_SPREAD * table_tiles, 4)
        patches, _ = ndimage.label(opened(flat & ~known[bins]))
        for patch in np.flatnonzero(np.bincount(patches.ravel())[1:] > _FEWEST) + 1:
            own = patches == patch
            if np.hypot(*np.ptp(view.coarse_points[own][:, :2], axis=0)) > MARKER_SIZE:
                known |= np.bincount(bins[own], minlength=_LEVELS**3) > _FEWEST / 4
        if not known.any():
            return cls(None)
        cube = known.reshape((_LEVELS,) * 3)
        shaded = ((np.argwhere(cube)[:, None] + 0.5) * _SHADES).astype(int)
        cube[*shaded.reshape(-1, 3).T] = True
        return cls(ndimage.maximum_filter(cube, 3).ravel())

    def shows(self, color: Array) -> Array:
        """Where a uint8 image has one of its colours."""
        return np.zeros(color.shape[:-1], bool) if self.known is None else self.known.take(_bins(color))


def _bins(color: Array) -> Array:
    red, green, blue = np.moveaxis(color // (256 // _LEVELS), -1, 0).astype(np.intp)
    return (red * _LEVELS + green) * _LEVELS + blue
