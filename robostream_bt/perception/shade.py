"""Where a wide shadow, such as the arm's, lies on the table. What stands in it is lighter than it looks."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array
from robostream_bt.perception.chromaticity import brightness
from robostream_bt.perception.images import thinned
from robostream_bt.perception.thresholds import CONTACT

_NARROW = 13  # cells, about 8 cm: what is narrower may be a dark stripe, or an object's own shadow
_DEEPEST, _FAINTEST = 0.45, 0.8  # of the light that a shadow leaves
_TOP = (0.22, 0.85)  # of an object's points
_FLAT = 0.72  # the least that the darker faces of an object have of its top's light, out of the lamp's


def shade_map(color: Array, bare: Array) -> Array:
    """For each cell of a coarse picture, the share of the light that it gets. It is 1 outside shadows."""
    light = brightness(np.moveaxis(color, -1, 0).astype(np.float32))
    light = ndimage.grey_closing(light * bare, _NARROW)
    if not bare.any():
        return np.ones_like(light)
    share = light / np.percentile(thinned(light[bare], 500), 60)
    return np.where((share > _DEEPEST) & (share < _FAINTEST), share, 1)


def is_out_of_the_light(heights: Array, colors: Array) -> bool:
    """Whether an object shows a top and sides, and they lack the contrast that a lamp would give them.

    ``heights`` are those of its points in order, and ``colors`` (N, 3) some of its pixels.
    """
    on_top = np.mean(heights > heights[-1 - len(heights) // 50] - CONTACT)
    light = np.sort(brightness(colors.T))
    return bool(_TOP[0] < on_top < _TOP[1] and light[len(light) // 8] > _FLAT * light[-1 - len(light) // 8])
