"""The only code that commands the arm and the gripper."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from robostream_bt.errors import RobostreamError
from robostream_bt.robot import Backend, Outcome, Trajectory
from robostream_bt.runs.inbox import Inbox, Waiting
from robostream_bt.runs.journal import Journal

#: How far (rad) the arm may be from a trajectory's start. Further, the motion is planned again.
START_TOLERANCE = 0.002
_OVERTIME = 5.0  # s past its due time at which a motion counts as stuck


class DriverError(RobostreamError):
    """A motion was not started, or did not end, as it must."""


class Driver:
    """Each motion waits until the last has come to rest and its own intent is on disk. A halt stops it.

    Attributes:
        commands: how many the arm and the gripper have been given.
        grip_width: the fingers' width on the held object, while there is one.
    """

    def __init__(self, backend: Backend, inbox: Inbox, journal: Journal) -> None:
        self._backend, self._inbox, self._journal = backend, inbox, journal
        self._commanded_at = -1
        self._claimed = False
        self.commands = 0
        self.grip_width: float | None = None

    @property
    def at_rest(self) -> bool:
        inbox = self._inbox
        return (
            inbox.tick > self._commanded_at
            and inbox.arm.outcome is not Outcome.MOVING
            and not inbox.gripper.moving
        )

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Own the arm for a while."""
        if self._claimed:
            raise DriverError("two nodes want to move the arm at once")
        self._claimed = True
        try:
            yield
        finally:
            self._claimed = False

    def settle(self, seconds: float = 0.0) -> Waiting[None]:
        """Wait until the robot is at rest, which it should be within ``seconds``."""
        deadline = self._inbox.now + seconds + _OVERTIME
        while not self.at_rest:
            if self._inbox.now > deadline:
                raise DriverError(f"the robot is still moving {_OVERTIME:g} s after it should have stopped")
            yield

    def follow(
        self, label: str, trajectory: Trajectory, contact_limit: float | None = None
    ) -> Waiting[Outcome]:
        yield from self._announce(
            label, goal=np.round(trajectory.positions[-1], 4).tolist(), duration=trajectory.duration
        )
        self._check(trajectory)
        self._command()
        try:
            self._backend.arm.execute(trajectory, contact_limit)
            yield from self.settle(trajectory.duration)
        except BaseException:
            self._backend.arm.stop()
            raise
        return self._inbox.arm.outcome

    def set_width(self, label: str, width: float) -> Waiting[None]:
        yield from self._announce(label, width=round(width, 4))
        self._command()
        self.grip_width = None
        self._backend.gripper.move(width)
        yield from self.settle()

    def close_fingers(self, label: str, force: float) -> Waiting[float]:
        """Grasp, and give the width at which the fingers stopped."""
        yield from self._announce(label, force=force)
        self._command()
        self._backend.gripper.grasp(force)
        yield from self.settle()
        return self._inbox.gripper.width

    def _announce(self, label: str, **intent: object) -> Waiting[None]:
        yield from self.settle()
        self._journal.write("intent", label=label, **intent)
        yield from self._inbox.call("journal", self._journal.sync)

    def _command(self) -> None:
        self._commanded_at = self._inbox.tick
        self.commands += 1

    def _check(self, trajectory: Trajectory) -> None:
        """Whichever planner made it, nothing is sent that the arm should not do."""
        robot, positions = self._backend.robot, trajectory.positions
        if not np.all((positions >= robot.lower) & (positions <= robot.upper)):
            raise DriverError("the planned motion leaves the joints' limits")
        if not np.all(np.abs(trajectory.velocities) <= robot.max_velocity):
            raise DriverError("the planned motion is faster than the joints' limits")
        if np.abs(positions[0] - self._inbox.arm.positions).max() > 10 * START_TOLERANCE:
            raise DriverError("the planned motion does not start where the arm is")
