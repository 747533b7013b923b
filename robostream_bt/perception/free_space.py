"""What a depth image shows to be empty."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.unknown_space import CELL, UnknownSpace
from robostream_bt.perception.thresholds import DEPTH_NOISE, RAISED
from robostream_bt.perception.view import clean_depth

_LOWEST = RAISED  # what is lower than this is no obstacle to a hand
_RUNGS = 6  # heights that are tried at once, after the lowest has settled most cells


def readings(frame: Frame, camera_pose: Pose, points: Array) -> tuple[Array, Array]:
    """The depth of each of the (N, 3) points, and what was measured on its ray: NaN if it is out of view."""
    local = camera_pose.local(points).T
    return local[2], _measured(frame, local)


def seen_through(frame: Frame, camera_pose: Pose, points: Array) -> Array:
    """Which of the points lie before the surface that was measured. Where there is no depth, none does."""
    return _is_empty(frame, camera_pose.local(points).T)


def _measured(frame: Frame, local: Array) -> Array:
    """For points of the optical frame, as (3, ...)."""
    lens, (x, y, depth) = frame.intrinsics, local
    nearness = 1 / np.maximum(depth, 1e-6)
    columns, rows = np.rint(x * nearness * lens.fx + lens.cx), np.rint(y * nearness * lens.fy + lens.cy)
    in_view = (depth > 0) & (columns >= 0) & (columns < lens.width) & (rows >= 0) & (rows < lens.height)
    pixels = ((rows * lens.width + columns) * in_view).astype(int)
    return np.where(in_view, clean_depth(frame.depth.take(pixels)), np.nan)


def _is_empty(frame: Frame, local: Array) -> Array:
    return _measured(frame, local) > local[2] + DEPTH_NOISE * local[2] ** 2


def looked_into(
    unknown: UnknownSpace, frame: Frame, camera_pose: Pose, table_height: float, solids: Sequence[Solid]
) -> UnknownSpace:
    """Without what the frame shows to be empty, and what the ``solids`` are known to take up."""
    cells = np.isfinite(unknown.heights)
    tops = unknown.tops(cells)
    tops[:, 2] = _below_the_empty(tops, table_height + _LOWEST, frame, camera_pose)
    left = np.flatnonzero(np.isfinite(tops[:, 2]))
    for solid in solids:
        near = left[np.hypot(*(tops[left, :2] - solid.center[:2]).T) < solid.radius + CELL]
        near = near[np.isfinite(tops[near, 2])]
        tops[near[signed_distance(solid, tops[near] - (0, 0, _LOWEST)) < CELL / 2], 2] = -np.inf
    heights = unknown.heights.copy()
    heights[cells] = tops[:, 2]
    return replace(unknown, heights=heights)


def _below_the_empty(tops: Array, floor: float, frame: Frame, camera_pose: Pose) -> Array:
    """The z of each top, lowered to a cell under the lowest place below it that is seen to be empty."""
    feet, up = camera_pose.local(tops * (1, 1, 0)).T.copy(), camera_pose.rotation[2, :, None, None]
    heights, open_, rungs = tops[:, 2].copy(), np.arange(len(tops)), np.arange(1)
    while len(open_ := open_[heights[open_] >= floor + CELL * rungs[0]]):
        levels = floor + CELL * rungs[:, None]
        empty = _is_empty(frame, feet.take(open_, axis=1)[:, None] + up * levels) & (levels <= heights[open_])
        found = empty.any(axis=0)
        heights[open_[found]] = levels[empty[:, found].argmax(axis=0), 0] - CELL if rungs[0] else -np.inf
        open_, rungs = open_[~found], rungs[-1] + np.arange(1, _RUNGS + 1)
    return heights
