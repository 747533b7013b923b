"""What a simulated arm's and gripper's controllers decide in each control period, in any simulator."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import ArmState, GripperState, Outcome, Robot, Trajectory

CONTROL_PERIOD = 0.01
FINGER_STIFFNESS = 4000.0  # N/m
FINGER_DAMPING = 60.0  # N·s/m
_FINGER_SPEED = 0.075  # m/s at most, as URDFs often state far more than a gripper is run at
_AT_REST = 0.01  # rad/s
_TRACKING_LIMIT = 0.08  # rad behind the trajectory at which the arm gives up
_BRAKING = 0.75  # share of its speed that a stopping arm keeps each control period
_SETTLING = 0.5  # s after which an arm that trembles against something counts as at rest
_SETTLING_ON_CONTACT = 0.15  # s: the same for one that was stopped dead, and so has no braking to do


class ArmServos(Protocol):
    """The arm's joints. Each array is the caller's to keep."""

    def time(self) -> float: ...

    def positions(self) -> Array: ...

    def speeds(self) -> Array: ...

    def effort(self) -> Array | None: ...

    def force(self) -> Array:
        """At the wrist, along the base frame's axes."""

    def command(self, positions: Array, speeds: Array) -> None:
        """Be here, at these speeds, in the middle of the next control period. It stands until the next."""


class FingerServos(Protocol):
    """Fingers that are each drawn towards a set point with FINGER_STIFFNESS."""

    def time(self) -> float: ...

    def width(self) -> float: ...

    def command(self, position: float) -> None:
        """Each finger's set point, in metres from the middle."""


class ArmDrive:
    """An Arm that follows trajectories, brakes, and stops on contact. It starts where its servos stand."""

    def __init__(self, servos: ArmServos, period: float = CONTROL_PERIOD) -> None:
        self._servos, self._period = servos, period
        self._trajectory: Trajectory | None = None
        self._since = 0.0
        self._limit: float | None = None
        self._baseline = np.zeros(3)
        self._outcome = self._ending = Outcome.ARRIVED
        self._stop_wanted = False
        self.hold_here()

    def state(self) -> ArmState:
        servos = self._servos
        fault = "the arm fell behind its trajectory" if self._outcome is Outcome.FAULT else ""
        return ArmState(servos.time(), servos.positions(), self._outcome, servos.effort(), fault)

    def execute(self, trajectory: Trajectory, contact_limit: float | None = None) -> None:
        if self._outcome is Outcome.MOVING:
            raise RuntimeError("the arm was given a motion before the last one had ended")
        self._trajectory, self._limit, self._since = trajectory, contact_limit, self._servos.time()
        self._baseline, self._outcome, self._stop_wanted = self._servos.force(), Outcome.MOVING, False

    def stop(self) -> None:
        self._stop_wanted = True

    def hold_here(self) -> None:
        """Stand where the physics has the arm, as one does whose controller has lost its commands."""
        self._target = self._servos.positions()
        self._velocity = np.zeros(len(self._target))
        self._servos.command(self._target, self._velocity)

    def control(self) -> None:
        """Set the servos for the next control period."""
        if self._outcome is not Outcome.MOVING:
            return
        if self._trajectory is not None:
            self._follow(self._trajectory)
        else:
            self._velocity = self._velocity * _BRAKING ** (self._period / CONTROL_PERIOD)
            self._target = self._target + self._velocity * self._period
            patience = _SETTLING_ON_CONTACT if self._ending is Outcome.CONTACT else _SETTLING
            if (
                self._is_still(self._servos.speeds(), self._target, self._servos.positions())
                or self._servos.time() - self._since > patience
            ):
                self._outcome, self._velocity = self._ending, self._velocity * 0
        self._servos.command(self._target, self._velocity)

    def _follow(self, trajectory: Trajectory) -> None:
        elapsed, positions = self._servos.time() - self._since, self._servos.positions()
        if self._stop_wanted:
            self._end(Outcome.STOPPED)
        elif self._limit is not None and np.linalg.norm(self._servos.force() - self._baseline) > self._limit:
            self._end(Outcome.CONTACT, positions)
        elif self._is_behind(self._target, positions):
            self._end(Outcome.FAULT if self._limit is None else Outcome.STALLED, positions)
        else:
            self._target, self._velocity = trajectory.at(elapsed + self._period / 2)
            if elapsed >= trajectory.duration:
                self._end(Outcome.ARRIVED)

    def _is_still(self, speeds: Array, target: Array, positions: Array) -> bool:
        return bool(np.abs(speeds).max() < _AT_REST)

    def _is_behind(self, target: Array, positions: Array) -> bool:
        return bool(np.abs(target - positions).max() > _TRACKING_LIMIT)

    def _end(self, outcome: Outcome, hold: Array | None = None) -> None:
        self._trajectory, self._ending, self._since = None, outcome, self._servos.time()
        if hold is not None:
            self._target, self._velocity = hold, self._velocity * 0


class GripperDrive:
    """A Gripper whose servos' set point creeps at the fingers' rated speed. It starts open."""

    def __init__(self, servos: FingerServos, robot: Robot, period: float = CONTROL_PERIOD) -> None:
        self._servos = servos
        self._stride = min(robot.fingers[0].velocity, _FINGER_SPEED) * period
        self._widest = robot.max_width
        self._command = self._goal = robot.max_width / 2
        self._force = robot.fingers[0].effort
        self._moving = False
        self._slack_until = 0.0
        servos.command(self._goal)

    def state(self) -> GripperState:
        return GripperState(max(0.0, self._servos.width()), self._moving)

    def move(self, width: float) -> None:
        self._goal, self._moving = min(max(width, 0.0), self._widest) / 2, True

    def grasp(self, force: float) -> None:
        self._goal, self._force, self._moving = -1.0, force, True

    @property
    def order(self) -> tuple[float, ...]:
        """What it is doing, which a gripper goes on with when the executive dies."""
        return self._command, self._goal, self._force, self._moving

    @order.setter
    def order(self, order: tuple[float, ...]) -> None:
        self._command, self._goal, self._force, moving = order
        self._moving = bool(moving)

    def lose_grip(self, seconds: float) -> None:
        """Let go for a moment, as a slippery object would have it."""
        self._slack_until = self._servos.time() + seconds
        self._command = self.state().width / 2 + 0.002

    def control(self) -> None:
        """Set the servos for the next control period."""
        if self._servos.time() >= self._slack_until:
            squeezed = self.state().width / 2 - self._force / FINGER_STIFFNESS
            change = min(max(max(self._goal, squeezed) - self._command, -self._stride), self._stride)
            self._command += change
            self._moving &= bool(abs(change) > self._stride / 20)
        self._servos.command(self._command)
