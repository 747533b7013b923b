"""The robot that the driver's ``robot_description`` describes."""

from __future__ import annotations

from dataclasses import replace

from std_msgs.msg import String

from robostream_bt.errors import InputError
from robostream_bt.files import MAX_BYTES
from robostream_bt.robot import Robot
from robostream_bt.robot.description import as_described
from robostream_bt.robot.robot_file import robot_file
from robostream_bt.robot.urdf import parse
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import LATCHED
from robostream_bt.ros.streams import Latest

_SOURCE = "robot_description"


class Description:
    """Someone must call ``poll``.

    Args:
        given: the robot that the settings name; if ``named`` is false, they name it only by default.

    Attributes:
        robot: None until a description has come, or while that is at ``fault``.
    """

    def __init__(self, connection: Connection, config: RosConfig, given: Robot, named: bool) -> None:
        self._prefix, self._file, self._text = config.prefix, given.file if named else "", ""
        self.given = given if config.prefix is None else replace(given, prefix=config.prefix)
        topic = config.description_topic
        self._topic = Latest(connection, String, topic, "description_topic", LATCHED) if topic else None
        self.robot = None if topic else self.given
        self.fault: InputError | None = None

    def poll(self) -> None:
        """Reading a new description may take seconds."""
        if self._topic is None:
            return
        self._topic.poll()
        if self._topic.message is None or self._topic.message.data == self._text:
            return
        self._text, self.robot, self.fault = self._topic.message.data, None, None
        try:
            if len(self._text) > MAX_BYTES:
                raise InputError(f"it is larger than the limit of {MAX_BYTES:,} bytes", _SOURCE)
            file = robot_file(self._file) if self._file else None
            self.robot = as_described(parse(self._text, _SOURCE), file, Packages(), self._prefix)
        except InputError as error:
            self.fault = error

    def problem(self) -> str | None:
        if self.fault or self.robot or self._topic is None:
            return str(self.fault) if self.fault else None
        return f"nothing has come on {self._topic.topic}; start robot_state_publisher"
