"""A move_group's map of the occupied space."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance

#: MoveIt's name for it.
OCTOMAP = "<octomap>"
_NODE = np.dtype([("log_odds", "<f4"), ("children", "u1")])
_LEVELS = 16
_NOISE = 0.01  # m by which a depth camera may be off
_FREE = -2.0  # the log-odds at which OctoMap clamps a free cell
_HALF_DIAGONAL = math.sqrt(3) / 2


@dataclass(frozen=True, eq=False)
class Octomap:
    """``data`` is OctoMap's full format: depth first, each node's log-odds and a bit for each child."""

    data: bytes
    resolution: float
    pose: Pose

    def without(self, table_height: float, known: Iterable[Solid]) -> Octomap:
        """With the cells of the table and of known things freed, or nothing could be picked up."""
        indices, centres, sides = _occupied_leaves(self.data)
        points = self.pose.apply(centres * self.resolution)
        # A merged cell is freed only if each of the cells in it would be.
        reach = _NOISE + _HALF_DIAGONAL * self.resolution * (2 - sides)
        explained = points[:, 2] - table_height < reach
        for solid in known:
            rest = ~explained
            explained[rest] = signed_distance(solid, points[rest]) < reach[rest]
        nodes = np.frombuffer(self.data, _NODE).copy()
        nodes["log_odds"][indices[explained]] = _FREE
        return replace(self, data=nodes.tobytes())


@lru_cache(maxsize=1)
def _occupied_leaves(data: bytes) -> tuple[Array, Array, Array]:
    """Which nodes they are, and their centres and sides in units of the smallest cell."""
    nodes = np.frombuffer(data, _NODE)
    corners = [
        [(bit & 1, bit >> 1 & 1, bit >> 2) for bit in range(8) if mask >> bit & 1] for mask in range(256)
    ]
    half = 2 ** (_LEVELS - 1)
    pending, cells = [(-half, -half, -half, 2 * half)], []
    for mask in nodes["children"].tolist():
        cells.append(cell := pending.pop())
        if mask:
            x, y, z, side = cell
            side //= 2
            pending += [(x + i * side, y + j * side, z + k * side, side) for i, j, k in corners[mask][::-1]]
    indices = np.flatnonzero((nodes["children"] == 0) & (nodes["log_odds"] >= 0))
    leaves = np.array(cells, dtype=float)[indices]
    return indices, leaves[:, :3] + leaves[:, 3:] / 2, leaves[:, 3]
