"""Covers a grid of heights with a few boxes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry.pose import Array

Cells = tuple[slice, slice]

_FILLED = 0.8  # the share of a row of cells that must be high enough for a box to take the row in


def rectangles(heights: Array, step: float) -> Iterator[Cells]:
    """Each over cells that are within ``step`` of its highest, the highest first. Empty cells are NaN."""
    left = np.nan_to_num(heights, nan=-np.inf)
    while (top := left.max()) > -np.inf:
        row, column = np.unravel_index(left.argmax(), left.shape)
        high = heights >= top - step
        along, across = _grown(high, int(row), int(column)), _grown(high.T, int(column), int(row))[::-1]
        cells = max(along, across, key=lambda cells: np.count_nonzero(left[cells] > -np.inf))
        left[cells] = -np.inf
        yield cells


def _grown(mask: Array, row: int, column: int) -> Cells:
    """As far as it goes along the cell's column, and then sideways."""
    rows = _run(mask[:, column], row)
    return rows, _run(mask[rows].mean(axis=0) >= _FILLED, column)


def _run(line: Array, index: int) -> slice:
    gaps = np.flatnonzero(~line)
    return slice(int(gaps[gaps < index].max(initial=-1)) + 1, int(gaps[gaps > index].min(initial=len(line))))
