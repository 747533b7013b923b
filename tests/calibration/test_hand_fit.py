import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from robostream_bt.calibration.hand_fit import fit_hand
from robostream_bt.calibration.hand_views import HandView
from robostream_bt.geometry import Pose
from robostream_bt.geometry.least_squares import Residuals, robust_fit

CAMERA = Pose.looking(np.array([1.1, 0.1, 0.7]), np.array([0.5, 0.0, 0.2]))
ROUGH = CAMERA @ Pose(np.array([0.008, -0.006, 0.005]), Rotation.from_rotvec([0.006, 0.0, -0.01]).as_matrix())


def views_of_a_box(count=10):
    random, half, views = np.random.default_rng(0), np.array([0.03, 0.09, 0.04]), []
    for _ in range(count):
        turn = Rotation.from_rotvec(random.uniform(-0.7, 0.7, 3)).as_matrix()
        tool = Pose(random.uniform([0.4, -0.2, 0.1], [0.6, 0.2, 0.35]), turn)
        normals = np.vstack([np.eye(3), -np.eye(3)])[random.integers(6, size=3000)]
        points = np.where(normals, normals, random.uniform(-1, 1, normals.shape)) * half
        seen = CAMERA.inverse() @ tool
        points, normals = seen.apply(points), normals @ seen.rotation.T
        facing = np.sum(points * normals, axis=1) < 0
        points += random.normal(0, 0.0005, points.shape)
        views.append(HandView(points[facing], normals[facing], tool))
    return views


def test_the_camera_is_found_from_views_of_a_hand_of_unknown_shape():
    found = fit_hand(views_of_a_box(), ROUGH)
    assert math.dist(found.camera_to_base.position, CAMERA.position) < 0.0005
    assert found.camera_to_base.angle_to(CAMERA) < math.radians(0.05)
    assert found.residual == pytest.approx(0.0005 * math.sqrt(2), rel=0.2)
    assert 0 < found.shift_doubt < 0.001


def test_the_fitter_ignores_outliers_and_leaves_alone_what_nothing_shows():
    readings = np.array([0.99, 1.0, 1.01, 3.0, 3.0])

    def measure(estimate, _):
        return Residuals(estimate[0] - readings, np.tile([1.0, 0.0], (len(readings), 1)))

    found, _ = robust_fit(np.array([0.0, 7.0]), measure, np.add, (4, 2, *[1] * 9), 1e-9, 1e-9)
    assert found == pytest.approx([1.0, 7.0])
