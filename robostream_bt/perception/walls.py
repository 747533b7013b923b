"""The walls along a table's edges: its own raised rim, a backdrop, or the room's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import thinned
from robostream_bt.perception.table import Table

_PAIRS = np.random.default_rng(0).random((2, 150))  # which points to draw lines through
_MOST_FACES, _SAMPLES, _FEWEST = 6, 500, 12
_STRETCH = 0.04  # m along a wall, at each of which its height is taken


@dataclass(frozen=True, eq=False)
class Wall:
    """Its inner face lies between two ``ends`` in x and y, with the table to the left."""

    ends: Array
    top: float

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.ends[1] - self.ends[0]))

    def holds(self, points: Array) -> Array:
        """Which (N, 3) points are on it, or behind it."""
        behind = _local(self.ends, points)[1] < thresholds.TABLE_BAND
        return behind & (points[:, 2] < self.top + thresholds.RAISED)

    def carries_on(self, other: Wall) -> bool:
        """Whether it is just as high as the other, or starts at it and is no higher."""
        rise = self.top - other.top
        meets = _local(other.ends, self.ends)[1].min() < thresholds.TABLE_EDGE
        return bool((meets and rise < thresholds.DEPTH_STEP) or abs(rise) < thresholds.CONTACT)


def find_walls(table: Table, points: Array) -> list[Wall]:
    """The thin, upright sheets that have all of the table on one side.

    ``points`` are (N, 3) samples of what rises near the table's outline or beyond it. The floor of a bin has
    walls too, but those are the bin.
    """
    if table.outline.buffer(-thresholds.TABLE_WIDTH / 2).is_empty:
        return []
    corners, walls = np.array(table.outline.exterior.coords), []
    left = points
    for _ in range(_MOST_FACES):
        if (line := _upright_face(thinned(left, _SAMPLES), corners)) is None:
            break
        if wall := _wall_at(line, points, table.height):
            walls.append(wall)
        left = left[_local(line, left)[1] > thresholds.WALL_WIDTH]
    long = [wall for wall in walls if wall.length > thresholds.WALL_LENGTH]
    return [wall for wall in walls if wall in long or any(map(wall.carries_on, long))]


def _upright_face(points: Array, corners: Array) -> Array | None:
    """RANSAC from above: the ends of the line with most points on it and all ``corners`` to its left."""
    if len(points) < _FEWEST:
        return None
    first, second = points[(_PAIRS * len(points)).astype(int), :2]
    normals = (second - first)[:, ::-1] * (-1, 1)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9)
    normals *= np.sign(np.sum(normals * (corners.mean(axis=0) - first), axis=1, keepdims=True))
    offsets = np.sum(normals * first, axis=1, keepdims=True)
    on_it = np.abs(normals @ points[:, :2].T - offsets) < thresholds.TABLE_BAND
    outside = (normals @ corners.T - offsets).min(axis=1) > -thresholds.TABLE_EDGE
    votes = on_it.sum(axis=1) * (outside & normals.any(axis=1))
    if votes.max() < _FEWEST:
        return None
    face, inward = points[on_it[votes.argmax()], :2], normals[votes.argmax()]
    middle = face.mean(axis=0)
    forward = np.linalg.eigh(np.cov(face.T))[1][:, 1]
    forward *= np.sign(forward @ (inward[1], -inward[0]))
    return middle + np.outer(np.sort((face - middle) @ forward)[[0, -1]], forward)


def _wall_at(line: Array, points: Array, floor: float) -> Wall | None:
    """None if the face has a broad top, as that of a box has."""
    along, inset = _local(line, points)
    length = float(np.linalg.norm(line[1] - line[0]))
    beside, near = (along >= 0) & (along <= length), np.abs(inset) < thresholds.WALL_WIDTH
    stretches = (along / _STRETCH).astype(int)
    if len(seen := np.unique(stretches[beside & near])) < 2:
        return None
    top = float(np.median([points[near & (stretches == stretch), 2].max() for stretch in seen]))
    crest = beside & (np.abs(points[:, 2] - top) < thresholds.RAISED)
    broad = beside & ~near & (np.abs(inset) < 3 * thresholds.WALL_WIDTH) & (points[:, 2] > (floor + top) / 2)
    if 2 * len(np.unique(stretches[broad])) > len(seen) or not (crest & near).any():
        return None
    # A near wall shows its outer face, and its top reaches in from there.
    thickness = max(float(np.quantile(inset[crest & near], 0.9)), 0.0)
    return Wall(line + thickness * (line[1] - line[0])[::-1] * (-1, 1) / length, top)


def _local(line: Array, points: Array) -> tuple[Array, Array]:
    """How far the points are along the line, and to its left."""
    x, y = (line[1] - line[0]) / np.linalg.norm(line[1] - line[0])
    offsets = points[:, :2] - line[0]
    return offsets @ (x, y), offsets @ (-y, x)
