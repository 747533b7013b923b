"""The hand's surface as each shot shows it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.calibration.shots import Shot
from robostream_bt.cameras.libraries import open3d
from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import Robot

_NEAR_MODEL = 0.03  # m by which the real hand may stand out from its model
_CLEAR_OF_ARM = 0.015  # m from the links that do not move with it
_VOXEL = 0.004  # m
_PATCH = 0.011  # m: the radius over which a normal is measured
_FLAT = 0.12  # most of a patch's variance that may lie along its normal; more is an edge
_FEWEST = 80  # points, with which a shot shows the hand


@dataclass(frozen=True, eq=False)
class HandView:
    """Points and outward normals in the optical frame, and the tool's pose in the base frame."""

    points: Array
    normals: Array
    tool: Pose

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points)


def hand_view(robot: Robot, shot: Shot, cloud: Array, rough: Pose) -> HandView | None:
    """None if too little of it is seen. The model and the ``rough`` camera pose only choose the points."""
    tool, hand = robot.tool_pose(shot.positions), robot.hand(shot.width)
    in_tool = tool.local(rough.apply(cloud))
    cloud = cloud[np.min([signed_distance(solid, in_tool) for solid in hand], axis=0) < _NEAR_MODEL]
    centers = tool.apply(np.array([solid.center for solid in hand]))
    for solid in robot.solids(shot.positions, shot.width):
        if np.linalg.norm(centers - solid.center, axis=1).min() > 1e-6:
            cloud = cloud[signed_distance(solid, rough.apply(cloud)) > _CLEAR_OF_ARM]
    if len(cloud) < _FEWEST:
        return None
    points, normals = _surface(cloud)
    return HandView(points, normals, tool) if len(points) >= _FEWEST else None


def _surface(points: Array) -> tuple[Array, Array]:
    library = open3d("calibration")
    cloud = library.geometry.PointCloud(library.utility.Vector3dVector(points)).voxel_down_sample(_VOXEL)
    cloud.estimate_covariances(library.geometry.KDTreeSearchParamRadius(_PATCH))
    variances, axes = np.linalg.eigh(np.asarray(cloud.covariances))
    flat = variances[:, 0] < _FLAT * (variances[:, 0] + 2 * variances[:, 1])
    points, normals = np.asarray(cloud.points)[flat], axes[flat, :, 0]
    return points, normals * -np.sign(np.sum(normals * points, axis=1, keepdims=True))
