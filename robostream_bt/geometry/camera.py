"""Pinhole cameras and their frames. The optical frame has x right, y down and z forward."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from robostream_bt.geometry.pose import Array, Pose


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole model in pixels, with pixel centres at whole numbers."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def rays(self) -> Array:
        """Each pixel's ray with z = 1, as read-only float32 (height, width, 3). Times depth, a point."""
        return _rays(self)

    def project(self, points: Array) -> Array:
        """The (column, row) of points in the optical frame, which must lie in front of the camera."""
        return points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)

    def window(self, points: Array, margin: int = 1) -> tuple[slice, slice]:
        """The rows and columns that the hull of optical-frame points can cover; perhaps none."""
        ahead = points[:, 2] > 1e-3
        if not ahead.all():
            return slice(0, self.height * bool(ahead.any())), slice(0, self.width)
        columns, rows = self.project(points).T.tolist()
        return _covering(rows, margin, self.height), _covering(columns, margin, self.width)

    def windows(self, sets: Array, margin: int = 1) -> list[tuple[slice, slice]]:
        """The ``window`` of each of (sets, points, 3), all at once."""
        if not sets.size or sets[..., 2].min() <= 1e-3:
            return [self.window(points, margin) for points in sets]
        pixels = self.project(sets)
        low, high = np.floor(pixels.min(axis=1)) - margin, np.ceil(pixels.max(axis=1)) + margin + 1
        ends = np.hstack([low, high]).clip(0, (self.width, self.height) * 2).astype(int).tolist()
        return [(slice(top, bottom), slice(left, right)) for left, top, right, bottom in ends]


def _covering(places: list[float], margin: int, size: int) -> slice:
    ends = math.floor(min(places)) - margin, math.ceil(max(places)) + margin + 1
    return slice(*(min(max(end, 0), size) for end in ends))


@lru_cache(maxsize=8)
def _rays(camera: Intrinsics) -> Array:
    rays = np.ones((camera.height, camera.width, 3), np.float32)
    rays[..., 0] = (np.arange(camera.width) - camera.cx) / camera.fx
    rays[..., 1] = (np.arange(camera.height)[:, None] - camera.cy) / camera.fy
    rays.flags.writeable = False
    return rays


@dataclass(frozen=True, eq=False)
class Frame:
    """One aligned RGB-D capture.

    Attributes:
        color: uint8 RGB, (height, width, 3).
        depth: float32 metres along the optical axis, (height, width), with 0 for no reading.
        camera_to_base: the calibrated pose of the optical frame, if known.
        time: seconds on the backend's clock.
        camera_name: which of a backend's cameras took it, if that is known.
    """

    color: Array
    depth: Array
    intrinsics: Intrinsics
    camera_to_base: Pose | None = None
    time: float = 0.0
    camera_name: str | None = None
