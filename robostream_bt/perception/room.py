"""Tells what stands on the table from the room around it: walls, furniture and the table's own lip."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import shapely
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import dilate, opened
from robostream_bt.perception.table import Table

_INSIDE = 0.25  # share of a heap that lies over the visible table if it stands on it
_FOOT = 8  # cells along which a heap meets the table if it does so otherwise
_LEAST_WALL = 30  # cells


def on_the_table(table: Table, depth: Array, points: Array, least_height: Array) -> Array:
    """Which cells of a coarse picture show the table, or something that stands on it."""
    height, inset = points[..., 2] - table.height, table.inset(points[..., :2])
    above, raised = (depth > 0) & (height > -thresholds.RAISED), (depth > 0) & (height > least_height)
    scale = np.maximum(depth, 1)
    heaps, count = _connected(raised, depth, thresholds.HEAP_GAP * scale)

    def cells(where: Array) -> Array:
        return np.bincount(heaps[where], minlength=count + 1)

    sizes, edge = cells(raised).clip(1), thresholds.TABLE_EDGE * scale
    areas = ndimage.label(opened(above & ~raised))[0]
    top = (np.bincount(areas[inset >= 0], minlength=areas.max() + 1) > 0)[areas] & (areas > 0)
    foot = raised & dilate(top) & (height < thresholds.AFLOAT * scale)
    standing = (cells(raised & (inset > 0)) > _INSIDE * sizes) | (cells(foot) >= _FOOT)
    along_the_edge = cells(raised & (inset < edge)) > (1 - _INSIDE) * sizes
    room = np.zeros(count + 1, bool)
    for heap in np.flatnonzero(sizes > _LEAST_WALL):
        own = heaps == heap
        length, rise = np.hypot(*np.ptp(points[own][:, :2], axis=0)), height[own].max()
        lip = length > thresholds.LIP_LENGTH and rise < thresholds.LIP_HEIGHT
        room[heap] = length > thresholds.ROOM_SIZE or (along_the_edge[heap] and (lip or own[0].any()))
    standing[0] = False
    standing &= ~room
    if (cells(raised) * ~standing * ~room).any() and (outside := standing[heaps] & (inset < 0)).any():
        # The near wall of a bin hides the table under what stands close behind it.
        reach = shapely.linestrings(
            np.vstack([table.outline.exterior.coords, points[outside, :2]])
        ).convex_hull
        enclosed = raised.copy()
        enclosed[raised] = replace(table, outline=reach).inset(points[raised, :2]) > 0
        standing |= (cells(enclosed) > (1 - _INSIDE) * sizes) & ~room
    # What leans against a wall stands well within the table's outline.
    walls = dilate(room[heaps], 2) & (inset < edge)
    return above & ~walls & ((inset >= 0) | (top & (inset > -2 * edge)) | standing[heaps])


def _connected(mask: Array, depth: Array, gap: Array) -> tuple[Array, int]:
    """Labels for the parts of the mask, which are cut wherever depth changes by the gap."""
    joints = np.zeros((2 * mask.shape[0] - 1, 2 * mask.shape[1] - 1), bool)
    joints[::2, ::2] = mask
    joints[1::2, ::2] = mask[1:] & mask[:-1] & (np.abs(np.diff(depth, axis=0)) < gap[1:])
    joints[::2, 1::2] = mask[:, 1:] & mask[:, :-1] & (np.abs(np.diff(depth, axis=1)) < gap[:, 1:])
    labels, count = ndimage.label(joints)
    return labels[::2, ::2], count
