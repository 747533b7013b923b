"""What a frame shows above the table that is neither an object nor the robot."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.space import VOXEL, OccupiedSpace
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.depthless import depthless_patches, standing_within
from robostream_bt.perception.images import dilate, opened
from robostream_bt.perception.view import View

_FEWEST = 3  # cells of the coarse grid in one voxel; fewer may be flying pixels
_ON_TABLE = 0.25  # share of a patch's border that is bare table, from which it is taken to stand there


def occupied_space(view: View, labels: Array, solids: Sequence[Solid], arm: Sequence[Solid]) -> OccupiedSpace:
    """``labels`` are the masks of the objects, and ``solids`` their shapes."""
    depth, points = view.coarse_depth, view.coarse_points
    raised = (depth > 0) & (points[..., 2] > view.table.height + 2 * view.least_height(depth))
    unclaimed = ~dilate(labels[view.grid] > 0) & ~view.arm[view.grid]
    points = points[opened(raised & unclaimed)]
    points = points[np.linalg.norm(points, axis=1) < thresholds.REACH]
    centers = np.vstack(
        [
            OccupiedSpace.around(points, _FEWEST).centers,
            OccupiedSpace.around(_behind_no_depth(view, unclaimed), _FEWEST).centers,
        ]
    )
    return OccupiedSpace.around(centers[~is_explained(centers, solids, arm)])


def _behind_no_depth(view: View, unclaimed: Array) -> Array:
    """Points of all that could stand on the table within the patches that have no depth.

    A patch of the table's own colour may be its gloss, and is left as unknown space.
    """
    unlike = (view.coarse_depth == 0) & unclaimed
    colors = view.frame.color[view.grid][unlike]
    unlike[unlike] = np.abs(colors - view.table.rgb).max(axis=-1) > thresholds.TABLE_SHADES
    bare = view.over_table & (view.coarse_points[..., 2] < view.table.height + thresholds.RAISED)
    found = [
        standing_within(patch, view.step, view.frame.intrinsics, view.camera_pose, view.table.height)
        for patch in depthless_patches(unlike)
        if bare[dilate(patch, 2) & ~dilate(patch)].mean() > _ON_TABLE
    ]
    return np.vstack([np.empty((0, 3)), *found])


def is_explained(centers: Array, solids: Sequence[Solid], arm: Sequence[Solid]) -> Array:
    """Which voxels' centres lie at an object, or at the robot, which may bulge out of its shapes."""
    explained = np.zeros(len(centers), bool)
    for shapes, margin in ((solids, VOXEL), (arm, VOXEL + thresholds.BULGE)):
        for solid in shapes if len(centers) else ():
            explained |= signed_distance(solid, centers) < margin
    return explained
