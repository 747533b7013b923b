"""A frame together with what is known about it before any object is: the table and the arm."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.perception.arm import arm_mask
from robostream_bt.perception.chromaticity import is_tinted
from robostream_bt.perception.color_offset import color_offset
from robostream_bt.perception.depth_waves import find_waves
from robostream_bt.perception.hole_filling import filled
from robostream_bt.perception.images import Window, shifted
from robostream_bt.perception.room import on_the_table
from robostream_bt.perception.shade import shade_map
from robostream_bt.perception.table import BlindFrame, Table, find_table
from robostream_bt.perception.thresholds import HEAP_GAP, LIFTED, NOISE_FLOOR, RAISED

_SAMPLES_ACROSS = 160
_BELOW = 4  # pixels, which is past the fringe of a mask
_SURE = 3.5  # deviations of depth noise


@dataclass(frozen=True, eq=False)
class View:
    """What segmenters and shape fitting work from. ``pixels`` are indices into the flattened image.

    Attributes:
        frame: the capture, with no depth on the arm, and with its colour moved onto its depth.
        arm: (height, width), true on the arm and its fringe.
        color_offset: the pixels, down and to the right, by which the colour was moved.
        ripple: the deviation of the waves that were taken out of the depth, if any were.
    """

    frame: Frame
    table: Table
    arm: Array
    color_offset: tuple[int, int] = (0, 0)
    ripple: float = 0.0

    @classmethod
    def of(cls, frame: Frame, arm: Sequence[Solid] = (), table_height: float | None = 0.0) -> View:
        """Raises :class:`BlindFrame` if the frame has no usable depth or shows no table."""
        size = (frame.intrinsics.height, frame.intrinsics.width)
        if frame.depth.shape != size or frame.color.shape != (*size, 3):
            raise BlindFrame(
                f"depth of shape {frame.depth.shape} and colour of shape {frame.color.shape} "
                f"do not fit a camera of {size[1]}×{size[0]} pixels"
            )
        depth = clean_depth(frame.depth)
        offset = color_offset(frame.color, depth, frame.intrinsics.fx)
        color = shifted(frame.color, offset)
        frame = replace(frame, color=color, depth=filled(depth, color))
        table = find_table(frame, table_height)
        hidden = arm_mask(frame, table.camera_pose, arm)
        frame.depth[hidden] = 0
        return cls(frame, table, hidden, offset)._flattened()

    def _flattened(self) -> View:
        depth, color = self.coarse_depth, np.moveaxis(self.frame.color[self.grid], -1, 0).astype(np.float32)
        plain = self.over_table & ~is_tinted(color, self.table.rgb)
        waves = find_waves(self.elevation + depth * self.climb[self.grid], self.elevation, depth, plain)
        if waves is None:
            return self
        flat = replace(
            self, frame=replace(self.frame, depth=waves.taken_out(self.frame.depth)), ripple=waves.ripple
        )
        vars(flat).update(climb=self.climb, over_table=self.over_table)  # which are cached, and the same
        return flat

    @property
    def camera_pose(self) -> Pose:
        return self.table.camera_pose

    @cached_property
    def climb(self) -> Array:
        """How far each pixel's ray rises for a metre of depth, (height, width). Mostly negative."""
        rays, up = self.frame.intrinsics.rays, self.camera_pose.rotation[2].astype(np.float32)
        return rays[:1, :, 0] * up[0] + (rays[:, :1, 1] * up[1] + up[2])

    @property
    def elevation(self) -> float:
        """The camera's height above the table."""
        return float(self.camera_pose.position[2]) - self.table.height

    @property
    def step(self) -> int:
        """Pixels between the samples of the coarse grid."""
        return max(1, self.frame.intrinsics.width // _SAMPLES_ACROSS)

    @property
    def grid(self) -> Window:
        return np.s_[self.step // 2 :: self.step, self.step // 2 :: self.step]

    @cached_property
    def coarse_depth(self) -> Array:
        return self.frame.depth[self.grid].copy()

    @cached_property
    def coarse_points(self) -> Array:
        """On the coarse grid, in the base frame."""
        local = np.multiply(
            np.moveaxis(self.frame.intrinsics.rays[self.grid], -1, 0), self.coarse_depth, order="C"
        )
        points = self.camera_pose.rotation @ local.reshape(3, -1) + self.camera_pose.position[:, None]
        return np.moveaxis(points.reshape(local.shape), 0, -1)

    def least_height(self, depth: Array) -> Array:
        """From which a reading at this depth is plainly above the table."""
        return np.maximum(RAISED, depth * np.float32(_SURE * self.table.noise * self.elevation))

    @cached_property
    def over_table(self) -> Array:
        """On the coarse grid: the visible table, and what stands on it."""
        depth = self.coarse_depth
        return on_the_table(self.table, depth, self.coarse_points, self.least_height(depth))

    @cached_property
    def _shade(self) -> Array:
        level = np.abs(self.coarse_points[..., 2] - self.table.height) < self.least_height(self.coarse_depth)
        return shade_map(self.frame.color[self.grid], self.over_table & level)

    def light_at(self, pixels: Array) -> float:
        """The share of the light that the table gets around these pixels: less than 1 in a wide shadow."""
        return float(np.median(self._shade[self._cells(pixels)]))

    def is_on_table(self, pixels: Array) -> bool:
        """Whether these pixels show something on the table rather than beyond it."""
        return bool(self.over_table[self._cells(pixels)].mean() > 0.25)

    def _cells(self, pixels: Array) -> tuple[Array, Array]:
        """The rows and columns of some of them on the coarse grid."""
        rows, columns = np.divmod(pixels[:: 1 + len(pixels) // 100], self.arm.shape[1])
        height, width = self.coarse_depth.shape
        return np.minimum(rows // self.step, height - 1), np.minimum(columns // self.step, width - 1)

    def is_bare(self, pixels: Array) -> Array:
        """Which of these pixels are plainly lower than anything that stands on the table."""
        deviations = np.hypot(self.table.noise * self.frame.depth.take(pixels) ** 2, NOISE_FLOOR)
        return self.heights(pixels) + 2 * deviations < self.table.height + LIFTED

    def is_open_below(self, pixels: Array) -> bool:
        """Whether the picture just below most of their lower edge shows something well behind them."""
        depth, stride = self.frame.depth, _BELOW * self.arm.shape[1]
        edge = pixels[~np.isin(pixels + stride, pixels)]
        own, below = depth.take(edge), depth.take(edge + stride, mode="clip")
        gaps = (below - own)[(own > 0) & (below > 0)]
        return bool(np.count_nonzero(gaps > HEAP_GAP) >= len(gaps) / 2)

    def rays(self, pixels: Array) -> Array:
        """Directions in the base frame, each as long as a metre of depth."""
        local = self.frame.intrinsics.rays.reshape(-1, 3).take(pixels, axis=0)
        return (self.camera_pose.rotation @ local.T).T  # whose x, y and z each lie together in memory

    def points(self, pixels: Array) -> Array:
        """The measured points in the base frame, of those pixels that have a depth."""
        depth = self.frame.depth.take(pixels)
        return self.camera_pose.position + self.rays(pixels[depth > 0]) * depth[depth > 0, None]

    def heights(self, pixels: Array) -> Array:
        """The z of each pixel's reading; NaN where there is none."""
        depth = self.frame.depth.take(pixels)
        return np.where(depth > 0, self.camera_pose.position[2] + depth * self.climb.take(pixels), np.nan)

    def colors(self, pixels: Array) -> Array:
        return self.frame.color.reshape(-1, 3).take(pixels, axis=0).astype(np.float32, order="F")

    def noise(self, depth: float) -> float:
        """The deviation of a reading at this depth."""
        return float(np.hypot(self.table.noise * depth**2, NOISE_FLOOR))


def clean_depth(depth: Array) -> Array:
    """A float32 copy, with 0 for every way in which drivers say 'no reading'."""
    cleaned = depth.astype(np.float32, order="C")
    cleaned[~((cleaned >= 0) & (cleaned < np.inf))] = 0
    return cleaned
