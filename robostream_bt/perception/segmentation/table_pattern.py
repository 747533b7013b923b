"""The colours that a table has besides its main one: those of a cloth, of tiles, or of its grain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import brightness
from robostream_bt.perception.images import dilate, opened, thinned
from robostream_bt.perception.thresholds import MARKER_SIZE, PATTERN_SPREAD, SHEEN
from robostream_bt.perception.view import View

_LEVELS, _FINE = 16, 32  # of each channel: to find its colours by, and to tell others from them
_SAMPLES = 600
_TILE = 16  # cells of the coarse grid
_SHADES = np.linspace(0.45, 1, 12)[:, None]  # what a shadow may leave of its colours
_FEWEST = 20  # cells; less is no pattern, however it is spread
_ALIKE, _COMMON = 12, 0.02  # levels of each channel; share of the bare table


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
        shades = thinned(color[known[bins] & view.over_table & low], _SAMPLES)[:, None] * _SHADES
        cube = np.zeros((_FINE,) * 3, bool)
        cube.put(_bins(shades.astype(np.uint8), _FINE), True)
        return cls(ndimage.maximum_filter(cube, 3).ravel())

    def shows(self, color: Array) -> Array:
        """Where a uint8 image has one of its colours."""
        return (
            np.zeros(color.shape[:-1], bool) if self.known is None else self.known.take(_bins(color, _FINE))
        )


def is_common_on_table(view: View, occupied: Array, color: Array) -> bool:
    """Whether the bare table has that colour in many places. ``occupied`` is above 0 on any object."""
    bare = view.frame.color[view.grid][view.over_table & (occupied[view.grid] == 0)]
    return bool(np.count_nonzero(np.abs(bare - color).max(axis=1) < _ALIKE) > _COMMON * len(bare))


def _bins(color: Array, levels: int = _LEVELS) -> Array:
    red, green, blue = np.moveaxis(color // (256 // levels), -1, 0).astype(np.intp)
    return (red * levels + green) * levels + blue
