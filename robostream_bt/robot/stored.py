"""A robot as a journal keeps it, so that a run can be read without its robot file or its driver."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from robostream_bt.errors import InputError
from robostream_bt.robot.model import Robot
from robostream_bt.robot.robot_file import load_robot
from robostream_bt.serialization import from_data, to_data

_UNLIMITED = ("payload", "tool_payload")  # JSON has no infinity


def stored(robot: Robot) -> dict[str, Any]:
    return {
        key: value for key, value in to_data(replace(robot, file="")).items() if not _is_unlimited(robot, key)
    }


def robot_of(setup: dict[str, Any]) -> Robot:
    """From a run's first record. Release 0.1.0 kept only its name. Raises InputError."""
    if "robot" not in setup:
        return load_robot(setup["settings"]["robot"], macros=False)
    robot = from_data(Robot, setup["robot"])
    joints, links = {joint.name: joint for joint in robot.joints}, [link.name for link in robot.links]
    reached = set(links[:1])
    for joint in robot.joints:
        reached |= {joint.child} if joint.parent in reached else set()
    whole = reached == set(links) and len(links) == len(robot.joints) + 1 and robot.tool in links[1:]
    if not (whole and all(finger.name in joints for finger in robot.fingers)):
        raise InputError("the stored robot is damaged: its links and joints form no tree")
    return replace(robot, fingers=tuple(joints[finger.name] for finger in robot.fingers))


def _is_unlimited(robot: Robot, key: str) -> bool:
    return key in _UNLIMITED and math.isinf(getattr(robot, key))
