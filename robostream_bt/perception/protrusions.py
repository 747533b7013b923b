"""What a frame shows right beside the objects that their shapes leave out, such as the tip of a handle.

It is too near to them to count as occupied space, and may overhang, which unknown space never does.
"""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import opened, thinned
from robostream_bt.perception.tokens import Observation
from robostream_bt.perception.view import clean_depth

_MOST = 400


def protrusions(seen: Observation, low: Array, high: Array) -> Array:
    """Some of their points in the box between two corners, as (N, 3)."""
    lens, corners = seen.frame.intrinsics, np.stack(np.meshgrid(*zip(low, high, strict=True)), axis=-1)
    window = lens.window(seen.camera_pose.local(corners.reshape(-1, 3)))
    if not (depth := clean_depth(seen.frame.depth[window])).size:
        return np.empty((0, 3))
    points = seen.camera_pose.apply(lens.rays[window] * depth[..., None])
    margin = thresholds.CONTACT + thresholds.DEPTH_NOISE * depth**2
    found = (depth > 0) & ((points > low) & (points < high)).all(axis=-1)
    found &= points[..., 2] > seen.table_height + np.maximum(thresholds.RAISED, margin)
    for solid in (token.solid for token in seen.tokens):
        found[found] = signed_distance(solid, points[found]) > margin[found]
    for solid in seen.arm:
        found[found] = signed_distance(solid, points[found]) > thresholds.BULGE
    return thinned(points[opened(found)], _MOST)  # Flying pixels come singly, or in lines.
