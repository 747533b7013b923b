"""Finds the masks that show a colour which is not their object's, as when a small thing adjoins it."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import color_name, could_be, could_be_one, saturation
from robostream_bt.perception.images import erode, ring
from robostream_bt.perception.tokens import Observation

_FEWEST = 6  # pixels, away from any outline
_AROUND, _FRINGE = 3, 0.05  # pixels from a mask, and the share of those that a colour must stay below


def showing(seen: Observation, color: str) -> set[int]:
    """The indices of those tokens, for one of the twelve colour words."""
    rgb, on_objects = PALETTE[color], seen.labels > 0
    patches = np.zeros_like(on_objects)
    patches[on_objects] = could_be(seen.frame.color[on_objects].astype(np.float32).T, rgb)
    counts = np.bincount(seen.labels[erode(patches)], minlength=len(seen.tokens) + 1)[1:]
    found = np.flatnonzero(counts >= _FEWEST).tolist()
    return {index for index in found if not could_be_one(seen.tokens[index].rgb, rgb)}


def color_under(seen: Observation, index: int) -> str | None:
    """The word for a strong colour that shows low down in a token's mask, and is not its own."""
    token, pixels = seen.tokens[index], np.flatnonzero(seen.labels == index + 1)
    picture = seen.frame.color.reshape(-1, 3)
    colors = picture[pixels].astype(np.float32).T
    rays = seen.frame.intrinsics.rays.reshape(-1, 3)[pixels]
    low = seen.camera_pose.apply(rays * seen.frame.depth.take(pixels)[:, None])[:, 2] < token.solid.center[2]
    stray = colors[:, low & (saturation(colors) > thresholds.VIVID) & ~could_be(colors, token.rgb)]
    if stray.shape[1] < 2 * _FEWEST:
        return None
    rgb = np.median(stray, axis=1)
    around = picture[ring(pixels, seen.labels.shape, _AROUND)].astype(np.float32).T
    # An outline takes on some of the colour beyond it.
    return None if could_be(around, rgb).mean() > _FRINGE else color_name(tuple(rgb.astype(int).tolist()))
