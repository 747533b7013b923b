"""How a driver's joint positions and the gripper's width translate."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig


@dataclass(frozen=True)
class Fingers:
    """The joints that drive a gripper, and their position when it is closed and when it is fully open."""

    joints: tuple[str, ...]
    closed: float
    open: float
    min_width: float
    max_width: float

    @classmethod
    def of(cls, robot: Robot, config: RosConfig) -> Fingers:
        """What the configuration does not say is as the URDF has it."""
        widths = robot.min_width, robot.max_width
        closed, opened = (
            robot.finger_reading(width) if given is None else given
            for given, width in zip((config.gripper_closed, config.gripper_open), widths, strict=True)
        )
        if closed == opened:
            raise InputError(
                f"closed and open fingers both read {closed:g}; set gripper_closed and gripper_open"
            )
        return cls(config.gripper_joints or (robot.prefix + robot.fingers[0].name,), closed, opened, *widths)

    def width(self, positions: Array) -> float:
        share = (float(positions.mean()) - self.closed) / (self.open - self.closed)
        return self.min_width + max(0.0, share) * (self.max_width - self.min_width)

    def position(self, width: float) -> float:
        share = max(0.0, width - self.min_width) / (self.max_width - self.min_width)
        return self.closed + share * (self.open - self.closed)
