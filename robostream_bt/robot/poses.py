"""A cell's named poses of the arm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.spatial.transform import Rotation

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Schema
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.cell_values import Metres, Name
from robostream_bt.robot.model import Robot

HOME = "home"  # the robot's own, which needs no entry


class NamedPose(Schema):
    """The tool's pose in the base frame, or the arm's posture.

    Attributes:
        name: what ``GoTo`` and ``LookFrom`` call it.
        at: the tool's position.
        yaw, pitch: the tool's orientation in degrees.
        roll: with the default, the tool points down.
        joints: joint positions in place of a tool pose, in degrees, or in metres for a joint that slides.
    """

    name: Name
    at: tuple[Metres, Metres, Metres] | None = None
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 180.0
    joints: Annotated[tuple[float, ...], Field(min_length=1)] | None = None

    @classmethod
    def of(cls, name: str, robot: Robot, positions: Array, tool: bool) -> NamedPose:
        """Where the arm stands: its posture, or only its ``tool``'s pose."""
        if not tool:
            return cls(name=name, joints=tuple(np.round(positions / _units(robot), 4) + 0.0))
        pose = robot.tool_pose(positions)
        roll, pitch, yaw = (
            np.round(Rotation.from_matrix(pose.rotation).as_euler("xyz", degrees=True), 2) + 0.0
        )
        return cls(name=name, at=tuple(pose.position.round(5) + 0.0), yaw=yaw, pitch=pitch, roll=roll)

    def resolved(self, robot: Robot) -> tuple[Pose, Array | None]:
        """The tool's pose, and the posture if it gives one. ValueError if that is none of this robot's."""
        if self.joints is None:
            return Pose.at(self.at or (), *map(math.radians, (self.yaw, self.pitch, self.roll))), None
        if len(self.joints) != len(robot.arm_joints):
            raise ValueError(f"it has {len(self.joints)} joints, and the arm has {len(robot.arm_joints)}")
        positions = np.array(self.joints) * _units(robot)
        for index in np.flatnonzero((positions < robot.lower) | (positions > robot.upper)):
            raise ValueError(f"{robot.arm_joints[index].name} would be past its limit")
        return robot.tool_pose(positions), positions

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.at is None) == (self.joints is None):
            raise ValueError("give either 'at', for the tool, or 'joints'")
        if self.joints and (self.yaw, self.pitch, self.roll) != (0, 0, 180):
            raise ValueError("'joints' fix the tool's heading, so leave out 'yaw', 'pitch' and 'roll'")
        if self.name == HOME:
            raise ValueError(f"'{HOME}' is the robot's own pose; set it in the robot file")
        return self


def taught_pose(
    poses: Sequence[NamedPose], robot: Robot, name: str, joints: tuple[float, ...]
) -> tuple[Pose, Array | None] | None:
    """As ``resolved``, of the pose of that name, or else of those joints. None is home. Raises InputError."""
    if name == HOME:
        return None
    known = {pose.name: pose for pose in poses}
    if name and name not in known:
        raise InputError(f"the cell has no pose '{name[:60]}'; {choices(name[:60], [HOME, *known])}")
    try:
        return (known[name] if name else NamedPose(name="posture", joints=joints)).resolved(robot)
    except ValueError as error:
        raise InputError(f"{name or 'that'} is no posture of this arm: {error}") from None


def _units(robot: Robot) -> Array:
    return np.array([1.0 if joint.kind == "prismatic" else math.radians(1) for joint in robot.arm_joints])
