"""What a depth image shows to be empty."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.unknown_space import CELL, UnknownSpace
from robostream_bt.perception import thresholds

_LOWEST = thresholds.RAISED  # what is lower than this is no obstacle to a hand
_NOISE = 0.005  # m at 1 m: two deviations of a typical depth reading


def readings(frame: Frame, camera_pose: Pose, points: Array) -> tuple[Array, Array]:
    """The depth of each of the (N, 3) points, and what was measured on its ray: NaN if it is out of view."""
    lens, local = frame.intrinsics, camera_pose.local(points)
    pixels = lens.project(np.where(local[:, 2:] > 0, local, (1e6, 0, 1))).round()
    in_view = np.all((pixels >= 0) & (pixels < (lens.width, lens.height)), axis=1)
    columns, rows = (pixels * in_view[:, None]).astype(int).T
    measured = np.nan_to_num(frame.depth[rows, columns], nan=0.0, posinf=0.0)
    return local[:, 2], np.where(in_view, measured, np.nan)


def seen_through(frame: Frame, camera_pose: Pose, points: Array) -> Array:
    """Which of the points lie before the surface that was measured. Where there is no depth, none does."""
    depth, measured = readings(frame, camera_pose, points)
    return measured > depth + _NOISE * depth**2


def looked_into(
    unknown: UnknownSpace, frame: Frame, camera_pose: Pose, table_height: float, solids: Sequence[Solid]
) -> UnknownSpace:
    """Without what the frame shows to be empty, and what the ``solids`` are known to take up."""
    cells = np.isfinite(unknown.heights)
    tops = unknown.tops(cells)
    level, open_ = table_height + _LOWEST, np.arange(len(tops))
    while len(open_ := open_[tops[open_, 2] >= level]):
        empty = seen_through(frame, camera_pose, np.insert(tops[open_, :2], 2, level, axis=1))
        tops[open_[empty], 2] = level - CELL if level > table_height + _LOWEST else -np.inf
        level, open_ = level + CELL, open_[~empty]
    left = np.flatnonzero(np.isfinite(tops[:, 2]))
    for solid in solids:
        near = left[np.hypot(*(tops[left, :2] - solid.center[:2]).T) < solid.radius + CELL]
        near = near[np.isfinite(tops[near, 2])]
        tops[near[signed_distance(solid, tops[near] - (0, 0, _LOWEST)) < CELL / 2], 2] = -np.inf
    heights = unknown.heights.copy()
    heights[cells] = tops[:, 2]
    return replace(unknown, heights=heights)
