"""Turns MoveIt's waypoints, 0.1 s apart, into a Trajectory that can be followed linearly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot, Trajectory

_SAMPLE_PERIOD = 0.02  # s
_SHORTEST = 0.2  # s
_CROWDED = 0.3  # of the interval before it: a last one that is shorter would magnify the IK's noise
_HEADROOM = 0.99  # of a speed limit


def waypoints(message: Any, joints: Sequence[str]) -> tuple[Array, Array]:
    """The times of a JointTrajectory message, and its positions in the order of ``joints``."""
    columns = [list(message.joint_names).index(name) for name in joints]
    times = [point.time_from_start.sec + point.time_from_start.nanosec / 1e9 for point in message.points]
    return np.array(times), np.array([point.positions for point in message.points])[:, columns]


def resampled(times: Array, positions: Array, robot: Robot, tool_speed: float | None = None) -> Trajectory:
    """A spline from rest to rest, slowed wherever it would pass the joints' limits or ``tool_speed``.

    MoveIt's velocities are not used: Pilz gives each waypoint that of the interval before it.
    """
    if times[-1] <= times[0]:  # it is there already
        times, positions = np.array([0.0, _SHORTEST]), positions[[0, -1]]
    elif len(times) > 2 and times[-1] - times[-2] < _CROWDED * (times[-2] - times[-3]):
        times, positions = np.delete(times, -2), np.delete(positions, -2, axis=0)
    duration = times[-1] - times[0]
    curve = CubicSpline((times - times[0]) / duration, positions, bc_type="clamped")
    duration = max(duration, _SHORTEST, _least_duration(curve, _shares(duration), robot, tool_speed))
    shares = _shares(duration)
    path = np.clip(curve(shares), robot.lower, robot.upper)
    return Trajectory(shares * duration, path, curve(shares, 1) / duration)


def spaced(path: Array, step: float) -> Array:
    """Points along a path, both ends included, between which no joint moves by more than ``step``."""
    along = np.append(0.0, np.cumsum(np.abs(np.diff(path, axis=0)).max(axis=1)))
    marks = np.linspace(0, along[-1], math.ceil(along[-1] / step) + 1)
    return np.column_stack([np.interp(marks, along, joint) for joint in path.T])


def _shares(duration: float) -> Array:
    return np.linspace(0, 1, math.ceil(max(duration, _SHORTEST) / _SAMPLE_PERIOD) + 1)


def _least_duration(curve: CubicSpline, shares: Array, robot: Robot, tool_speed: float | None) -> float:
    rates = curve(shares, 1)
    durations = [np.abs(rates / robot.max_velocity).max()]
    if tool_speed is not None:
        durations += [
            np.linalg.norm(robot.jacobian(positions)[1][:3] @ rate) / tool_speed
            for positions, rate in zip(curve(shares), rates, strict=True)
        ]
    return float(max(durations)) / _HEADROOM
