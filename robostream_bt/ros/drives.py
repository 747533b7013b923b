"""The parts of a ROS robot that move, with the watchdog over them."""

from __future__ import annotations

import threading
from dataclasses import replace

import numpy as np

from robostream_bt.errors import ComponentError
from robostream_bt.robot import Outcome, Robot
from robostream_bt.ros.alarm import Alarm
from robostream_bt.ros.arm import RosArm
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.controller_manager import ControllerManager
from robostream_bt.ros.gripper import RosGripper
from robostream_bt.ros.makers.driver import ArmDriver
from robostream_bt.ros.makers.franka import FrankaDriver
from robostream_bt.ros.makers.universal_robots import UniversalRobotsDriver
from robostream_bt.ros.vacuum import RosVacuum
from robostream_bt.ros.watchdog import Watchdog

_MAKERS = {"franka": FrankaDriver, "ur": UniversalRobotsDriver}
_NEAR_HOME = 0.35  # rad, within which the hand is in free air


class Drives:
    """``config`` has the defaults of the robot's driver. ``manager`` is there for a known maker's."""

    def __init__(self, connection: Connection, config: RosConfig, robot: Robot, alarm: Alarm) -> None:
        self.config = config = config.for_robot(robot)
        if config.gripper == "trajectory" and robot.grip:  # A trajectory names no force.
            robot = replace(robot, grip=replace(robot.grip, least=robot.grip.most))
        self.robot = robot
        self.manager = ControllerManager(connection, config) if config.mode_topic else None
        self.driver = (
            _MAKERS[str(config.driver)](connection, config, self.manager) if self.manager else ArmDriver()
        )
        self.arm = RosArm(connection, config, robot, alarm, self._guard, self.driver, self._prepare_arm)
        tool = RosGripper if robot.fingers else RosVacuum
        self.gripper: RosGripper | RosVacuum = tool(connection, config, robot, alarm)
        self._watchdog: Watchdog | None = None
        self._prepared = self._homed = False
        self._preparing = threading.Lock()
        self.begin()

    @property
    def at_rest(self) -> bool:
        return self.arm.state().outcome is not Outcome.MOVING

    def begin(self) -> None:
        """At each connection, since the watchdog may have died, and the driver may have been started anew."""
        self._prepared = False
        if self.config.watchdog and not (self._watchdog and self._watchdog.alive):
            self._watchdog = Watchdog(self.arm.server.name, self.config.watchdog_timeout)

    def prepare(self) -> bool:
        """The arm first, and the hand in a call of its own, before which the run may be paused or halted."""
        if not self._prepared:
            self._prepare_arm()
            return True
        in_free_air = np.abs(self.arm.state().positions - self.robot.home).max() < _NEAR_HOME
        due = self.config.home_hand and not self._homed and in_free_air
        if due and isinstance(self.gripper, RosGripper) and self.gripper.homeable:
            self.home_hand()
        return False

    def home_hand(self) -> None:
        if not isinstance(self.gripper, RosGripper):
            raise ComponentError("this robot has no hand to home")
        self.gripper.home()
        self._homed = True

    def beat(self) -> None:
        if self._watchdog:
            self._watchdog.beat()

    def poll(self, now: float) -> dict[str, str | None]:
        """Take in what has come, and give each part's problem, if it has one: causes before their effects."""
        self.driver.poll(now)
        self.arm.feedback.poll()
        self.gripper.poll()
        problems = {"watchdog": self._watchdog.problem()} if self._watchdog else {}
        return problems | {
            "driver": self.driver.problem(now),
            "arm": self.arm.feedback.problem(now),
            "controller": self.arm.problem(),
            "gripper": self.gripper.problem(now),
        }

    def supervise(self, now: float) -> None:
        self.arm.supervise(now)
        self.gripper.supervise(now)

    def close(self) -> None:
        with self._preparing:  # or the arm's controller might be left deactivated
            if self._watchdog:
                self._watchdog.close()

    def _prepare_arm(self) -> None:
        with self._preparing:
            if not self._prepared:
                self.driver.prepare()
                self._prepared = True

    def _guard(self, goal: bytes | None) -> None:
        if self._watchdog:
            self._watchdog.guard(goal)
