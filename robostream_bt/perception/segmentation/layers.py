"""Part masks that reach across a step in depth.

A glimpse of a hidden object is too small to hold a seed, and so falls to the object in front of it.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array
from robostream_bt.perception.images import pixels_by_label
from robostream_bt.perception.thresholds import BEHIND, DEPTH_STEP

_FLYING = 2  # So many readings in a slice of depth may be flying pixels, and are no surface.


def parted_by_depth(labels: Array, depth: Array, plain: Array) -> Array:
    """The labels, with a new one for each part of a plain mask that lies far behind the rest of it."""
    parted, count = labels.copy(), int(labels.max())
    for mask in pixels_by_label(labels * plain):
        pixels = mask[depth.take(mask) > 0]
        slices = (depth.take(pixels) / DEPTH_STEP).astype(int)
        surfaces = np.flatnonzero(np.bincount(slices) > _FLYING)
        for gap in np.flatnonzero((np.diff(surfaces) - 1) * DEPTH_STEP >= BEHIND):
            # A pixel with no depth goes with the nearest that has one.
            read, every = (np.column_stack(np.divmod(part, labels.shape[1])) for part in (pixels, mask))
            count += 1
            parted.put(mask[slices[KDTree(read).query(every)[1]] >= surfaces[gap + 1] - 1], count)
    return parted
