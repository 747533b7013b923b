"""Bridge the blotches in which a dark or shiny surface gives no depth."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import dilate, erode
from robostream_bt.perception.thresholds import DEPTH_STEP

_REACH = 6  # pixels to a reading
_MOST = 6000  # pixels of a frame, the darkest first
_ALIKE = 45  # levels, summed over the channels, by which a reading's colour may differ from the hole's
_SLOPE = 0.003  # m a pixel: the steepest surface that is bridged


def filled(depth: Array, color: Array) -> Array:
    """With each hole that lies between two readings of its own colour and of one surface.

    A hole at an edge, and the middle of a wide one, stay holes.
    """
    missing = depth == 0
    missing[:_REACH] = missing[-_REACH:] = missing[:, :_REACH] = missing[:, -_REACH:] = False
    if not (cores := erode(missing)).any():
        return depth
    holes = np.flatnonzero(missing & dilate(cores, 3) & ~erode(cores, _REACH - 1))
    pixels, width = color.reshape(-1, 3), depth.shape[1]
    if len(holes) > _MOST:
        holes = holes[np.argpartition(pixels[holes, 1], _MOST)[:_MOST]]
    own, rows = pixels.take(holes, axis=0).astype(np.int16), np.arange(len(holes))
    sums, weights = np.zeros((2, len(holes)), np.float32)
    for stride in (1, width, width + 1, width - 1):
        ends = []
        for way in (stride, -stride):
            along = depth.take(holes[:, None] + way * np.arange(1, _REACH + 1))
            first = (along > 0).argmax(axis=1)
            alike = np.abs(pixels.take(holes + way * (first + 1), axis=0) - own).sum(axis=1) < _ALIKE
            ends.append((along[rows, first] * alike, first + 1))
        (one, before), (other, after) = ends
        span = before + after
        weight = ((one > 0) & (other > 0) & (np.abs(one - other) < DEPTH_STEP / 2 + _SLOPE * span)) / span
        sums += weight * (one * after + other * before) / span
        weights += weight
    result = depth.copy()
    result.put(holes, sums / weights.clip(1e-6))
    return result
