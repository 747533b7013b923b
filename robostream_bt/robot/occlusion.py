"""What the robot's shapes hide from a camera."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.robot.area import work_area
from robostream_bt.robot.cell import Cell

_GRID = 21  # points along each side of the work area


def work_area_points(cell: Cell) -> Array:
    """A grid on the table, as (N, 3)."""
    xs, ys = np.linspace(*work_area(cell), _GRID).T
    return np.array([(x, y, cell.table_height) for x in xs for y in ys])


def occluded(points: Array, eye: Array, solids: Iterable[Solid], margin: float = 0.0) -> Array:
    """Which of the points lie behind or in any of the solids, each grown by ``margin`` all round."""
    rays, hidden = points - eye, np.zeros(len(points), bool)
    directions = rays / np.linalg.norm(rays, axis=1, keepdims=True)
    for solid in solids:
        x, y, z = (side + 2 * margin for side in solid.shape.size)
        ahead = solid.center - eye
        if (aside := ahead @ ahead - (x * x + y * y + z * z) / 4) > 0 and (directions @ ahead).max(
            initial=0
        ) ** 2 < aside:
            continue  # Every ray passes its bounding sphere.
        hull = Shape(Kind.CYLINDER if solid.shape.round else Kind.BOX, (x, y, z), solid.shape.round)
        hidden |= raycast(replace(solid, shape=hull), eye, rays) < 1
    return hidden
