"""An arm whose simulator takes joint positions, poses of the hand, or changes of that pose."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Robot, Trajectory
from robostream_sim.drives import ArmDrive
from robostream_sim.outside.contract import Setup, State

_LEARNING = 3.0  # 1/s at which a lasting error, such as the sag under gravity, is made good
_GAIN, _DAMPING = 1.5, 0.15  # of the feedback around a soft controller; the second in seconds
_MAX_TRIM = 0.012  # m or rad
_THERE, _CREEPING = (0.002, 0.025), (0.012, 0.15)  # m and rad; m/s and rad/s
_WAITING, _SLOWEST = (0.25, 0.6), 0.1  # the lags between which the clock slows down, and to what rate
_GENTLY = 3.0  # 1/s by which that rate may change
_STRAYED = (0.03, 0.3)  # m and rad by which the hand may be off its path


class Servos:
    """Leads each command by the controller's lag, and trims it by the error that remains."""

    def __init__(self, robot: Robot, setup: Setup, state: State) -> None:
        self._robot, self._setup, self._steps = robot, setup, 0
        self._positions, self._force = np.array(state.joints), np.array(state.force)
        self._target = self._positions
        self._pace = self._last_pace = self._speeds = np.zeros(len(self._positions))
        self._trim = self._towards(self._positions)

    def time(self) -> float:
        return self._steps * self._setup.period

    def positions(self) -> Array:
        return self._positions.copy()

    def speeds(self) -> Array:
        return self._speeds.copy()

    def effort(self) -> None:
        """Adapters report none."""

    def force(self) -> Array:
        return self._force.copy()

    def command(self, positions: Array, speeds: Array) -> None:
        self._target, self._pace = positions, speeds

    def action(self) -> Array:
        """What the adapter's next step is given."""
        change = self._towards(self._target + self._pace * self._setup.lag) + self._trim + self._stiffening()
        if self._setup.control == "joints":
            return self._positions + change
        if self._setup.control == "pose_delta":
            return change
        tool = self._robot.tool_pose(self._positions)
        turn = Rotation.from_rotvec(change[3:]).as_matrix()
        return Pose(tool.position + change[:3], turn @ tool.rotation).matrix

    def measure(self, state: State) -> None:
        """Take in the state after a step."""
        period, positions = self._setup.period, np.array(state.joints)
        self._speeds, self._positions = (positions - self._positions) / period, positions
        self._force, self._steps, self._last_pace = np.array(state.force), self._steps + 1, self._pace
        error = self._towards(self._target + self._pace * period / 2)
        self._trim = np.clip(self._trim + error * _LEARNING * period, -_MAX_TRIM, _MAX_TRIM)

    def _stiffening(self) -> Array | float:
        """What a soft, springy controller needs besides: the push that accelerates it, and feedback."""
        if (stiffness := self._setup.stiffness) is None:
            return 0.0
        period = self._setup.period
        push = (self._pace - self._last_pace) / period / stiffness
        error = self._towards(self._target - self._pace * period / 2)
        return _GAIN * error + self._towards(self._positions + push + _DAMPING * (self._pace - self._speeds))

    def _towards(self, positions: Array) -> Array:
        if self._setup.control == "joints":
            return positions - self._positions
        return _twist(self._robot, self._positions, positions)


class OutsideArm(ArmDrive):
    """Only the hand is held to the path, as the simulator may choose the joints' positions."""

    def __init__(self, servos: Servos, robot: Robot, setup: Setup) -> None:
        self._robot, self._setup, self._rate = robot, setup, 1.0
        super().__init__(servos, setup.period)

    def execute(self, trajectory: Trajectory, contact_limit: float | None = None) -> None:
        self._rate = 1.0
        super().execute(self._within_the_controllers_speed(trajectory), contact_limit)

    def _follow(self, trajectory: Trajectory) -> None:
        """The path's clock waits for an arm that cannot keep up, so that it stays on the checked path."""
        rate = float(np.interp(self._lag(self._target, self._servos.positions()), _WAITING, (1.0, _SLOWEST)))
        self._rate += float(np.clip(rate - self._rate, -_GENTLY * self._period, _GENTLY * self._period))
        self._since += self._period * (1 - self._rate)
        super()._follow(trajectory)
        self._velocity = self._velocity * self._rate

    def _is_behind(self, target: Array, positions: Array) -> bool:
        return self._lag(target, positions) > 1

    def _lag(self, target: Array, positions: Array) -> float:
        """As a share of the most that is allowed."""
        due = target + self._velocity * self._period / 2  # The target is for the middle of a period.
        return float(np.max(_magnitudes(_twist(self._robot, positions, due)) / _STRAYED))

    def _is_still(self, speeds: Array, target: Array, positions: Array) -> bool:
        """A soft controller creeps towards its target for long, and nothing need wait for that."""
        error = _magnitudes(_twist(self._robot, positions, target))
        twist = _magnitudes(self._robot.jacobian(positions)[1] @ speeds)
        return super()._is_still(speeds, target, positions) or bool(
            np.all((error < _THERE) & (twist < _CREEPING))
        )

    def _within_the_controllers_speed(self, trajectory: Trajectory) -> Trajectory:
        """The same path, slowed only where the hand would be too fast."""
        limits = np.repeat([self._setup.max_speed or np.inf, self._setup.max_turn_rate or np.inf], 3)
        twists = np.einsum(
            "pij,pj->pi", self._robot.jacobians(trajectory.positions)[1], trajectory.velocities
        )
        excess = np.maximum((np.abs(twists) / limits).max(axis=1), 1.0)
        times = np.append(0.0, np.cumsum(np.diff(trajectory.times) * (excess[1:] + excess[:-1]) / 2))
        return Trajectory(times, trajectory.positions, trajectory.velocities / excess[:, None])


def _magnitudes(twist: Array) -> Array:
    """Of its linear part and of its angular part."""
    return np.linalg.norm(twist.reshape(2, 3), axis=1)


def _twist(robot: Robot, positions: Array, target: Array) -> Array:
    """The hand's shift and rotation vector between two postures, along the base frame's axes."""
    start, end = robot.tool_pose(positions), robot.tool_pose(target)
    turn = Rotation.from_matrix(end.rotation @ start.rotation.T).as_rotvec()
    return np.concatenate([end.position - start.position, turn])
