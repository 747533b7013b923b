"""The space between the objects, as a journal's ``space`` record holds it for the views."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry.height_map import rectangles
from robostream_bt.geometry.unknown_space import CELL, UnknownSpace
from robostream_bt.memory import World
from robostream_bt.runs.journal import Record

_POOL = 3  # cells each way that are drawn as one, at the height of the highest
_STEP = 0.03  # m by which heights may differ under one box
_LEAST = 0.005  # m above the table, below which unknown space is not drawn


def recorded_space(world: World) -> Record:
    """Unknown space is boxes on the table, each as its least x and y, its greatest, and its top."""
    taken = (*world.occupied.boxes, *(obstacle.solid for obstacle in world.obstacles))
    return {
        "table": round(world.table_height, 4),
        "unknown": _boxes(world.unknown, world.table_height),
        "obstacles": [solid.to_json() for solid in taken],
        "keep_out": [zone.solid.to_json() for zone in world.cell.keep_out],
    }


def _boxes(unknown: UnknownSpace, table: float) -> list[list[float]]:
    if not unknown.heights.size:
        return []
    padding = [(0, -side % _POOL) for side in unknown.ceiling.shape]
    fine = np.pad(unknown.ceiling, padding, constant_values=-np.inf)
    heights = fine.reshape(len(fine) // _POOL, _POOL, -1, _POOL).max(axis=(1, 3))
    heights = np.where(heights > table + _LEAST, heights, np.nan)
    boxes = []
    for (rows, columns), top in rectangles(heights, _STEP):
        corners = np.array([(rows.start, columns.start), (rows.stop, columns.stop)]) * _POOL - 0.5
        places = (unknown.origin + CELL * corners).ravel()
        boxes.append(np.round([*places, top], 3).tolist())
    return boxes
