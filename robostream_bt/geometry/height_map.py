"""A grid of the heights of some points, and a few boxes that cover it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy import ndimage

from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import Kind, Shape, Solid
from robostream_bt.geometry.surfaces import signed_distance

Cells = tuple[slice, slice]

_MOST_BOXES = 24
_COARSER = 1.5  # times the cell
_SKIN, _THINNEST = 0.002, 0.004  # m that a box is wider than its points, and at the least
_FILLED = 0.8  # the share of a row of cells that must be high enough for a box to take the row in


class HeightMap:
    """The highest point in each cell, and how far its points reach along x and y; or NaN."""

    def __init__(self, points: Array, cell: float) -> None:
        self._origin, self._cell = points[:, :2].min(axis=0), cell
        index = ((points[:, :2] - self._origin) / cell).astype(int)
        shape = index.max(axis=0) + 1
        flat = np.ravel_multi_index(index.T, shape)
        extremes = np.full((5, shape.prod()), -np.inf)
        for row, values in zip(extremes, (*points.T, *-points.T[:2]), strict=True):
            np.maximum.at(row, flat, values)
        extremes = np.where(np.isinf(extremes), np.nan, extremes).reshape(5, *shape)
        self._high, self.heights, self._low = extremes[:2], extremes[2], -extremes[3:]

    def fill_hidden(self, hidden_at: Callable[[Array], Array]) -> None:
        """A cell is as high as its neighbours unless a camera sees into it."""
        empty = np.isnan(self.heights)
        if not empty.any():
            return
        nearest = ndimage.distance_transform_edt(empty, return_distances=False, return_indices=True)
        around, middles = self.heights[*nearest], self._origin + (np.argwhere(empty) + 0.5) * self._cell
        heights = np.full(len(middles), np.nan)
        for extreme in (ndimage.minimum_filter, ndimage.maximum_filter):
            tops = extreme(around, 3)[empty]
            hidden = hidden_at(np.column_stack([middles, tops - _THINNEST]))
            heights[hidden] = tops[hidden]
        self.heights[empty] = heights
        self._low[:, empty] = self._high[:, empty] = np.where(np.isnan(heights), np.nan, middles.T)

    def boxes(self, step: float, under: float = math.inf) -> list[Solid]:
        """They rise from z = 0, each to within ``step`` of its cells. None, if it would take too many."""
        found = list(islice(rectangles(self.heights, step, under), _MOST_BOXES + 1))
        return _without_inner([self._box(*each) for each in found]) if len(found) <= _MOST_BOXES else []

    def _box(self, cells: Cells, top: float) -> Solid:
        low, high = (
            np.nanmin(self._low[:, *cells], axis=(1, 2)),
            np.nanmax(self._high[:, *cells], axis=(1, 2)),
        )
        x, y = np.maximum(high - low + _SKIN, _THINNEST)
        return Solid(Shape(Kind.BOX, (x, y, top)), Pose.at((*(low + high) / 2, top / 2)))


def ever_coarser(points: Array, cell: float, hidden_at: Callable[[Array], Array]) -> Iterator[HeightMap]:
    """Maps of the (N, 3) points without end. ``hidden_at`` says of any places which may be solid."""
    while True:
        grid = HeightMap(points, cell)
        grid.fill_hidden(hidden_at)
        yield grid
        cell *= _COARSER


def _without_inner(boxes: list[Solid]) -> list[Solid]:
    kept: list[Solid] = []
    for box in sorted(boxes, key=volume, reverse=True):
        if all(signed_distance(other, box.vertices).max() > _SKIN for other in kept):
            kept.append(box)
    return kept


def rectangles(heights: Array, step: float, under: float = math.inf) -> Iterator[tuple[Cells, float]]:
    """Each with its height, the highest first. Its cells are at most ``step`` lower. Empty cells are NaN.

    A rectangle may reach under earlier ones, over cells that are at most ``under`` higher than itself.
    """
    left = np.nan_to_num(heights, nan=-np.inf)
    while (top := left.max()) > -np.inf:
        row, column = np.unravel_index(left.argmax(), left.shape)
        high = (heights >= top - step) & (heights <= top + under)
        along, across = _grown(high, int(row), int(column)), _grown(high.T, int(column), int(row))[::-1]
        cells = max(along, across, key=lambda cells: np.count_nonzero(left[cells] > -np.inf))
        left[cells] = -np.inf
        yield cells, float(top)


def _grown(mask: Array, row: int, column: int) -> Cells:
    """As far as it goes along the cell's column, and then sideways."""
    rows = _run(mask[:, column], row)
    return rows, _run(mask[rows].mean(axis=0) >= _FILLED, column)


def _run(line: Array, index: int) -> slice:
    gaps = np.flatnonzero(~line)
    return slice(int(gaps[gaps < index].max(initial=-1)) + 1, int(gaps[gaps > index].min(initial=len(line))))
