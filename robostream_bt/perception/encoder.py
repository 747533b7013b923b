"""Visual evidence: features of the patches that each mask selects on a 16×16 grid (RoboStream, 3.3)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import thinned

GRID = 16
#: A patch is selected if the mask covers this share of it. The paper's IoU peaks near 0.04 for small objects.
MIN_COVER = 0.25
_HUE_BINS, _GREY_BINS = 12, 4
_MAX_SAMPLES = 400


class Encoder(Protocol):
    """Turns masks into the visual evidence of their tokens."""

    def encode(self, color: Array, labels: Array, count: int) -> Sequence[Array]:
        """One vector for each of the labels 1 to ``count``. ``color`` is uint8 RGB of the labels' size."""
        ...


def patch_of(pixels: Array, shape: tuple[int, ...]) -> Array:
    """The number of the grid's patch, row by row, in which each of these flat pixel indices lies."""
    rows, columns = np.divmod(pixels, shape[1])
    return rows * GRID // shape[0] * GRID + columns * GRID // shape[1]


def selected_patches(pixels: Array, shape: tuple[int, ...]) -> Array:
    """For each patch of the grid, whether the mask selects it. The best covered one always counts."""
    cover = np.bincount(patch_of(pixels, shape), minlength=GRID**2) * GRID**2 / (shape[0] * shape[1])
    return cover >= min(MIN_COVER, cover.max())


class AppearanceEncoder:
    """A histogram of hue, and of lightness where there is little hue, over the masked image's patches.

    The vectors have unit length, so their dot product is a similarity from 0 to 1.
    """

    def encode(self, color: Array, labels: Array, count: int) -> Sequence[Array]:
        pixels = np.flatnonzero(labels.ravel() > 0)
        values, evidence = labels.take(pixels), []
        for label in range(1, count + 1):
            own = pixels[values == label]
            own = own[selected_patches(own, labels.shape)[patch_of(own, labels.shape)]]
            evidence.append(_histogram(color.reshape(-1, 3).take(thinned(own, _MAX_SAMPLES), axis=0) / 255))
        return evidence


def _histogram(colors: Array) -> Array:
    red, green, blue = colors.T
    across, up = red - (green + blue) / 2, (green - blue) * np.sqrt(3) / 2
    value = np.maximum(np.maximum(red, green), blue)
    saturation = np.minimum(np.hypot(across, up) / (value + 0.1), 1)
    hue = np.arctan2(up, across) / (2 * np.pi) * _HUE_BINS
    hues = _soft_counts(hue % _HUE_BINS, saturation, _HUE_BINS)
    greys = _soft_counts(value * (_GREY_BINS - 1), 1 - saturation, _GREY_BINS)
    features = np.concatenate([hues, greys])
    return (features / np.linalg.norm(features)).astype(np.float32)


def _soft_counts(positions: Array, weights: Array, bins: int) -> Array:
    """Each weight is shared between the two nearest bins, so that noise changes the counts smoothly."""
    lower = positions.astype(int)
    upper_share = (positions - lower) * weights
    return np.bincount(lower % bins, weights - upper_share, bins) + np.bincount(
        (lower + 1) % bins, upper_share, bins
    )
