"""Space that is taken by something that is no object, such as a wall, a post or a person's arm."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import ndimage

from robostream_bt.geometry.height_map import rectangles
from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import Kind, Shape, Solid

#: The side of a voxel, in metres.
VOXEL = 0.03


@dataclass(frozen=True, eq=False)
class OccupiedSpace:
    """``voxels`` has a row of x, y and z indices for each cube of the base frame's grid that is taken."""

    voxels: Array = field(default_factory=lambda: np.zeros((0, 3)))

    @classmethod
    def around(cls, points: Array, fewest: int = 1) -> OccupiedSpace:
        """The voxels that hold at least so many of the (N, 3) points."""
        voxels, counts = np.unique(np.floor(points / VOXEL), axis=0, return_counts=True)
        return cls(voxels[counts >= fewest])

    @property
    def centers(self) -> Array:
        return (self.voxels.reshape(-1, 3) + 0.5) * VOXEL

    @cached_property
    def lumps(self) -> tuple[Solid, ...]:
        """A box around each of its connected parts."""
        if not self.voxels.size:
            return ()
        origin, grid = self._grid
        return tuple(
            _box(origin, *it) for it in ndimage.find_objects(ndimage.label(grid, np.ones((3, 3, 3)))[0])
        )

    @cached_property
    def boxes(self) -> tuple[Solid, ...]:
        """Few boxes that cover it: rectangles in each layer, each as high as it repeats."""
        if not self.voxels.size:
            return ()
        origin, grid = self._grid
        left, boxes = grid.copy(), []
        for layer in range(grid.shape[2]):
            for (rows, columns), _ in rectangles(np.where(left[..., layer], 0.0, np.nan), 0.0):
                layers = 1 + int(np.append(grid[rows, columns, layer + 1 :].all(axis=(0, 1)), False).argmin())
                left[rows, columns, layer : layer + layers] = False
                boxes.append(_box(origin, rows, columns, slice(layer, layer + layers)))
        return tuple(boxes)

    @property
    def _grid(self) -> tuple[Array, Array]:
        """The least indices, and which voxels are taken from there on."""
        voxels = self.voxels.reshape(-1, 3).astype(int)
        origin = voxels.min(axis=0)
        grid = np.zeros(np.ptp(voxels, axis=0) + 1, bool)
        grid[*(voxels - origin).T] = True
        return origin, grid


def _box(origin: Array, *spans: slice) -> Solid:
    low, high = np.array([(span.start, span.stop) for span in spans]).T
    return Solid(Shape(Kind.BOX, tuple((high - low) * VOXEL)), Pose.at((origin + (low + high) / 2) * VOXEL))
