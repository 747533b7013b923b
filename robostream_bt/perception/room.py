"""Tells what stands on the table from the room around it: walls, furniture and the table's own rim."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import dilate, opened
from robostream_bt.perception.table import Table
from robostream_bt.perception.walls import find_walls

_INSIDE = 0.25  # share of a heap that lies over the visible table if it stands on it
_FOOT = 8  # cells along which a heap meets the table if it does so otherwise
_LEAST_WALL = 30  # cells
_HIDDEN = 0.3  # m of the table that a near wall may hide


def on_the_table(table: Table, depth: Array, points: Array, least_height: Array) -> Array:
    """Which cells of a coarse picture show the table, or something that stands on it."""
    height, inset = points[..., 2] - table.height, table.inset(points[..., :2])
    above, raised = (depth > 0) & (height > -thresholds.RAISED), (depth > 0) & (height > least_height)
    scale, walled = np.maximum(depth, 1), np.zeros_like(raised)
    outer = raised & (inset < 2 * thresholds.TABLE_EDGE) & (inset > -_HIDDEN)
    if np.count_nonzero(outer) > _LEAST_WALL and (walls := find_walls(table, points[outer])):
        walled[above] = np.any([wall.holds(points[above]) for wall in walls], axis=0)
        above, raised = above & ~walled, raised & ~walled
        inset = _widened(table, np.vstack([wall.ends for wall in walls])).inset(points[..., :2])
    heaps, count = _connected(raised, depth, thresholds.HEAP_GAP * scale)

    def cells(where: Array) -> Array:
        return np.bincount(heaps[where], minlength=count + 1)

    sizes, edge = cells(raised).clip(1), thresholds.TABLE_EDGE * scale
    areas = ndimage.label(opened(above & ~raised))[0]
    top = (np.bincount(areas[inset >= 0], minlength=areas.max() + 1) > 0)[areas] & (areas > 0)
    foot = raised & dilate(top) & (height < thresholds.AFLOAT * scale)
    standing = (cells(raised & (inset > 0)) > _INSIDE * sizes) | (cells(foot) >= _FOOT)
    along_the_edge = cells(raised & (inset < edge)) > (1 - _INSIDE) * sizes
    room = along_the_edge & np.isin(np.arange(count + 1), heaps[0][raised[0]])
    for heap in np.flatnonzero(sizes > _LEAST_WALL):
        room[heap] |= np.hypot(*np.ptp(points[heaps == heap][:, :2], axis=0)) > thresholds.ROOM_SIZE
    standing[0] = False
    standing &= ~room
    if (cells(raised) * ~standing * ~room).any() and (outside := standing[heaps] & (inset < 0)).any():
        # The near wall of a bin hides the table under what stands close behind it.
        enclosed = raised.copy()
        enclosed[raised] = _widened(table, points[outside, :2]).inset(points[raised, :2]) > 0
        standing |= (cells(enclosed) > (1 - _INSIDE) * sizes) & ~room
    # What leans against a wall stands well within the table's outline.
    beside = dilate(room[heaps], 2) & (inset < edge)
    return above & ~beside & ((inset >= 0) | (top & (inset > -2 * edge)) | standing[heaps])


def _widened(table: Table, points: Array) -> Table:
    return replace(
        table, outline=shapely.linestrings(np.vstack([table.outline.exterior.coords, points])).convex_hull
    )


def _connected(mask: Array, depth: Array, gap: Array) -> tuple[Array, int]:
    """Labels for the parts of the mask, which are cut wherever depth changes by the gap."""
    joints = np.zeros((2 * mask.shape[0] - 1, 2 * mask.shape[1] - 1), bool)
    joints[::2, ::2] = mask
    joints[1::2, ::2] = mask[1:] & mask[:-1] & (np.abs(np.diff(depth, axis=0)) < gap[1:])
    joints[::2, 1::2] = mask[:, 1:] & mask[:, :-1] & (np.abs(np.diff(depth, axis=1)) < gap[:, 1:])
    labels, count = ndimage.label(joints)
    return labels[::2, ::2], count
