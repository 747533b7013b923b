"""Finds the camera pose at which all the views of the hand show one rigid thing, of whatever shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.calibration.hand_views import HandView
from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.least_squares import Residuals, robust_fit

_POINTS = 250  # of each view, matched with every other view
_REACHES = (0.03, 0.02, 0.015, 0.012, *(0.01,) * 8)  # m between two points of one surface, round by round
_SAME_SIDE = math.cos(math.radians(25))
_LARGEST_STEP = 0.01  # of the scale in one round
_SETTLED = 5e-5  # m and rad
_DAMPING = 1e-6


@dataclass(frozen=True, eq=False)
class HandFit:
    """The result, and how far to trust it.

    Attributes:
        depth_error: the share by which the camera's depth reads long. The pose makes up for it mid-tour.
        residual: the root mean square distance (m) between two views of one surface.
        shift_doubt, turn_doubt: standard errors (m, rad), from leaving out each view in turn.
    """

    camera_to_base: Pose
    depth_error: float
    residual: float
    shift_doubt: float
    turn_doubt: float


@dataclass(frozen=True, eq=False)
class _Overlaps(Residuals):
    """The distances between surfaces, by the camera's shift, turn and scale. Each is of one of ``pairs``."""

    pairs: Array

    def without(self, view: int) -> Residuals:
        kept = (self.pairs != view).all(axis=1)
        return Residuals(self.values[kept], self.jacobian[kept])


def fit_hand(views: Sequence[HandView], pose: Pose) -> HandFit:
    """From a ``pose`` that is right within a centimetre or two."""
    middle = np.mean([view.points.mean(axis=0) for view in views], axis=0)
    pairs = list(permutations(range(len(views)), 2))

    def measure(estimate: tuple[Pose, float], reach: float) -> _Overlaps:
        scaled = [replace(view, points=middle + estimate[1] * (view.points - middle)) for view in views]
        each = [_overlap(scaled, pair, estimate[0], middle, reach) for pair in pairs]
        return _Overlaps(
            np.concatenate([overlap.values for overlap in each]),
            np.vstack([overlap.jacobian for overlap in each]),
            np.repeat(pairs, [len(overlap.values) for overlap in each], axis=0),
        )

    (pose, scale), overlaps = robust_fit((pose, 1.0), measure, _moved, _REACHES, _DAMPING, _SETTLED)
    if not len(overlaps.values):
        return HandFit(pose, 0.0, math.inf, math.inf, math.inf)
    steps = [overlaps.without(view).step(_REACHES[-1], _DAMPING) for view in range(len(views))]
    variances = (len(views) - 1) * np.var(steps, axis=0)
    residual = float(np.sqrt(np.mean(overlaps.values**2)))
    # A direction that no view shows stays put whichever is left out, so the noise's own share is added.
    variances += residual**2 * np.diag(np.linalg.inv(overlaps.normal_equations(_REACHES[-1], _DAMPING)[0]))
    shift_doubt, turn_doubt = np.sqrt(variances[:6].reshape(2, 3).sum(axis=1)).tolist()
    return HandFit(pose, 1 / scale - 1, residual, shift_doubt, turn_doubt)


def _moved(estimate: tuple[Pose, float], step: Array) -> tuple[Pose, float]:
    pose = estimate[0] @ Pose(step[:3], Rotation.from_rotvec(step[3:6]).as_matrix())
    return pose, estimate[1] * math.exp(np.clip(step[6], -_LARGEST_STEP, _LARGEST_STEP))


def _overlap(
    views: Sequence[HandView], pair: tuple[int, int], camera: Pose, middle: Array, reach: float
) -> Residuals:
    source, target = (views[index] for index in pair)
    carried = camera.inverse() @ target.tool @ source.tool.inverse() @ camera
    sample = slice(pair[1] % 3, None, 1 + len(source.points) // _POINTS)
    points, own_normals = source.points[sample], source.normals[sample] @ carried.rotation.T
    gaps, nearest = target.tree.query(carried.apply(points), distance_upper_bound=reach)
    found = np.flatnonzero(np.isfinite(gaps))
    found = found[np.sum(own_normals[found] * target.normals[nearest[found]], axis=1) > _SAME_SIDE]
    points, matches = points[found], target.points[nearest[found]]
    normals = (own_normals[found] + target.normals[nearest[found]]) / 2
    before = normals @ carried.rotation  # the same normals, as the source's shot has them
    turning = np.cross(points, before) - np.cross(matches, normals)
    growing = np.sum((points - middle) * before - (matches - middle) * normals, axis=1)
    slopes = np.column_stack([before - normals, turning, growing])
    return Residuals(np.sum(normals * (carried.apply(points) - matches), axis=1), slopes)
