"""Robotiq's 2F-85. Its fingertips stay parallel as they swing, so each slides across and forwards."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from robostream_bt.files import Document
from robostream_bt.geometry import Pose
from robostream_bt.robot.gripper.mount import fitted, tool_axes, without_tool
from robostream_bt.robot.links import Joint
from robostream_bt.robot.model import ADDED, FINGERTIP, Linkage, Robot
from robostream_bt.robot.schema import RobotFile
from robostream_bt.robot.shipped import FOLDER
from robostream_bt.robot.urdf import read_urdf

#: As robotiq_description names them, after any prefix.
BASE_LINK, _KNUCKLE = "robotiq_85_base_link", "robotiq_85_left_knuckle_joint"
#: N, from the data sheet.
GRIP_RANGE = 20.0, 235.0
_COUPLING = 0.011  # m from the flange to the gripper's base
_SHUT = 0.7929  # the knuckle's angle at which its driver has it closed
_LEVER = 0.03716, 0.04342  # m outwards and forwards, from an open knuckle's pivot to its finger's


def with_2f85(arm: Robot, document: Document[RobotFile]) -> Robot:
    """In place of the one in the URDF. If that has none, on the maker's coupling at the tool's link."""
    if own := next((link.name for link in arm.links if link.name.endswith(BASE_LINK)), None):
        links = tuple(replace(link, mass=0.0, solids=()) if link.name == own else link for link in arm.links)
        arm, base = replace(arm, links=links, tool=own), Pose.at((0, 0, 0), -math.pi / 2)
    else:
        offset = np.array(document.content.tool.offset)
        closing = None if document.content.tool.closing else np.array([1.0, 0.0, 0.0])
        base = Pose.at(offset) @ tool_axes(arm, document, offset, closing) @ Pose.at((0, 0, _COUPLING))
        arm = without_tool(arm, base)
    urdf = read_urdf(FOLDER / "grippers" / "2f85.urdf")
    links = tuple(replace(urdf.link(name), name=ADDED + name) for name in urdf.link_elements)
    joints = [Joint(f"{ADDED}{urdf.root}_joint", "fixed", arm.tool, ADDED + urdf.root, base)]
    for joint in urdf.joints.values():
        names = {key: ADDED + getattr(joint, key) for key in ("name", "parent", "child")}
        joints.append(replace(joint, **names))
    length = max(solid.top for solid in links[-1].solids)
    robot = fitted(arm, base @ Pose.at((0, 0, length - FINGERTIP)), list(links), joints)
    advance, *fingers = robot.fingers
    robot = replace(robot, fingers=tuple(fingers))
    knuckle = (own or "").removesuffix(BASE_LINK) + _KNUCKLE
    return replace(
        robot, linkage=_linkage(robot, knuckle, advance, [it for it in joints if it.kind == "revolute"])
    )


def _linkage(robot: Robot, knuckle: str, advance: Joint, bars: list[Joint]) -> Linkage:
    angles = np.linspace(_SHUT, 0.0, 17)
    outwards = _LEVER[0] * np.cos(angles) - _LEVER[1] * np.sin(angles)
    forwards = _LEVER[0] * np.sin(angles) + _LEVER[1] * np.cos(angles)
    widths = np.interp(outwards, outwards[[0, -1]], (robot.min_width, robot.max_width))
    readings, followers = tuple(angles.tolist()), {advance.name: tuple((forwards - forwards[0]).tolist())}
    return Linkage(
        knuckle, readings, tuple(widths.tolist()), followers | {bar.name: readings for bar in bars}
    )
