"""Depth readings in a level frame of one's choice, for measuring things made of boards."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.perception.view import View

#: A reading this near (m) to a board's face is on it: about two deviations of the noise across that face.
ON_FACE = 0.004
_BIN = 0.001


@dataclass(frozen=True, eq=False)
class Cloud:
    """Unsmoothed points, the pixels that they come from, and the camera's position in the same frame."""

    pixels: Array
    points: Array
    eye: Array

    @classmethod
    def of(cls, view: View, pixels: Array) -> Cloud:
        read = pixels[view.frame.depth.take(pixels) > 0]
        return cls(read, view.points(read), view.camera_pose.position)

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, chosen: Array) -> Cloud:
        return Cloud(self.pixels[chosen], self.points[chosen], self.eye)

    @property
    def x(self) -> Array:
        return self.points[:, 0]

    @property
    def y(self) -> Array:
        return self.points[:, 1]

    @property
    def z(self) -> Array:
        return self.points[:, 2]

    def seen_from(self, frame: Pose) -> Cloud:
        return Cloud(self.pixels, frame.local(self.points), frame.local(self.eye))

    def at_height(self, z: float) -> Array:
        """Where each pixel's ray crosses that level, as (N, 2). Noise in depth does not move it."""
        rays = self.points - self.eye
        return self.eye[:2] + rays[:, :2] * ((z - self.eye[2]) / rays[:, 2:])


def commonest(values: Array) -> float:
    """The value about which most of them gather, as those of the points on one face do."""
    bins = ((values - values.min()) / _BIN).astype(int)
    reach = round(ON_FACE / _BIN) // 2
    counts = np.convolve(np.bincount(bins), np.ones(2 * reach + 1))[reach:-reach]
    return settled(values, float(values.min() + (counts.argmax() + 0.5) * _BIN))


def settled(values: Array, guess: float) -> float:
    """The middle of the values that gather near the guess."""
    for _ in range(3):
        near = values[np.abs(values - guess) < ON_FACE]
        guess = float(np.median(near)) if len(near) else guess
    return guess


def profile(positions: Array, values: Array, least: int) -> tuple[Array, Array]:
    """The mean position and median of the (N, k) values in each millimetre that has ``least`` of them."""
    bins = np.floor(positions / _BIN).astype(int)
    _, members, counts = np.unique(bins, return_inverse=True, return_counts=True)
    starts = np.cumsum(counts) - counts
    ordered = np.column_stack([column[np.lexsort((column, bins))] for column in values.T])
    medians = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    return (np.bincount(members, positions) / counts)[counts >= least], medians[counts >= least]
