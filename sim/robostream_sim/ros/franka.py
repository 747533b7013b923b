"""What franka_ros2 and the arm behind it add to a trajectory controller."""

from __future__ import annotations

import threading
from typing import Any

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import header
from robostream_bt.ros.packages import is_installed, require
from robostream_sim.ros.actions import Job, serve
from robostream_sim.ros.controller_manager import ControllerManager
from robostream_sim.ros.plant import Plant

_JOINTS, _STATE = "joint_state_broadcaster", "franka_robot_state_broadcaster"
_THRESHOLD = 20.0  # N, and N·m for each joint, until others are set
_BIAS, _NOISE = (1.5, -1.0, 2.0), 0.1  # N in its estimate of the force; both are estimates


class Franka:
    """Its own topic, service and action are there only where franka_msgs is installed.

    Attributes:
        thresholds: of the force along x, y and z, and of each joint's torque.
    """

    def __init__(self, connection: Connection, lock: threading.Lock, robot: Robot, config: RosConfig) -> None:
        node, self._robot, self._random = connection.node, robot, np.random.default_rng(0)
        kinds = {
            config.arm_action.split("/")[0]: "joint_trajectory_controller/JointTrajectoryController",
            _JOINTS: f"{_JOINTS}/JointStateBroadcaster",
            _STATE: f"{_STATE}/FrankaRobotStateBroadcaster",
        }
        self.manager, self._mode = ControllerManager(node, "FrankaHardwareInterface", kinds), None
        self.wrench_frame = robot.prefix + robot.links[0].name
        self.reset()
        if is_installed("franka_msgs"):
            self._mode = node.create_publisher(
                require("franka_msgs.msg").FrankaRobotState, config.mode_topic, 1
            )
            kind = require("franka_msgs.srv").SetFullCollisionBehavior
            node.create_service(kind, config.threshold_service, self._set_thresholds)
            self._recovery = require("franka_msgs.action").ErrorRecovery
            self._server = serve(
                connection, lock, self._recovery, "action_server/error_recovery", self._recover
            )

    @property
    def stopped(self) -> bool:
        return self.manager.broken

    @property
    def broadcasting(self) -> bool:
        return self.manager.active >= {_JOINTS, _STATE}

    def speed_share(self, slider: float) -> float:
        return 1.0

    def reset(self) -> None:
        self.manager.reset()
        self.thresholds = np.full(3 + len(self._robot.arm_joints), _THRESHOLD)

    def stop(self) -> None:
        self.manager.fail()

    def control(self, plant: Plant) -> None:
        if self.manager.controlling and np.abs(force := plant.external_force).max() > 1:
            felt = np.append(force, force @ self._robot.jacobian(plant.positions)[1][:3])
            if np.any(np.abs(felt) > self.thresholds):
                self.stop()

    def force(self, plant: Plant) -> Array:
        return _BIAS - plant.external_force + self._random.normal(0, _NOISE, 3)

    def publish(self, now: float, slider: float) -> None:
        if self._mode and self.broadcasting:
            kind = self._mode.msg_type
            mode = kind.ROBOT_MODE_MOVE if self.manager.controlling else kind.ROBOT_MODE_IDLE
            self._mode.publish(kind(header=header(now), robot_mode=mode))

    def _set_thresholds(self, request: Any, response: Any) -> Any:
        response.success = not (self.manager.controlling or self.stopped)
        if response.success:
            torques = np.resize(request.upper_torque_thresholds_nominal, len(self._robot.arm_joints))
            self.thresholds = np.append(request.upper_force_thresholds_nominal[:3], torques)
        else:
            response.error = "command not possible in the current mode"
        return response

    def _recover(self, job: Job) -> None:
        self.manager.broken = False
        job.end(not self.manager.controlling, self._recovery.Result())
