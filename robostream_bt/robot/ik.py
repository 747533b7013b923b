"""Inverse kinematics by damped least squares."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.model import Robot

LIMIT_MARGIN = 0.03  # rad kept from each joint limit, where real controllers fault
_TOLERANCE = 1e-4  # m and rad together
_DAMPING = 1e-4
_LARGEST_STEP = 0.5  # rad
_ITERATIONS = 60


def solve_ik(robot: Robot, target: Pose, seed: Array) -> Array | None:
    """Joint positions near ``seed`` that put the tool at ``target``, or None if it does not get there."""
    lower, upper = robot.lower + LIMIT_MARGIN, robot.upper - LIMIT_MARGIN
    positions = seed
    for _ in range(_ITERATIONS):
        pose, jacobian = robot.jacobian(positions)
        error = np.concatenate([target.position - pose.position, _turn(target.rotation @ pose.rotation.T)])
        if error @ error < _TOLERANCE**2:
            return positions
        step = _step(jacobian, error)
        pinned = ((positions <= lower) & (step < 0)) | ((positions >= upper) & (step > 0))
        if pinned.any():
            step = _step(jacobian * ~pinned, error)
        largest = np.abs(step).max()
        if largest < _TOLERANCE / 100:
            break
        positions = np.clip(positions + step * min(1.0, _LARGEST_STEP / largest), lower, upper)
    return None


def _step(jacobian: Array, error: Array) -> Array:
    damping = _DAMPING + 0.05 * (error @ error)
    return jacobian.T @ np.linalg.solve(jacobian @ jacobian.T + damping * np.eye(6), error)


def _turn(rotation: Array) -> Array:
    """A rotation vector. Near the solution its sine is as good, and far cheaper."""
    if rotation.trace() < 1.5:
        return Rotation.from_matrix(rotation).as_rotvec()
    return (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]] / 2
