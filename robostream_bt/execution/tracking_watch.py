"""Tells, from the joints alone, that something holds the arm back or has pushed it off its path."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.planning.swept_volume import postures_along
from robostream_bt.robot import Robot, Trajectory

#: How far (m) the tool may be from its path.
TRACKING_LIMIT = 0.03
_STILL, _DUE = 0.0015, 0.015  # m that a tool that is held has moved, while it should have moved the second
_WINDOW = 0.3  # s over which that is measured
_STARTING = 1.0  # s that a controller may take to begin
_LEVER = 0.1  # m from the tool at which its turn is measured as a distance


class TrackingWatch:
    """Watches a motion from the time ``now`` and those joint positions, which may be part of the way along.

    A controller may slow a motion down at will, so only a standstill counts as falling behind.
    """

    def __init__(self, robot: Robot, whole: Trajectory, positions: Array, now: float) -> None:
        self._robot, self._outline = robot, whole.outline
        self._path = self._marks(postures_along(robot, whole))[:, 0]
        self._knots = self._marks(self._outline.positions)
        self._rested_at, self._rested_since = self._marks(positions[None])[0], now + _STARTING

    def has_stalled(self, positions: Array, now: float) -> bool:
        here = self._marks(positions[None])[0]
        if np.linalg.norm(self._path - here[0], axis=1).min() > TRACKING_LIMIT:
            return True
        if _distance(here, self._rested_at) > _STILL:
            self._rested_at, self._rested_since = here, now
        if now - self._rested_since < _WINDOW:
            return False
        time = self._outline.times[_distance(self._knots, here).argmin()]
        due = self._marks(np.array([self._outline.at(time + later)[0] for later in (0.0, _WINDOW)]))
        return bool(min(_distance(*due), _distance(here, self._knots[-1])) > _DUE)

    def _marks(self, postures: Array) -> Array:
        """The tool point and a point beside it, as (N, 2, 3)."""
        tools = self._robot.jacobians(postures)[0][:, :3]
        return np.stack([tools[..., 3], tools[..., 3] + _LEVER * tools[..., 1]], axis=1)


def _distance(first: Array, second: Array) -> Array:
    return np.linalg.norm(first - second, axis=-1).max(axis=-1)
