"""The arm's and the gripper's drives on MuJoCo's actuators."""

from __future__ import annotations

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array
from robostream_bt.robot import Load, Robot
from robostream_sim.drives import CONTROL_PERIOD as CONTROL_PERIOD
from robostream_sim.drives import ArmDrive, GripperDrive
from robostream_sim.embedded.driven import SERVO_LAG
from robostream_sim.embedded.load_compensation import LoadCompensation
from robostream_sim.embedded.physics import Physics
from robostream_sim.embedded.suction import SimulatedCup


class SimulatedArm(ArmDrive):
    def __init__(self, physics: Physics, robot: Robot) -> None:
        super().__init__(_Joints(physics, robot))
        self._compensation = LoadCompensation(physics, robot)

    def set_load(self, load: Load | None) -> None:
        self._compensation.set_load(load)

    def control(self) -> None:
        self._compensation.control()
        super().control()


class SimulatedGripper(GripperDrive):
    def __init__(self, physics: Physics, robot: Robot) -> None:
        super().__init__(_Fingers(physics, robot), robot)


SimulatedTool = SimulatedGripper | SimulatedCup


def simulated_tool(physics: Physics, robot: Robot) -> SimulatedTool:
    if not (robot.cup or robot.fingers):
        raise InputError(f"the simulator has fingers and suction cups, and '{robot.name}' has neither")
    return SimulatedCup(physics, robot) if robot.cup else SimulatedGripper(physics, robot)


class _Joints:
    """Position servos with velocity feed-forward, and a wrist force sensor."""

    def __init__(self, physics: Physics, robot: Robot) -> None:
        self._data = physics.data
        joints = [physics.model.joint(joint.name) for joint in robot.arm_joints]
        self._coordinates = np.array([joint.qposadr[0] for joint in joints])
        self._speeds = np.array([joint.dofadr[0] for joint in joints])
        self._servos = slice(0, len(joints))
        self._data.qpos[self._coordinates] = robot.home

    def time(self) -> float:
        return self._data.time

    def positions(self) -> Array:
        return self._data.qpos[self._coordinates]

    def speeds(self) -> Array:
        return self._data.qvel[self._speeds]

    def effort(self) -> Array:
        return self._data.actuator_force[self._servos].copy()

    def force(self) -> Array:
        return self._data.site_xmat[0].reshape(3, 3) @ self._data.sensordata[:3]

    def command(self, positions: Array, speeds: Array) -> None:
        self._data.ctrl[self._servos] = positions + SERVO_LAG * speeds


class _Fingers:
    """Two coupled position servos."""

    def __init__(self, physics: Physics, robot: Robot) -> None:
        self._data = physics.data
        self._joints = [physics.data.joint(finger.name) for finger in robot.fingers]
        self._servos = slice(len(robot.arm_joints), None)
        for joint, position in robot.hand_positions(robot.max_width).items():
            physics.data.joint(joint.name).qpos[0] = position

    def time(self) -> float:
        return self._data.time

    def width(self) -> float:
        return float(sum(joint.qpos[0] for joint in self._joints))

    def command(self, position: float) -> None:
        self._data.ctrl[self._servos] = position
