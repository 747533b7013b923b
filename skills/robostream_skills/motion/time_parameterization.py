"""Rounds a path's corners, and gives it the quickest smooth timing within the joints' limits."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot, Trajectory

SPEED_SHARE = 0.6  # of each joint's rated speed
MAX_ACCELERATION = 5.0  # rad/s²
_JERK_TIME = 0.08  # s over which each change of acceleration is spread
_SAMPLE_PERIOD = 0.02  # s
_OVERSAMPLING = 4
_SHORTEST = 0.2  # s
_GRID = 200  # intervals along a path at which the limits are applied
_KNOT_SPACING = 0.005  # rad: closer points of a path would make the spline through them ripple
_TINY = 1e-9

#: The highest speed of the tool (m/s) at each distance (m) that it has come.
SpeedLimit = Callable[[Array], Array]


def rounded(path: Array, rounds: int = 3) -> Array:
    """The path with its corners cut (Chaikin). It stays inside the hull of the path, and so in the limits."""
    for _ in range(rounds):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
        path = np.vstack([path[:1], cuts.reshape(-1, path.shape[1]), path[-1:]])
    return path


def timed(path: Array, robot: Robot, at_least: float = 0.0, limit: SpeedLimit | None = None) -> Trajectory:
    """A spline through the path's points, run from rest to rest in ``at_least`` seconds."""
    if (curve := _spline(path)) is None:
        return Trajectory(
            np.array([0.0, max(at_least, _SHORTEST)]), path[[0, -1]], np.zeros_like(path[[0, -1]])
        )
    grid = np.linspace(0, curve.x[-1], _GRID + 1)
    slopes, top_speeds = curve(grid, 1), robot.max_velocity * SPEED_SHARE
    ceiling = 1 / np.abs(slopes / top_speeds).max(axis=1)
    if limit is not None:
        jacobians = robot.jacobians(curve(grid))[1][:, :3]
        gearing = np.linalg.norm(np.einsum("pij,pj->pi", jacobians, slopes), axis=1) + _TINY
        ceiling = np.minimum(ceiling, limit(cumulative_trapezoid(gearing, grid, initial=0)) / gearing)
    trajectory = _smoothed(curve, grid, _quickest_rates(slopes, curve(grid, 2), ceiling, grid[1]), robot)
    # The limits were applied only at the grid's points.
    accelerations = np.diff(trajectory.velocities, axis=0) / trajectory.times[1]
    excess = max(
        float(np.abs(trajectory.velocities / top_speeds).max()),
        math.sqrt(np.abs(accelerations).max() / MAX_ACCELERATION),
        max(at_least, _SHORTEST) / trajectory.duration,
    )
    return trajectory.slowed(1 / max(excess, 1.0))


def overlapped(first: Trajectory, second: Trajectory, since: float) -> Array:
    """The path of an arm that begins the second motion ``since`` seconds into the first."""
    times = np.arange(0, max(first.duration, since + second.duration) + _SAMPLE_PERIOD, _SAMPLE_PERIOD)
    return np.array([first.at(time)[0] + second.at(time - since)[0] - first.positions[-1] for time in times])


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


def _spline(path: Array) -> CubicSpline | None:
    """By the length along it in joint space; None for a path that goes nowhere."""
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    if along[-1] < _TINY:
        return None
    knots = [0]
    for index, length in enumerate(along):
        if along[knots[-1]] + _KNOT_SPACING <= length <= along[-1] - _KNOT_SPACING:
            knots.append(index)
    return CubicSpline(along[[*knots, -1]], path[[*knots, -1]])


def _quickest_rates(slopes: Array, bends: Array, ceiling: Array, step: float) -> Array:
    """The speed along the path at each point of its grid, by reachability analysis (Pham and Pham, 2018).

    At the squared speed x, each joint allows an acceleration along the path of ``-drift * x ± room``.
    """
    slopes = np.where(np.abs(slopes) < _TINY, _TINY, slopes)
    room, drift = MAX_ACCELERATION / np.abs(slopes), bends / slopes
    apart = np.abs(drift[:, :, None] - drift[:, None]) + _TINY
    squares = np.minimum(ceiling**2, ((room[:, :, None] + room[:, None]) / apart).min(axis=(1, 2)))
    squares[[0, -1]] = 0
    gains, keeps = 2 * step * room, 1 - 2 * step * drift
    for n in range(len(squares) - 2, 0, -1):  # no faster than it can brake from
        squares[n] = min(squares[n], ((squares[n + 1] + gains[n]) / np.maximum(keeps[n], _TINY)).min())
    for n in range(len(squares) - 2):  # no faster than it can reach; and it never stands still on the way
        squares[n + 1] = min(squares[n + 1], max((keeps[n] * squares[n] + gains[n]).min(), squares[n] / 4))
    return np.sqrt(squares)


def _smoothed(curve: CubicSpline, grid: Array, rates: Array, robot: Robot) -> Trajectory:
    """A moving average over time bounds the jerk, and raises no speed or acceleration."""
    arrivals = np.append(0.0, np.cumsum(2 * np.diff(grid) / (rates[:-1] + rates[1:])))
    period, taps = _SAMPLE_PERIOD / _OVERSAMPLING, round(_JERK_TIME / _SAMPLE_PERIOD) * _OVERSAMPLING + 1
    times = np.arange(math.ceil(arrivals[-1] / _SAMPLE_PERIOD) * _OVERSAMPLING + 1) * period
    last = np.searchsorted(arrivals, times, "right") - 1
    rate = np.interp(times, arrivals, rates)
    along = grid[last] + (rates[last] + rate) / 2 * (times - arrivals[last])

    def averaged(rows: Array) -> Array:
        padded = np.pad(rows, ((taps - 1, taps - 1), (0, 0)), "edge")
        return np.lib.stride_tricks.sliding_window_view(padded, taps, axis=0)[::_OVERSAMPLING].mean(axis=2)

    positions = np.clip(averaged(curve(along)), robot.lower, robot.upper)
    velocities = averaged(curve(along, 1) * rate[:, None])
    return Trajectory(np.arange(len(positions)) * _SAMPLE_PERIOD, positions, velocities)
