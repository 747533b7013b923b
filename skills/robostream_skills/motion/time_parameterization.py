"""Rounds a path's corners and gives it a smooth timing within the joints' limits."""

from __future__ import annotations

import math

import numpy as np
from scipy.interpolate import CubicSpline

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot, Trajectory

SPEED_SHARE = 0.6  # of each joint's rated speed
MAX_ACCELERATION = 5.0  # rad/s²
PEAK_OVER_MEAN = 1.875  # of a minimum-jerk profile's speed
_SAMPLE_PERIOD = 0.02
_SHORTEST = 0.2  # s


def rounded(path: Array, rounds: int = 3) -> Array:
    """The path with its corners cut (Chaikin). It stays inside the hull of the path, and so in the limits."""
    for _ in range(rounds):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
        path = np.vstack([path[:1], cuts.reshape(-1, path.shape[1]), path[-1:]])
    return path


def timed(path: Array, robot: Robot, at_least: float = 0.0) -> Trajectory:
    """A spline through the path's points, run from rest to rest on a minimum-jerk profile."""
    lengths = np.maximum(np.linalg.norm(np.diff(path, axis=0), axis=1), 1e-9)
    curve = CubicSpline(np.append(0.0, np.cumsum(lengths)) / lengths.sum(), path)
    _, speed, acceleration = _sample(curve, np.linspace(0, 1, 200))
    duration = max(
        float((np.abs(speed) / (robot.max_velocity * SPEED_SHARE)).max()),
        math.sqrt(np.abs(acceleration).max() / MAX_ACCELERATION),
        at_least,
        _SHORTEST,
    )
    shares = np.linspace(0, 1, math.ceil(duration / _SAMPLE_PERIOD) + 1)
    positions, speed, _ = _sample(curve, shares)
    return Trajectory(shares * duration, np.clip(positions, robot.lower, robot.upper), speed / duration)


def joined(trajectories: list[Trajectory]) -> Trajectory:
    """One after the other, each starting where the last came to rest."""
    starts = np.cumsum([0.0, *(trajectory.duration for trajectory in trajectories)])
    keep = [slice(bool(index), None) for index in range(len(trajectories))]
    parts = list(zip(trajectories, keep, starts, strict=False))
    return Trajectory(
        np.concatenate([part.times[rows] + start for part, rows, start in parts]),
        np.vstack([part.positions[rows] for part, rows, _ in parts]),
        np.vstack([part.velocities[rows] for part, rows, _ in parts]),
    )


def _sample(curve: CubicSpline, time: Array) -> tuple[Array, Array, Array]:
    """Positions and their two derivatives, for a motion that takes one second."""
    along = time**3 * (10 - 15 * time + 6 * time**2)
    rate = (30 * time**2 * (1 - time) ** 2)[:, None]
    change = (60 * time * (1 - time) * (1 - 2 * time))[:, None]
    slope = curve(along, 1)
    return curve(along), slope * rate, curve(along, 2) * rate**2 + slope * change
