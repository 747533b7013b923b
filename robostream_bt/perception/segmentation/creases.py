"""Where one object ends and the next begins, by depth alone.

Objects are mostly convex, so a hollow fold in the surface is where two of them meet.
"""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import dilate
from robostream_bt.perception.thresholds import CREASE_ANGLE, CREASE_REACH, DEPTH_STEP


def folds(depth: Array, focal_length: float) -> tuple[Array, Array]:
    """The folds of a smoothed depth image, which is NaN where unknown.

    Returns:
        The hollows and steps, and the ridges that one crosses along a row and along a column.
    """
    height, width = depth.shape
    hollows, ridges = dilate(_steps(depth)), np.zeros((2, height, width), bool)
    slant = round(CREASE_REACH / math.sqrt(2))
    log_depth = np.log(depth)
    for down, right in ((0, CREASE_REACH), (CREASE_REACH, 0), (slant, slant), (slant, -slant)):
        if height <= 2 * down or width <= 2 * abs(right):
            continue
        behind, ahead = _shifted(down, right)
        # The difference of log depth over the angle between two rays is the tangent of the slope.
        slope = np.arctan((log_depth[ahead] - log_depth[behind]) * (focal_length / math.hypot(down, right)))
        bend = slope[behind] - slope[ahead]
        hollows[ahead][behind] |= bend > CREASE_ANGLE
        if not (down and right):
            ridges[int(down > 0)][ahead][behind] = bend < -1.5 * CREASE_ANGLE
    return hollows, ridges


def _steps(depth: Array) -> Array:
    """Where depth jumps. Smoothing has turned the jump into a ramp, whose middle is no fold."""
    steep = np.zeros(depth.shape, bool)
    steep[1:-1] = ~(np.abs(depth[2:] - depth[:-2]) < 1.5 * DEPTH_STEP)
    steep[:, 1:-1] |= ~(np.abs(depth[:, 2:] - depth[:, :-2]) < 1.5 * DEPTH_STEP)
    return steep


def _shifted(down: int, right: int) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """Two windows on an image, the second further on than the first by this offset."""

    def cut(offset: int) -> slice:
        return slice(offset, None) if offset >= 0 else slice(None, offset)

    return (cut(-down), cut(-right)), (cut(down), cut(right))
