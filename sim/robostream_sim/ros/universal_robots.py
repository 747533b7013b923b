"""What Universal Robots' driver and the arm behind it add to a trajectory controller."""

from __future__ import annotations

import threading

import numpy as np
from std_msgs.msg import Bool, Float64

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import LATCHED
from robostream_bt.ros.packages import is_installed, require
from robostream_sim.ros.actions import Job, serve
from robostream_sim.ros.controller_manager import ControllerManager
from robostream_sim.ros.plant import Plant

_THRESHOLD = 150.0  # N
_BIAS, _NOISE = (12.0, -9.0, 20.0), 0.2  # N of a sensor that nobody has zeroed; both are estimates


class UniversalRobots:
    """A protective stop sets the speed to zero, and leaves the goal as it is.

    The safety mode and its recovery are there only where ur_dashboard_msgs is installed.
    """

    broadcasting = True

    def __init__(self, connection: Connection, lock: threading.Lock, robot: Robot, config: RosConfig) -> None:
        node, self._robot, self._random = connection.node, robot, np.random.default_rng(0)
        kinds = {config.arm_action.split("/")[0]: "ur_controllers/ScaledJointTrajectoryController"}
        self.manager, self._safety = ControllerManager(node, "ur", kinds), None
        self.wrench_frame, self.thresholds = f"{robot.prefix}tool0_controller", np.full(3, _THRESHOLD)
        self._speed = node.create_publisher(Float64, config.speed_topic, 1)
        program = node.create_publisher(Bool, "io_and_status_controller/robot_program_running", LATCHED)
        program.publish(Bool(data=True))
        if is_installed("ur_dashboard_msgs"):
            kind = require("ur_dashboard_msgs.msg").SafetyMode
            self._safety = node.create_publisher(kind, config.mode_topic, LATCHED)
            kind = require("ur_dashboard_msgs.msg").RobotMode
            node.create_publisher(kind, "io_and_status_controller/robot_mode", LATCHED).publish(
                kind(mode=kind.RUNNING)
            )
            self._set_mode = require("ur_dashboard_msgs.action").SetMode
            self._server = serve(
                connection, lock, self._set_mode, "ur_robot_state_helper/set_mode", self._recover
            )
        self.reset()

    def speed_share(self, slider: float) -> float:
        return 0.0 if self.stopped else slider

    def reset(self) -> None:
        self.manager.reset()
        self._enter(stopped=False)

    def stop(self) -> None:
        self._enter(stopped=True)

    def control(self, plant: Plant) -> None:
        if not self.stopped and np.linalg.norm(plant.external_force) > _THRESHOLD:
            self.stop()

    def force(self, plant: Plant) -> Array:
        turned = plant.external_force @ self._robot.tool_pose(plant.positions).rotation
        return _BIAS + turned + self._random.normal(0, _NOISE, 3)

    def publish(self, now: float, slider: float) -> None:
        self._speed.publish(Float64(data=100 * self.speed_share(slider)))

    def _enter(self, stopped: bool) -> None:
        self.stopped = stopped
        if self._safety:
            kind = self._safety.msg_type
            self._safety.publish(kind(mode=kind.PROTECTIVE_STOP if stopped else kind.NORMAL))

    def _recover(self, job: Job) -> None:
        self.reset()
        job.end(True, self._set_mode.Result(success=True))
