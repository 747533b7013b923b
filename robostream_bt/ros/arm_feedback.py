"""An arm's joints, and the force on its tool."""

from __future__ import annotations

import numpy as np
from geometry_msgs.msg import WrenchStamped

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.force_filter import ForceFilter
from robostream_bt.ros.messages import seconds
from robostream_bt.ros.streams import JointStream, Stream, sensor_qos


class ArmFeedback:
    """A ForceSense."""

    def __init__(self, connection: Connection, config: RosConfig, robot: Robot) -> None:
        self._config, timeout = config, config.state_timeout
        names = [robot.prefix + joint.name for joint in robot.arm_joints]
        endless = [robot.prefix + joint.name for joint in robot.arm_joints if joint.endless]
        self.joints = JointStream(connection, config.joint_topic, "joint_topic", timeout, names, endless)
        self.wrench, self._filter = None, ForceFilter()
        if config.contact == "wrench":
            topic = config.wrench_topic
            self.wrench = Stream(connection, WrenchStamped, topic, "wrench_topic", timeout, sensor_qos(5))

    def poll(self) -> None:
        self.joints.poll()
        for message in self.wrench.poll() if self.wrench else ():
            parts = message.wrench.force, message.wrench.torque
            self._filter.add(seconds(message.header.stamp), np.ravel([(it.x, it.y, it.z) for it in parts]))

    def problem(self, now: float) -> str | None:
        for stream in (self.joints, self.wrench):
            if stream and (problem := stream.problem(now)):
                return problem
        if self._config.contact == "effort" and self.joints.effort is None:
            return f"{self.joints.topic} has no efforts to feel contact by; set 'contact' to wrench or none"
        return None

    @property
    def positions(self) -> Array:
        return self.joints.positions

    @property
    def noise(self) -> float:
        return self._filter.noise

    def load(self) -> Array | None:
        return self.joints.effort if self._config.contact == "effort" else self._filter.force
