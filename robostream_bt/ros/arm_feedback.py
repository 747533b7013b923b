"""All that a robot's driver reports of its arm: joints, force and mode."""

from __future__ import annotations

import numpy as np
from geometry_msgs.msg import WrenchStamped

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.packages import require
from robostream_bt.ros.streams import JointStream, Stream

#: The modes of a Franka arm in which it does not follow its controller.
_UNFIT_MODES = {
    "ROBOT_MODE_GUIDING": "it is being guided by hand; let go, and switch to execution mode",
    "ROBOT_MODE_REFLEX": "a reflex has stopped it; clear the cause, and recover from the error",
    "ROBOT_MODE_USER_STOPPED": "its stop button is pressed; release it",
    "ROBOT_MODE_AUTOMATIC_ERROR_RECOVERY": "it is recovering from an error; wait for it",
}
_MODE_PERIOD = 0.05  # s between looks at the mode, which comes in a large message


class ArmFeedback:
    def __init__(self, connection: Connection, config: RosConfig, robot: Robot) -> None:
        self._config, self._robot, timeout = config, robot, config.state_timeout
        names = [robot.prefix + joint.name for joint in robot.arm_joints]
        endless = [robot.prefix + joint.name for joint in robot.arm_joints if joint.endless]
        self.joints = JointStream(connection, config.joint_topic, "joint_topic", timeout, names, endless)
        self._wrench = self._mode = None
        if config.contact == "wrench":
            self._wrench = Stream(connection, WrenchStamped, config.wrench_topic, "wrench_topic", timeout)
        if config.mode_topic:
            kind = require("franka_msgs.msg").FrankaRobotState
            self._mode = Stream(connection, kind, config.mode_topic, "mode_topic", timeout + _MODE_PERIOD)

    def poll(self, now: float) -> None:
        self.joints.poll()
        if self._wrench:
            self._wrench.poll()
        if self._mode and abs(now - self._mode.stamp) >= _MODE_PERIOD:
            self._mode.poll()

    def problem(self, now: float) -> str | None:
        for mode, meaning in _UNFIT_MODES.items():
            if self._mode and (state := self._mode.latest) and state.robot_mode == getattr(state, mode):
                return f"the arm cannot move: {meaning}"
        for stream in (self.joints, self._wrench, self._mode):
            if stream and (problem := stream.problem(now)):
                return problem
        if self._config.contact == "effort" and self.joints.effort is None:
            return f"{self.joints.topic} has no efforts to feel contact by; set 'contact' to wrench or none"
        return None

    def load(self) -> Array | None:
        """What contact changes: the force on the tool, or the joints' efforts. None if neither is used."""
        if self._wrench:
            force = self._wrench.latest.wrench.force
            return np.array([force.x, force.y, force.z])
        return self.joints.effort if self._config.contact == "effort" else None

    def force_since(self, earlier: Array) -> float:
        """By how many newtons the force on the tool has changed since ``load`` gave ``earlier``."""
        if (load := self.load()) is None:
            return 0.0
        change = load - earlier
        if not self._wrench:
            jacobian = self._robot.jacobian(self.joints.positions)[1]
            change = np.linalg.lstsq(jacobian.T, change, rcond=None)[0][:3]
        return float(np.linalg.norm(change))
