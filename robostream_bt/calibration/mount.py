"""Finds where a camera sits on the hand, from how the table's plane lies in its frames as the hand tilts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from robostream_bt.calibration.shots import Shot
from robostream_bt.calibration.solver import (
    FEWEST_VIEWS,
    MAX_RESIDUAL,
    MAX_SHIFT_DOUBT,
    MAX_TURN_DOUBT,
    NoCalibration,
)
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.perception import BlindFrame
from robostream_bt.perception.table import find_table
from robostream_bt.perception.view import clean_depth
from robostream_bt.robot import Robot

_LEVER = 0.2  # m from a view's middle, at which an error in its tilt counts as one in height
_OUTLIER = 0.02  # m by which a view of the floor, or of something on the table, is off


@dataclass(frozen=True, eq=False)
class Mount:
    """The camera's optical frame in the tool's, with the evidence for it.

    Attributes:
        residual: how far (m) the views of the table disagree.
        shift_doubt, turn_doubt: standard errors, in metres and radians.
    """

    camera_to_tool: Pose
    residual: float
    shift_doubt: float
    turn_doubt: float
    views: int
    table_height: float

    def to_json(self) -> dict[str, Any]:
        """In metres and degrees."""
        return {
            "camera_to_tool": self.camera_to_tool.matrix.round(9).tolist(),
            "residual": round(self.residual, 5),
            "shift_doubt": round(self.shift_doubt, 5),
            "turn_doubt": round(math.degrees(self.turn_doubt), 3),
            "views": self.views,
            "table_height": round(self.table_height, 4),
        }


def solve_mount(robot: Robot, shots: Sequence[Shot]) -> Mount:
    """Raises NoCalibration. The frames' own pose is ignored."""
    views = []
    for shot in shots:
        with suppress(BlindFrame):
            views.append((robot.tool_pose(shot.positions).matrix[:3], _plane(shot.frame)))
    while len(views) >= FEWEST_VIEWS:
        tools, planes = map(np.array, zip(*views, strict=True))
        mount, errors = _fit(tools, planes)
        if errors.max() < _OUTLIER:
            return _judged(mount)
        del views[int(errors.argmax())]
    raise NoCalibration(
        f"fewer than {FEWEST_VIEWS} of {len(shots)} poses show one level table; clear it, and see that "
        "the camera is on the hand and looks the way that the fingers point"
    )


def _plane(frame: Frame) -> Array:
    """The table's normal in the optical frame, and the camera's height above it."""
    camera = find_table(replace(frame, depth=clean_depth(frame.depth), camera_to_base=None), None).camera_pose
    return np.append(camera.rotation[2], camera.position[2])


def _fit(tools: Array, planes: Array) -> tuple[Mount, Array]:
    """And each view's error. The table's own height and slope are unknowns too."""
    turns, places = tools[:, :, :3], tools[:, :, 3]
    start = Rotation.align_vectors(turns[:, 2], planes[:, :3])[0]

    def gaps(unknowns: Array) -> Array:
        rotation = (Rotation.from_rotvec(unknowns[3:6]) * start).as_matrix()
        up = np.append(unknowns[6:8], 1.0) / math.hypot(*unknowns[6:8], 1.0)
        tilts = np.einsum("nij,nj->ni", turns @ rotation, planes[:, :3]) - up
        heights = (places + turns @ unknowns[:3]) @ up - unknowns[8] - planes[:, 3]
        return np.column_stack([heights, _LEVER * tilts[:, :2]])

    fit = least_squares(lambda unknowns: gaps(unknowns).ravel(), np.zeros(9))
    residual = float(np.sqrt(np.sum(fit.fun**2) / (len(fit.fun) - len(fit.x))))
    doubts = residual * np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac + 1e-12 * np.eye(9))))
    pose = Pose(fit.x[:3], (Rotation.from_rotvec(fit.x[3:6]) * start).as_matrix())
    height = float(fit.x[8] - places[:, :2].mean(axis=0) @ fit.x[6:8])
    shift, turn = (float(np.linalg.norm(part)) for part in (doubts[:3], doubts[3:6]))
    return Mount(pose, residual, shift, turn, len(planes), height), np.linalg.norm(gaps(fit.x), axis=1)


def _judged(mount: Mount) -> Mount:
    if (
        mount.residual > MAX_RESIDUAL
        or mount.shift_doubt > MAX_SHIFT_DOUBT
        or mount.turn_doubt > MAX_TURN_DOUBT
    ):
        raise NoCalibration(
            f"the views of the table disagree by {mount.residual * 1000:.1f} mm, and give the pose only to "
            f"{mount.shift_doubt * 1000:.1f} mm and {math.degrees(mount.turn_doubt):.2f}°; "
            "fix the camera firmly, and check its intrinsics and the unit of its depth"
        )
    return mount
