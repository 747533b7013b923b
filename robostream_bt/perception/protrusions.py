"""What a frame shows right beside the objects that their shapes leave out, such as the tip of a handle.

It is too near to them to count as occupied space, and may overhang, which unknown space never does.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import least_distance, signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import opened, thinned
from robostream_bt.perception.tokens import Observation
from robostream_bt.perception.view import clean_depth

_MOST = 400


@dataclass(frozen=True, eq=False)
class Glance:
    """A frame, with the shapes of the ``objects`` and of the ``arm`` that it should show."""

    frame: Frame
    camera_pose: Pose
    table_height: float
    objects: Sequence[Solid]
    arm: Sequence[Solid]

    @classmethod
    def of(cls, seen: Observation) -> Glance:
        solids = [token.solid for token in seen.tokens]
        return cls(seen.frame, seen.camera_pose, seen.table_height, solids, seen.arm)

    def protrusions(self, low: Array, high: Array) -> Array:
        """Some of their points in the box between two corners, as (N, 3)."""
        lens, corners = self.frame.intrinsics, np.stack(np.meshgrid(*zip(low, high, strict=True)), axis=-1)
        window = lens.window(self.camera_pose.local(corners.reshape(-1, 3)))
        if not (depth := clean_depth(self.frame.depth[window])).size:
            return np.empty((0, 3))
        points = self.camera_pose.apply(lens.rays[window] * depth[..., None])
        margin = thresholds.CONTACT + thresholds.DEPTH_NOISE * depth**2
        found = (depth > 0) & ((points > low) & (points < high)).all(axis=-1)
        found &= points[..., 2] > self.table_height + margin
        for solid in self.objects:
            found[found] = signed_distance(solid, points[found]) > margin[found]
        found[found] = least_distance(self.arm, points[found], thresholds.BULGE) > thresholds.BULGE
        return thinned(points[opened(found)], _MOST)  # Flying pixels come singly, or in lines.
