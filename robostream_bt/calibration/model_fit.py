"""Registers the arm's modelled shapes to its points, in all the shots at once, with Open3D."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from robostream_bt.cameras.libraries import open3d
from robostream_bt.cameras.ply import mesh_of
from robostream_bt.geometry import Array, Pose, Solid

_POINTS = 300  # of each shot
_RAYS = 250  # at each of the model's shapes
#: How far (m) from the model a point still counts, round by round. Each row sees the model anew.
_REACHES = np.geomspace(0.12, 0.025, 16).reshape(2, -1)


@dataclass(frozen=True, eq=False)
class ModelFit:
    """``share`` of the moving points lie on the model, ``residual`` (m, RMS) from its surface."""

    camera_to_base: Pose
    share: float
    residual: float


class ArmModel:
    """Point-to-plane ICP with one transform for all shots, and each shot matched to its own posture.

    Args:
        arms: the robot's shapes in each shot.
        clouds: each shot's moving points, in the optical frame.
    """

    def __init__(self, arms: Sequence[Sequence[Solid]], clouds: Sequence[Array]) -> None:
        self._open3d = library = open3d("calibration")
        self._clouds = [self._cloud(cloud[:: 1 + len(cloud) // _POINTS]) for cloud in clouds]
        self._scenes = [library.t.geometry.RaycastingScene(nthreads=1) for _ in arms]
        for scene, arm in zip(self._scenes, arms, strict=True):
            scene.add_triangles(library.t.geometry.TriangleMesh.from_legacy(mesh_of(arm)))
        spots = np.random.default_rng(0).uniform(-0.5, 0.5, (_RAYS, 3))
        self._aims = [
            np.vstack([solid.pose.apply(spots * solid.shape.size) for solid in arm]) for arm in arms
        ]

    def register(self, pose: Pose) -> ModelFit:
        registration = self._open3d.pipelines.registration
        for reaches in _REACHES:
            surfaces = [self._visible(*shot, pose) for shot in zip(self._scenes, self._aims, strict=True)]
            for reach in reaches:
                seen, modelled = self._matches(surfaces, pose, reach)
                if (count := len(seen.points)) < _POINTS:
                    return ModelFit(pose, 0.0, np.inf)
                pairs = self._open3d.utility.Vector2iVector(
                    np.arange(count, dtype=np.int32).repeat(2).reshape(-1, 2)
                )
                estimation = registration.TransformationEstimationPointToPlane(registration.TukeyLoss(reach))
                pose = Pose.from_matrix(estimation.compute_transformation(seen, modelled, pairs)) @ pose
        share = count / sum(len(cloud.points) for cloud in self._clouds)
        return ModelFit(pose, share, estimation.compute_rmse(seen, modelled, pairs))

    def _visible(self, scene: Any, aims: Array, camera: Pose) -> Any:
        """The side of the model that faces the camera. The far side would draw points into the arm."""
        directions = aims - camera.position
        rays = np.hstack([np.broadcast_to(camera.position, aims.shape), directions]).astype(np.float32)
        hits = scene.cast_rays(self._open3d.core.Tensor(rays), nthreads=1)
        lengths, normals = hits["t_hit"].numpy(), hits["primitive_normals"].numpy()
        hit = np.isfinite(lengths)
        return self._cloud(camera.position + directions[hit] * lengths[hit, None], normals[hit])

    def _matches(self, surfaces: Sequence[Any], pose: Pose, reach: float) -> tuple[Any, Any]:
        """Two clouds in the base frame: the seen points that are near the model, and the model's nearest."""
        seen, modelled, normals = [], [], []
        for cloud, surface in zip(self._clouds, surfaces, strict=True):
            found = self._open3d.pipelines.registration.evaluate_registration(
                cloud, surface, reach, pose.matrix
            )
            own, nearest = np.asarray(found.correspondence_set).T
            seen.append(pose.apply(np.asarray(cloud.points)[own]))
            modelled.append(np.asarray(surface.points)[nearest])
            normals.append(np.asarray(surface.normals)[nearest])
        return self._cloud(np.vstack(seen)), self._cloud(np.vstack(modelled), np.vstack(normals))

    def _cloud(self, points: Array, normals: Array | None = None) -> Any:
        vectors = self._open3d.utility.Vector3dVector
        cloud = self._open3d.geometry.PointCloud(vectors(points))
        if normals is not None:
            cloud.normals = vectors(normals.astype(float))
        return cloud
