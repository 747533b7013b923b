"""Brings a mesh onto an object's points: a search over all its poses, then Open3D's ICP."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.mass import volume
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.images import thinned
from robostream_bt.perception.meshes.model import Model

_HEADINGS = 24
_SPINS = 12
_TUMBLES = 1500  # rotations over all of space, about 20° apart
_POINTS = 60  # by which poses are compared
_FAR = 0.012  # m: a point further off the mesh counts for no more
_APART = math.radians(35)  # Poses closer than this end as one.
_REACHES = (0.02, 0.008, 0.005)  # m within which a point is paired with the mesh, round by round
_RAYS = 56  # across the mesh, for the side of it that the camera sees
_LEVEL = math.radians(5)  # A pose this near to resting on a side is taken to rest on it.


def starts(model: Model, patch: Patch, count: int, resting: bool) -> list[Pose]:
    """The likeliest poses that differ, on the sides that it can rest on or else turned any way at all.

    Matching local features, as with FPFH, fails here: a few centimetres of noisy depth have too few.
    """
    turns = Rotation.from_euler("z", np.arange(_HEADINGS)[:, None] * math.tau / _HEADINGS).as_matrix()
    rotations = (turns[:, None] @ model.rests).reshape(-1, 3, 3) if resting else _tumbles()
    sight = Pose.looking(patch.eye, patch.points.mean(axis=0)).rotation
    seen, corners = patch.points @ sight, model.corners @ (sight.T @ rotations).transpose(0, 2, 1)
    low, high = corners.min(axis=1), corners.max(axis=1)
    # Its outline is centred on the points', and its nearest corner is as near as they are.
    shifts = (seen.min(axis=0) + seen.max(axis=0) - low - high) / 2
    shifts[:, 2] = seen[:, 2].min() - low[:, 2]
    positions, points = shifts @ sight.T, thinned(patch.points, _POINTS)
    for _ in range(4):
        offsets = model.towards((points - positions[:, None]) @ rotations)
        positions -= (rotations @ offsets.mean(axis=1)[..., None])[..., 0]
    oversize = np.abs(high - low - np.ptp(seen, axis=0))[:, :2].mean(axis=1)
    costs = np.linalg.norm(offsets, axis=2).clip(max=_FAR).mean(axis=1) + oversize / 10
    chosen: list[Pose] = []
    for index in np.argsort(costs.round(6), kind="stable"):
        pose = Pose(positions[index], rotations[index])
        chosen += [pose] * all(pose.angle_to(other) > _APART for other in chosen)
        if len(chosen) == count:
            break
    return chosen


def spun(model: Model, pose: Pose) -> list[Pose]:
    """The pose with a round body turned in place, as that moves only the small parts that a search misses."""
    body = max((piece.solid for piece in model.shape.pieces), key=volume)
    turns = np.arange(1, _SPINS) * math.tau / _SPINS if body.shape.round else ()
    return [pose @ body.pose @ Pose.at((0, 0, 0), turn) @ body.pose.inverse() for turn in turns]


def refined(model: Model, patch: Patch, pose: Pose) -> Pose:
    """ICP against the side of the mesh that faces the camera, as the far side would draw points inside."""
    library = model.library
    registration = library.pipelines.registration
    seen = _cloud(model, patch.points, np.broadcast_to(np.eye(3) * 1e-3, (len(patch.points), 3, 3)))
    for reach in _REACHES:
        points, normals = _facing(model, pose, patch.eye)
        if len(points) < _POINTS:
            break
        # Along the surface a pair holds loosely, but enough that a flat face cannot slide away.
        slack = np.eye(3) - 0.95 * normals[:, :, None] * normals[:, None, :]
        found = registration.registration_generalized_icp(
            seen,
            _cloud(model, points, slack),
            reach,
            criteria=registration.ICPConvergenceCriteria(1e-4, 1e-6, 15),
        )
        pose = Pose.from_matrix(found.transformation).inverse() @ pose
    return pose


def levelled(model: Model, pose: Pose) -> Pose | None:
    """The pose at rest on the side that is nearly down; None if no side is."""
    ups = model.rests[:, 2] @ pose.rotation.T
    if ups[:, 2].max() < math.cos(_LEVEL):
        return None
    turn = Rotation.align_vectors([0, 0, 1], ups[ups[:, 2].argmax()])[0].as_matrix()
    return Pose(pose.position, turn @ pose.rotation)


def _facing(model: Model, pose: Pose, eye: Array) -> tuple[Array, Array]:
    sight = Pose.looking(eye, pose.position)
    corners = sight.local(pose.apply(model.corners))
    spans = corners[:, :2] / corners[:, 2:]
    across, down = np.meshgrid(*np.linspace(spans.min(axis=0), spans.max(axis=0), _RAYS).T)
    rays = np.column_stack([across.ravel(), down.ravel(), np.ones(across.size)]) @ sight.rotation.T
    lengths, normals = model.cast(pose, eye, rays)
    hit = np.isfinite(lengths)
    return eye + rays[hit] * lengths[hit, None], normals[hit]


def _cloud(model: Model, points: Array, covariances: Array) -> object:
    utility = model.library.utility
    cloud = model.library.geometry.PointCloud(utility.Vector3dVector(np.array(points, float)))
    cloud.covariances = utility.Matrix3dVector(np.array(covariances, float))
    return cloud


@cache
def _tumbles() -> Array:
    return Rotation.from_quat(np.random.default_rng(0).normal(size=(_TUMBLES, 4))).as_matrix()
