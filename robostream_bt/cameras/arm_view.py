"""Where a frame shows the robot: compared with its model, or with an earlier frame.

Both are level shifts, as the table has already settled height and tilt.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.least_squares import Residuals, robust_fit
from robostream_bt.geometry.surfaces import raycast, signed_distance
from robostream_bt.perception import Observation
from robostream_bt.perception.view import clean_depth

_SAMPLES_ACROSS = 128
_SURROUND = 10  # samples around the model, in which the robot is looked for
_FEWEST = 60  # samples on the robot, below which it is not in view
_ABOVE_TABLE = 0.02  # m; anything lower may be the table
#: How far (m) from a surface a point still pulls at it, round by round.
_REACHES = (0.1, 0.1, 0.07, 0.05, 0.04, *(0.03,) * 7)
_SETTLED = 0.0002  # m
_AGREES = 0.025  # m between the robot and its model, as a real link is no primitive
_SAME = 0.006  # m between two views of one surface
_IN_FRONT = 0.08  # m nearer than a known point, from which a reading is of something else
_FOUND = 0.5  # share of the model that must agree with the depth
_FOUND_AGAIN = 0.7  # share of the earlier points that must
_STILL = 0.0015  # m
_FAR_MORE = 1.5
_NEIGHBOURS = 10  # that give a point its normal
_PROBES = np.array([[0, 0, 0], [1e-4, 0, 0], [0, 1e-4, 0]])


@dataclass(frozen=True, eq=False)
class ArmFix:
    """``offset`` takes the model to ``samples`` points, which then lie ``scatter`` (m, RMS) from it."""

    offset: Array
    scatter: float
    samples: int


@dataclass(frozen=True, eq=False)
class ArmView:
    """Depth readings on and around the robot's ``solids``, along ``rays`` in the base frame."""

    solids: Sequence[Solid]
    origin: Array
    rays: Array
    depth: Array
    table_height: float

    @classmethod
    def of(cls, observation: Observation, arm: Sequence[Solid]) -> ArmView | None:
        """None if the robot is out of view."""
        frame, camera = observation.frame, observation.camera_pose
        step = max(2, frame.intrinsics.width // _SAMPLES_ACROSS)
        near, solids = np.zeros(frame.depth.shape, bool), []
        for solid in arm:
            if near[frame.intrinsics.window(corners := camera.local(solid.vertices))].size:
                near[frame.intrinsics.window(corners, _SURROUND * step)] = True
                solids.append(solid)
        rows, columns = step * np.array(np.nonzero(near[1:-1:step, 1:-1:step])) + 1
        down, across = np.mgrid[-1:2, -1:2].reshape(2, -1, 1)
        depth = np.sort(clean_depth(frame.depth[rows + down, columns + across]), axis=0)[4]  # the median
        rays = frame.intrinsics.rays[rows, columns][depth > 0] @ camera.rotation.T
        if len(rays) < _FEWEST:
            return None
        return cls(solids, camera.position, rays, depth[depth > 0], observation.table_height)

    @cached_property
    def fix(self) -> ArmFix | None:
        """The robot's place by its model; None if it is hidden, or far from there."""
        points = self._points

        def measure(offset: Array, _: float) -> Residuals:
            probed = self._from_model((points - offset + _PROBES[:, None]).reshape(-1, 3)).reshape(3, -1)
            return Residuals(probed[0], (probed[0] - probed[1:]).T / _PROBES.max())

        offset, distances = _slide(measure)
        near, gaps = distances[np.abs(distances) < _AGREES], self._gaps(self.solids, offset)
        if min(len(near), len(gaps)) < _FEWEST or np.mean(np.abs(gaps) < _AGREES) < _FOUND:
            return None
        return ArmFix(offset[:2], float(np.sqrt(np.mean(near**2))), len(near))

    @property
    def sees_through(self) -> bool:
        """Whether the camera sees past the middle of the links, which nothing in front of them can cause."""
        gaps = self._gaps([_core(solid) for solid in self.solids], np.zeros(3))
        return len(gaps) >= _FEWEST / 2 and bool(np.mean(gaps > 2 * _AGREES) > 1 - _FOUND)

    def shift_since(self, earlier: ArmView) -> Array | None:
        """How far the links that have stayed put seem to have gone; None if too little is seen twice."""
        still = earlier._unmoved_in(self) & ~self._hides(earlier._on_robot)
        if min(still.sum(), len(self._points)) < _FEWEST:
            return None
        points, normals, tree = earlier._on_robot[still], earlier._normals[still], KDTree(self._points)

        def measure(offset: Array, _: float) -> Residuals:
            gaps, nearest = tree.query(points + offset)
            across = np.sum(normals * (self._points[nearest] - points - offset), axis=1)
            distances = np.copysign(np.maximum(np.abs(across), gaps - 2 * _SAME), across)
            return Residuals(distances, -normals[:, :2])

        offset, distances = _slide(measure)
        unmoved = measure(np.zeros(3), 0.0).values
        if np.mean(np.abs(unmoved).clip(max=_SAME)) <= np.mean(np.abs(distances).clip(max=_SAME)) + _SETTLED:
            offset, distances = np.zeros(3), unmoved  # It has only slid along a link.
        return offset[:2] if np.mean(np.abs(distances) < _SAME) >= _FOUND_AGAIN else None

    def supersedes(self, earlier: ArmView) -> bool:
        """Whether it shows far more of the robot than can be compared with the earlier view."""
        return len(self._on_robot) > _FAR_MORE * earlier._unmoved_in(self).sum()

    def _hides(self, points: Array) -> Array:
        """Which points have something well in front of them in this view, such as the robot's own hand."""
        ranges, lengths = np.linalg.norm(points - self.origin, axis=1), np.linalg.norm(self.rays, axis=1)
        _, nearest = KDTree(self.rays / lengths[:, None]).query((points - self.origin) / ranges[:, None])
        return (self.depth * lengths)[nearest] < ranges - _IN_FRONT

    def _unmoved_in(self, later: ArmView) -> Array:
        """Which of the points on the robot are clear of every link that the joints have moved since."""
        still = np.ones(len(self._on_robot), bool)
        for solid in self.solids:
            twins = (other.vertices for other in later.solids if other.shape == solid.shape)
            if all(np.abs(corners - solid.vertices).max() > _STILL for corners in twins):
                still &= signed_distance(solid, self._on_robot) > _AGREES
        return still

    @cached_property
    def _points(self) -> Array:
        points = self.origin + self.rays * self.depth[:, None]
        points = points[points[:, 2] > self.table_height + _ABOVE_TABLE]
        return points[self._from_model(points) < 2 * _REACHES[0]]

    @cached_property
    def _on_robot(self) -> Array:
        return self._points[self._from_model(self._points) < _AGREES]

    @cached_property
    def _normals(self) -> Array:
        patches = self._on_robot[KDTree(self._on_robot).query(self._on_robot, _NEIGHBOURS)[1]]
        patches = patches - patches.mean(axis=1, keepdims=True)
        return np.linalg.eigh(patches.swapaxes(1, 2) @ patches)[1][..., 0]

    def _from_model(self, points: Array) -> Array:
        return np.min([signed_distance(solid, points) for solid in self.solids], axis=0)

    def _gaps(self, solids: Sequence[Solid], offset: Array) -> Array:
        """How far behind the shifted solids each reading on them lies."""
        modelled = np.min([raycast(solid, self.origin - offset, self.rays) for solid in solids], axis=0)
        return (self.depth - modelled)[np.isfinite(modelled)]


def _slide(measure: Callable[[Array, float], Residuals]) -> tuple[Array, Array]:
    """The level offset that closes the distances, and what is left of them."""
    offset, left = robust_fit(
        np.zeros(3), measure, lambda at, step: at + np.append(step, 0), _REACHES, 1.0, _SETTLED
    )
    return offset, left.values


def _core(solid: Solid) -> Solid:
    x, y, z = (side / 2 for side in solid.shape.size)
    return Solid(replace(solid.shape, size=(x, y, z)), solid.pose)
