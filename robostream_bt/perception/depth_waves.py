"""Take the smooth waves out of a depth image. The bare table shows them, since it is truly flat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception.images import blur, dilate, thinned
from robostream_bt.perception.thresholds import MARKER_RIPPLE, RAISED, RIPPLES

_NEAR, _FAR = 5, 13  # cells over which the table is averaged: where it shows, and across what stands on it
_TRUST = 0.15  # the share of bare cells from which an average counts


@dataclass(frozen=True, eq=False)
class Waves:
    """``field`` is each cell's error in inverse depth, and ``ripple`` the deviation of the table's height."""

    field: Array
    ripple: float

    def taken_out(self, depth: Array) -> Array:
        errors = Image.fromarray(self.field).resize(depth.shape[::-1], Image.Resampling.BILINEAR)
        return depth + np.asarray(errors) * np.square(depth)


def find_waves(height: Array, elevation: float, depth: Array, plain: Array) -> Waves | None:
    """Those of a coarse grid, or None if the table reads as flat.

    Args:
        height: above the table, from which the camera is ``elevation``.
        plain: the cells that are over the table and have its colour.
    """
    bare = plain & (np.abs(height) < 2 * RAISED) & ~dilate((height > 2 * RAISED) & (depth > 0))
    if not bare.any():
        return None
    mean = blur(height, bare)
    ripple = 1.48 * float(np.median(np.abs(thinned(mean[bare], 1000))))
    if ripple < MARKER_RIPPLE:
        return None
    bare &= np.abs(mean) < RIPPLES * ripple
    errors, field = np.where(bare, height / (elevation * depth.clip(RAISED)), 0), np.zeros_like(height)
    for size in (_FAR, _NEAR):
        total, share = (_smoothed(layer.astype(np.float32), size) for layer in (errors, bare))
        field = (total + _TRUST * (1 - share) * field) / (share + _TRUST * (1 - share))
    return Waves(field.astype(np.float32), ripple)


def _smoothed(image: Array, size: int) -> Array:
    return ndimage.uniform_filter(ndimage.uniform_filter(image, size), size // 2 * 2 - 1)
