"""What a gripper's feedback means. The executive asks this, and never reads a width itself."""

from __future__ import annotations

from typing import Protocol, runtime_checkable

from robostream_bt.robot.protocols import GripperState


@runtime_checkable
class EndEffector(Protocol):
    """Pure functions of the feedback, so that a replay decides alike. The class is called with the Robot.

    The device is the backend's Gripper: ``grasp`` takes hold, and ``move`` lets go and sets its one joint.
    """

    def missed(self, now: GripperState, name: str, width: float, tolerance: float) -> str | None:
        """After a grasp that was planned at ``width``: what shows that it has not got the named object."""

    def has_lost(self, gripped: GripperState, now: GripperState) -> bool:
        """Whether what it held, when its feedback was ``gripped``, has slipped from it."""

    def has_let_go(self, gripped: GripperState, now: GripperState) -> bool:
        """Whether it has been released since then, so that no grasp may be used to test the hold."""

    def may_hold(self, now: GripperState) -> bool:
        """Whether it might hold something. If memory knows of nothing, a grasp then finds out."""

    def load(self, now: GripperState) -> str | None:
        """After a grasp: what it holds, as in "something 40 mm wide"; or None."""

    def is_open(self, now: GripperState, width: float) -> bool:
        """Whether it has done what ``move(width)`` asks."""

    def may_open_under_way(self, now: GripperState, width: float) -> bool:
        """Whether it can go to ``width`` during a motion that was checked only with it at that width."""

    def loosened(self, now: GripperState) -> float | None:
        """The width at which it no longer grips its object, yet stops it rolling; if there is one."""
