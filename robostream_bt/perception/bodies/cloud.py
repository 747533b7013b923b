"""What first guesses of a body are made from."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.perception.fitting.guesses import rectangle
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.images import blur, thinned
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.thresholds import CONTACT

UP = np.array([0.0, 0.0, 1.0])
_MAX_POINTS = 1500
_THINNEST = 0.002  # m; a fit may not make a piece thinner


@dataclass(frozen=True, eq=False)
class Cloud:
    """A mask with enough points for its thin parts to show.

    Attributes:
        floor: the z of what it stands on, if that is known.
    """

    item: Item
    floor: float | None

    @property
    def patch(self) -> Patch:
        return self.item.patch

    @property
    def base(self) -> float:
        """The z at which to start its underside."""
        return self.patch.bottom - self.patch.pixel_size if self.floor is None else self.floor

    @cached_property
    def points(self) -> Array:
        """Smoothed, and left out where smoothing has crossed a step."""
        view, pixels = self.item.view, self.item.pixels
        rows, columns = np.divmod(pixels, view.arm.shape[1])
        inside = rows - rows.min(), columns - columns.min()
        depth = np.zeros((inside[0].max() + 1, inside[1].max() + 1), np.float32)
        depth[inside] = view.frame.depth.take(pixels)
        read, smooth = depth[inside], blur(depth, depth > 0)[inside]
        steady = thinned(np.flatnonzero(np.abs(smooth - read) < 1.5 * self.patch.noise), _MAX_POINTS)
        found = self.patch.eye + view.rays(pixels[steady]) * smooth[steady, None]
        return found if len(found) > len(self.patch.points) / 2 else self.patch.points

    @cached_property
    def headings(self) -> list[float]:
        """Ways in which it may lie: along its crest, along all of it, and along the rectangle around it."""
        crest, side = self.points[self.points[:, 2] > self.patch.top - CONTACT], rectangle(self.patch).yaw
        found: list[float] = []
        for heading in (_long_way(crest), _long_way(self.points), side, side + math.pi / 2):
            if all(abs(math.sin(heading - other)) > 0.08 for other in found):
                found.append(heading)
        return found


def axes_along(heading: float | None) -> Array:
    """Axes whose z is level at this heading, with y up; or for None, the base frame's."""
    if heading is None:
        return np.eye(3)
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[-sin, 0, cos], [cos, 0, sin], [0, 1, 0]])


def spanning(
    kind: Kind, frame: Pose, low: Array | tuple[float, ...], high: Array | tuple[float, ...]
) -> Solid:
    """The primitive that fills the box between two corners in a frame. A tray is round."""
    x, y, z = (max(float(end - start), _THINNEST) for start, end in zip(low, high, strict=True))
    round = kind is not Kind.BOX
    size = ((x + y) / 2, (x + y) / 2, z) if round else (x, y, z)
    return Solid(Shape(kind, size, round), Pose(frame.apply(np.add(low, high) / 2), frame.rotation))


def span(values: Array) -> tuple[Array, Array]:
    """The least and the greatest along the first axis, short of strays."""
    ordered, stray = np.sort(values, axis=0), len(values) // 100
    return ordered[stray], ordered[-1 - stray]


def _long_way(points: Array) -> float:
    offsets = points[:, :2] - points[:, :2].sum(axis=0) / max(len(points), 1)
    (xx, xy), (_, yy) = offsets.T @ offsets
    return math.atan2(2 * xy, xx - yy) / 2
