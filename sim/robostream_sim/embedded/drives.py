"""The simulated arm's and gripper's controllers."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import ArmState, GripperState, Outcome, Robot, Trajectory
from robostream_sim.embedded.physics import FINGER_STIFFNESS, SERVO_LAG, Physics

CONTROL_PERIOD = 0.01
_AT_REST = 0.01  # rad/s
_TRACKING_LIMIT = 0.08  # rad behind the trajectory at which the arm gives up
_BRAKING = 0.75  # share of its speed that a stopping arm keeps each control period
_SETTLING = 0.5  # s after which an arm that trembles against something counts as at rest


class SimulatedArm:
    """Position servos with velocity feed-forward, and a wrist force sensor."""

    def __init__(self, physics: Physics, robot: Robot) -> None:
        self._data = physics.data
        joints = [physics.model.joint(joint.name) for joint in robot.arm_joints]
        self._coordinates = np.array([joint.qposadr[0] for joint in joints])
        self._speeds = np.array([joint.dofadr[0] for joint in joints])
        self._servos = slice(0, len(joints))
        self._data.qpos[self._coordinates] = self._data.ctrl[self._servos] = robot.home
        self._target, self._velocity = robot.home.copy(), np.zeros(len(joints))
        self._trajectory: Trajectory | None = None
        self._since = 0.0
        self._limit: float | None = None
        self._baseline = np.zeros(3)
        self._outcome = self._ending = Outcome.ARRIVED
        self._stop_wanted = False

    def state(self) -> ArmState:
        fault = "the arm fell behind its trajectory" if self._outcome is Outcome.FAULT else ""
        effort = self._data.actuator_force[self._servos].copy()
        return ArmState(self._data.time, self._data.qpos[self._coordinates], self._outcome, effort, fault)

    def execute(self, trajectory: Trajectory, contact_limit: float | None = None) -> None:
        if self._outcome is Outcome.MOVING:
            raise RuntimeError("the arm was given a motion before the last one had ended")
        self._trajectory, self._limit, self._since = trajectory, contact_limit, self._data.time
        self._baseline, self._outcome, self._stop_wanted = self._force(), Outcome.MOVING, False

    def stop(self) -> None:
        self._stop_wanted = True

    def hold_here(self) -> None:
        """Stand where the physics has the arm, as one does whose controller has lost its commands."""
        self._target = self._data.ctrl[self._servos] = self._data.qpos[self._coordinates]

    def control(self) -> None:
        """Set the servos for the next control period."""
        if self._outcome is not Outcome.MOVING:
            return
        if self._trajectory is not None:
            self._follow(self._trajectory)
        else:
            self._velocity *= _BRAKING
            self._target += self._velocity * CONTROL_PERIOD
            still = np.abs(self._data.qvel[self._speeds]).max() < _AT_REST
            if still or self._data.time - self._since > _SETTLING:
                self._outcome, self._velocity = self._ending, self._velocity * 0
        self._data.ctrl[self._servos] = self._target + SERVO_LAG * self._velocity

    def _follow(self, trajectory: Trajectory) -> None:
        elapsed, positions = self._data.time - self._since, self._data.qpos[self._coordinates]
        if self._stop_wanted:
            self._end(Outcome.STOPPED)
        elif self._limit is not None and np.linalg.norm(self._force() - self._baseline) > self._limit:
            self._end(Outcome.CONTACT, positions)
        elif np.abs(self._target - positions).max() > _TRACKING_LIMIT:
            self._end(Outcome.FAULT, positions)
        else:
            self._target, self._velocity = trajectory.at(elapsed + CONTROL_PERIOD / 2)
            if elapsed >= trajectory.duration:
                self._end(Outcome.ARRIVED)

    def _end(self, outcome: Outcome, hold: Array | None = None) -> None:
        self._trajectory, self._ending, self._since = None, outcome, self._data.time
        if hold is not None:
            self._target, self._velocity = hold, self._velocity * 0

    def _force(self) -> Array:
        return self._data.site_xmat[0].reshape(3, 3) @ self._data.sensordata[:3]


class SimulatedGripper:
    """Two coupled fingers whose servos' set point creeps at the fingers' rated speed."""

    def __init__(self, physics: Physics, robot: Robot) -> None:
        self._data = physics.data
        self._joints = [physics.data.joint(finger.name) for finger in robot.fingers]
        self._servos = slice(len(robot.arm_joints), None)
        self._stride = robot.fingers[0].velocity * CONTROL_PERIOD
        self._widest = robot.max_width
        self._command = self._goal = robot.max_width / 2
        self._force = robot.fingers[0].effort
        self._moving = False
        self._slack_until = 0.0
        for joint in self._joints:
            joint.qpos[0] = self._goal
        self._data.ctrl[self._servos] = self._goal

    def state(self) -> GripperState:
        return GripperState(max(0.0, float(sum(joint.qpos[0] for joint in self._joints))), self._moving)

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
        self._slack_until = self._data.time + seconds
        self._command = self.state().width / 2 + 0.002

    def control(self) -> None:
        """Set the servos for the next control period."""
        if self._data.time >= self._slack_until:
            squeezed = self.state().width / 2 - self._force / FINGER_STIFFNESS
            change = min(max(max(self._goal, squeezed) - self._command, -self._stride), self._stride)
            self._command += change
            self._moving &= bool(abs(change) > self._stride / 20)
        self._data.ctrl[self._servos] = self._command
