"""Find how far a camera's colour lies beside its depth, from edges that both should show."""

from __future__ import annotations

import math

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import thinned

_REACH = 0.01  # rad: the most that is looked for
_STEP = 0.025  # m at 1 m, which noise does not reach
_EDGES, _FEWEST = 120, 12  # that are used each way, and that are needed in all
_STARK = 90  # levels, summed over the channels, past which an edge counts no more
_SURE = 3.0  # standard errors by which an offset must do better than none


def color_offset(
    color: Array, depth: Array, focal_length: float, otherwise: tuple[int, int] = (0, 0)
) -> tuple[int, int]:
    """The pixels, down and to the right, by which the colour must be moved, if that plainly helps.

    Where the depth has too few edges to tell by, it is ``otherwise``.
    """
    reach, (height, width) = math.ceil(_REACH * abs(focal_length)), depth.shape
    if min(height, width) <= 4 * reach + 4:
        return otherwise
    span = np.arange(-reach, reach + 1)
    shifts, pixels = (span[:, None] * width + span).ravel(), color.reshape(-1, 3)
    strengths = []
    for stride in (1, width):
        around = _depth_edges(depth, stride, reach + 2)[:, None] + shifts
        steps = np.abs(pixels.take(around, axis=0).astype(np.int16) - pixels.take(around + stride, axis=0))
        strengths.append(np.minimum(steps[..., 0] + steps[..., 1] + steps[..., 2], _STARK))
    strength = np.vstack(strengths)
    if len(strength) < _FEWEST:
        return otherwise
    best = int(
        (strength.mean(axis=0) - np.hypot(span[:, None], span).ravel()).argmax()
    )  # the least that does
    gains = strength[:, best] - strength[:, len(shifts) // 2]
    if gains.mean() <= _SURE * gains.std() / math.sqrt(len(gains)):
        return 0, 0
    row, column = divmod(best, len(span))
    return reach - row, reach - column


def _depth_edges(depth: Array, stride: int, margin: int) -> Array:
    """The pixels that have a step in depth between them and the next, and are no flying pixels."""
    flat, (height, width) = depth.ravel(), depth.shape
    found = np.flatnonzero(np.abs(flat[stride:] - flat[:-stride]) > _STEP / 2)
    found = found[(flat.take(found) > 0) & (flat.take(found + stride) > 0)]
    rows, columns = np.divmod(found, width)
    found = found[
        (rows > margin) & (rows < height - margin) & (columns > margin) & (columns < width - margin)
    ]
    before, own, other, after = flat.take(found + stride * np.arange(-1, 3)[:, None])
    step, least = np.abs(own - other), _STEP * np.square(np.minimum(own, other))
    sharp = np.maximum(np.abs(before - own), np.abs(after - other)) < np.minimum(step / 3, 2 * _STEP)
    return thinned(found[(step > least) & sharp], _EDGES)
