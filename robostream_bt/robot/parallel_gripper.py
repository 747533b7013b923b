"""The built-in end effector: two fingers, whose width tells what is between them."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.robot.model import Robot
from robostream_bt.robot.protocols import GripperState

#: How much further (m) the fingers may close before the object between them counts as lost.
SLIP = 0.004
_PARTED = 0.002  # m by which the fingers stand wider than a held object once they have let it go
_SHUT = 0.0012  # m within which the fingers have nothing between them, not even a bowl's wall
_LOOSE = 0.0006  # m wider than an object at which the fingers no longer grip it, yet stop it rolling


@dataclass(frozen=True)
class ParallelGripper:
    """An EndEffector."""

    robot: Robot

    def missed(self, now: GripperState, name: str, width: float, tolerance: float) -> str | None:
        if abs(now.width - width) <= tolerance and not self._is_shut(now):
            return None
        found = f"{now.width * 1000:.0f} mm" if self.load(now) else "nothing"
        return f"the fingers closed on {found}, not on {name} ({width * 1000:.0f} mm)"

    def has_lost(self, gripped: GripperState, now: GripperState) -> bool:
        return now.width <= gripped.width - SLIP or (self._is_shut(now) and not self._is_shut(gripped))

    def has_let_go(self, gripped: GripperState, now: GripperState) -> bool:
        return now.width >= gripped.width + _PARTED

    def may_hold(self, now: GripperState) -> bool:
        return self.robot.min_width + SLIP < now.width < self.robot.max_width - _PARTED

    def load(self, now: GripperState) -> str | None:
        return (
            f"something {now.width * 1000:.0f} mm wide" if now.width > self.robot.min_width + SLIP else None
        )

    def is_open(self, now: GripperState, width: float) -> bool:
        return now.width >= width - _PARTED / 2

    def may_open_under_way(self, now: GripperState, width: float) -> bool:
        return width >= now.width - _PARTED

    def loosened(self, now: GripperState) -> float | None:
        return now.width + _LOOSE

    def _is_shut(self, now: GripperState) -> bool:
        return now.width < self.robot.min_width + _SHUT
