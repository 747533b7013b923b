"""Tells, from the joints alone, that the tool has stopped advancing along a straight motion."""

from __future__ import annotations

from collections import deque

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot, Trajectory
from robostream_bt.robot.trajectory import RAMP

_WINDOW = 0.25  # s over which progress is measured at the least: longer than a controller lags
_AT_END = 0.003  # m from either end of the line, within which the tool is at that end
_SLOWEST = 0.3  # share of what is due, below which the tool has stalled
_TIMES = np.linspace(0, 1, 101)
_SHARES = _TIMES**3 * (10 - 15 * _TIMES + 6 * _TIMES**2)


class StallWatch:
    """Watches a motion from the time ``now`` and those joint positions, which may be part of the way along.

    The tool may fall behind by ``give`` (m), as an arm bends under load.
    A replay knows only a motion's ends and duration, so the way between is taken to be minimum-jerk.
    No usual profile is so much slower anywhere that it would look stalled.
    """

    def __init__(self, robot: Robot, whole: Trajectory, positions: Array, now: float, give: float) -> None:
        self._robot, self._duration, self._give = robot, whole.duration, give
        self._start, end = (robot.tool_pose(whole.positions[index]).position for index in (0, -1))
        self._length = max(float(np.linalg.norm(end - self._start)), _AT_END)
        self._direction = (end - self._start) / self._length
        come = self._come(positions)
        # After a pause it gathers speed again, as if it went on at full speed half a ramp later.
        resumed = come > _AT_END
        self._since = now + resumed * RAMP / 2
        self._begun = self._since - resumed * self._duration * np.interp(come / self._length, _SHARES, _TIMES)
        self._samples = deque([(now, come)])

    def has_stalled(self, positions: Array, now: float) -> bool:
        self._samples.append((now, come := self._come(positions)))
        while self._is_telling(self._samples[1][0], now):
            self._samples.popleft()
        then, was = self._samples[0]
        slow = come - was < _SLOWEST * self._due(then, now)
        return slow and self._is_telling(then, now) and self._length - come > _AT_END

    def _is_telling(self, then: float, now: float) -> bool:
        return now - then >= _WINDOW and (1 - _SLOWEST) * self._due(then, now) > self._give

    def _come(self, positions: Array) -> float:
        return float((self._robot.tool_pose(positions).position - self._start) @ self._direction)

    def _due(self, then: float, now: float) -> float:
        """How far it should have come between two times."""
        times = (np.array([max(then, self._since), now]) - self._begun) / self._duration
        earlier, later = np.interp(times, _TIMES, _SHARES)
        return self._length * float(later - earlier)
