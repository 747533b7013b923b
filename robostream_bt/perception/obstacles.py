"""What a frame shows above the table that is neither an object nor the robot."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.space import VOXEL, OccupiedSpace
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import dilate, opened
from robostream_bt.perception.view import View

_FEWEST = 3  # cells of the coarse grid in one voxel; fewer may be flying pixels


def occupied_space(view: View, labels: Array, solids: Sequence[Solid], arm: Sequence[Solid]) -> OccupiedSpace:
    """``labels`` are the masks of the objects, and ``solids`` their shapes."""
    depth, points = view.coarse_depth, view.coarse_points
    raised = (depth > 0) & (points[..., 2] > view.table.height + 2 * view.least_height(depth))
    if not (strange := opened(raised & ~dilate(labels[view.grid] > 0) & ~view.arm[view.grid])).any():
        return OccupiedSpace()
    points = points[strange]
    points = points[np.linalg.norm(points, axis=1) < thresholds.REACH]
    centers = OccupiedSpace.around(points, _FEWEST).centers
    return OccupiedSpace.around(centers[~is_explained(centers, solids, arm)])


def is_explained(centers: Array, solids: Sequence[Solid], arm: Sequence[Solid]) -> Array:
    """Which voxels' centres lie at an object, or at the robot, which may bulge out of its shapes."""
    explained = np.zeros(len(centers), bool)
    for shapes, margin in ((solids, VOXEL), (arm, VOXEL + thresholds.BULGE)):
        for solid in shapes if len(centers) else ():
            explained |= signed_distance(solid, centers) < margin
    return explained
