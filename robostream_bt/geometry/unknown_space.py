"""Space in which something could stand that no camera has seen."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import ndimage

from robostream_bt.geometry.pose import Array

#: The side of a cell, in metres.
CELL = 0.005
_NARROWEST = 3  # cells that the smallest thing covers each way; a narrower sliver hides nothing


@dataclass(frozen=True, eq=False)
class UnknownSpace:
    """A height map. Things stand on something, so above the lowest place that was seen empty there is none.

    Attributes:
        origin: x and y of the first cell's centre.
        heights: for each cell, the z up to which it has not been seen into; -inf if all of it has.
    """

    origin: Array = field(default_factory=lambda: np.zeros(2))
    heights: Array = field(default_factory=lambda: np.zeros((0, 0)))

    @classmethod
    def over(cls, low: Array, high: Array, height: float) -> UnknownSpace:
        """All of a rectangle, up to that z."""
        return cls(low, np.full(np.ceil((high - low) / CELL).astype(int) + 1, height))

    @cached_property
    def ceiling(self) -> Array:
        """The highest that a hidden thing can reach in each cell."""
        return ndimage.grey_opening(self.heights, _NARROWEST) if self.heights.size else self.heights

    @cached_property
    def top(self) -> float:
        return float(self.ceiling.max(initial=-np.inf))

    def tops(self, cells: Array) -> Array:
        """The highest unknown point of each cell that the mask selects, as (N, 3)."""
        return np.column_stack([self.origin + CELL * np.argwhere(cells), self.heights[cells]])

    def depth(self, points: Array) -> Array:
        """How far each of the (..., 3) points lies below the ceiling; negative above it."""
        if not self.heights.size:
            return np.full(points.shape[:-1], -np.inf)
        rows, columns = (np.rint((points[..., n] - self.origin[n]) / CELL).astype(int) for n in (0, 1))
        height, width = self.heights.shape
        mapped = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return np.where(mapped, self.ceiling[rows * mapped, columns * mapped], -np.inf) - points[..., 2]
