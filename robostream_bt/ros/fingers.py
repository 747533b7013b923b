"""How a driver's joint positions and the gripper's width translate."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig


@dataclass(frozen=True)
class Fingers:
    """The joints that drive a gripper, and their ``readings`` at some ``widths`` from closed to open."""

    joints: tuple[str, ...]
    readings: tuple[float, ...]
    widths: tuple[float, ...]

    @classmethod
    def of(cls, robot: Robot, config: RosConfig) -> Fingers:
        """What the configuration does not say is as the robot has it."""
        widths: tuple[float, ...] = robot.min_width, robot.max_width
        joint, readings = robot.fingers[0].name, tuple(map(robot.finger_reading, widths))
        if robot.linkage:
            joint, readings, widths = robot.linkage.joint, robot.linkage.readings, robot.linkage.widths
        closed = readings[0] if config.gripper_closed is None else config.gripper_closed
        opened = readings[-1] if config.gripper_open is None else config.gripper_open
        if closed == opened:
            raise InputError(
                f"closed and open fingers both read {closed:g}; set gripper_closed and gripper_open"
            )
        shares = (np.array(readings) - readings[0]) / (readings[-1] - readings[0])
        readings = tuple((closed + shares * (opened - closed)).tolist())
        return cls(config.gripper_joints or (robot.prefix + joint,), readings, widths)

    @property
    def min_width(self) -> float:
        return self.widths[0]

    @property
    def max_width(self) -> float:
        return self.widths[-1]

    def width(self, positions: Array) -> float:
        way = np.sign(self.readings[-1] - self.readings[0])
        return float(np.interp(way * positions.mean(), way * np.array(self.readings), self.widths))

    def position(self, width: float) -> float:
        return float(np.interp(width, self.widths, self.readings))
