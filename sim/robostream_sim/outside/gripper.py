"""A gripper that is told only a width, and squeezes with whatever force its simulator gives it."""

from __future__ import annotations

from robostream_bt.robot import GripperState

_STILL = 0.012  # m/s at which the opening changes, below which the fingers have stopped
_STARTING = 0.12  # s that fingers may take to begin to move
_THERE = 0.003  # m


class OutsideGripper:
    """``wanted`` is the width for the adapter's next step: 0 to grasp."""

    def __init__(self, width: float, period: float) -> None:
        self.wanted = self._width = width
        self._period, self._moving, self._elapsed = period, False, 0.0

    def state(self) -> GripperState:
        return GripperState(max(self._width, 0.0), self._moving)

    def move(self, width: float) -> None:
        self.wanted, self._moving, self._elapsed = width, True, 0.0

    def grasp(self, force: float) -> None:
        self.move(0.0)

    def measure(self, width: float) -> None:
        """Take in the opening after a step."""
        self._elapsed += self._period
        stopped = abs(width - self._width) < _STILL * self._period and self._elapsed > _STARTING
        self._moving &= not (stopped or (self.wanted > 0 and abs(width - self.wanted) < _THERE))
        self._width = width
