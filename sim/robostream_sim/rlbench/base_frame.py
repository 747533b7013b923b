"""Finds the robot's base frame in RLBench's world.

CoppeliaSim's model has its origin in the middle of a mesh, and its joints need not count from where a
URDF's do. So neither is assumed: both are fitted to the axes of the model's joints.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Robot

_LEVER = 0.3  # m at which an axis's direction counts as much as its place
_TOLERANCE = 0.01  # m by which the two models may differ


@dataclass(frozen=True, eq=False)
class Mounting:
    """``zeros`` is added to RLBench's joint angles to give ours. ``error`` (m) is what that leaves."""

    base: Pose
    zeros: Array
    error: float


def fit_mounting(robot: Robot, positions: Array, frames: Array, finger: Array) -> Mounting:
    """From RLBench's joint angles, and the matrices of its arm's joints and a finger's (z is the axis)."""
    if len(positions) != len(robot.arm_joints):
        raise _other_robot(robot, f"it has {len(robot.arm_joints)} joints")

    def misfit(unknowns: Array) -> Array:
        links = robot.link_poses(positions + unknowns[3:], 0.0)
        rows = [_LEVER * np.cross(links[robot.tool].rotation[:, 1], finger[:3, 2])]
        for joint, frame in zip(robot.arm_joints, frames, strict=True):
            link = links[joint.child].shifted(unknowns[:3])
            axis = link.rotation @ joint.axis
            rows += [_LEVER * (axis - frame[:3, 2]), np.cross(axis, frame[:3, 3] - link.position)]
        return np.ravel(rows)

    fit = least_squares(misfit, np.zeros(3 + len(positions)), method="lm")
    error = float(np.linalg.norm(fit.fun.reshape(-1, 3), axis=1).max())
    if error > _TOLERANCE:
        raise _other_robot(robot, f"their joints' axes lie up to {1000 * error:.0f} mm apart")
    return Mounting(Pose.at(fit.x[:3]), fit.x[3:], error)


def _other_robot(robot: Robot, cause: str) -> InputError:
    return InputError(f"the robot '{robot.name}' is not RLBench's Panda: {cause}; leave out --robot")
