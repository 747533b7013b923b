"""Robot files: a URDF and the few facts that a URDF does not hold."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Schema, read_document
from robostream_bt.robot.model import Robot
from robostream_bt.robot.urdf import read_urdf

_SHIPPED = Path(__file__).parent / "descriptions"


class _RobotFile(Schema):
    format: Literal[1]
    urdf: str
    prefix: str = ""
    tool: str
    fingers: tuple[str, str]
    home: tuple[float, ...]
    limits: dict[str, tuple[float, float, float]] = Field(default_factory=dict)


def load_robot(name: str | Path) -> Robot:
    """Load a shipped robot (``panda``, ``fr3``) or a robot file."""
    shipped = {path.stem: path for path in _SHIPPED.glob("*.yaml")}
    path = shipped.get(str(name).lower(), Path(name))
    if not path.is_file():
        raise InputError(f"no robot or robot file '{name}'; {choices(str(name), shipped)}")
    document = read_document(path, _RobotFile)
    file = document.content
    links, listed = read_urdf(path.parent / file.urdf)
    joints = {joint.name: joint for joint in listed}
    for key, names in (("fingers", file.fingers), ("limits", file.limits)):
        if unknown := [joint for joint in names if joint not in joints]:
            raise document.error(f"the URDF has no joint '{unknown[0]}'; {choices(unknown[0], joints)}", key)
    if file.tool not in (ends := [joint.child for joint in listed]):
        raise document.error(f"the URDF has no link '{file.tool}'; {choices(file.tool, ends)}", "tool")
    for joint, (lower, upper, velocity) in file.limits.items():
        joints[joint] = replace(joints[joint], lower=lower, upper=upper, velocity=velocity)
    fingers = tuple(joints[finger] for finger in file.fingers)
    robot = Robot(
        path.stem, links, tuple(joints.values()), file.tool, fingers, np.radians(file.home), file.prefix
    )
    if len(file.home) != len(robot.arm_joints) or np.any(
        (robot.home < robot.lower) | (robot.home > robot.upper)
    ):
        raise document.error(
            f"home needs {len(robot.arm_joints)} angles in degrees, within the limits", "home"
        )
    return robot
