"""Occupied space is remembered until the camera sees through it."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry.space import VOXEL, OccupiedSpace
from robostream_bt.perception.obstacles import is_explained
from robostream_bt.perception.tokens import Observation
from robostream_bt.perception.view import clean_depth


def fused(before: OccupiedSpace, seen: Observation) -> OccupiedSpace:
    """What the observation shows, and what it cannot speak against."""
    if not len(centers := before.centers):
        return seen.occupied
    lens, local = seen.frame.intrinsics, seen.camera_pose.local(centers)
    pixels = lens.project(np.where(local[:, 2:] > 0, local, (1e6, 0, 1))).round()
    in_view = np.all((pixels >= 0) & (pixels < (lens.width, lens.height)), axis=1)
    columns, rows = (pixels * in_view[:, None]).astype(int).T
    tested = in_view & (clean_depth(seen.frame.depth[rows, columns]) > local[:, 2] - VOXEL)
    kept = ~tested & ~is_explained(centers, [token.solid for token in seen.tokens], seen.arm)
    return OccupiedSpace.around(np.vstack([centers[kept], seen.occupied.centers]))
