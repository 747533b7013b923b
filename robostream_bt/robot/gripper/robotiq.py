"""Robotiq's 2F-85. Its linkages are taken for sliding fingers, whose shapes hold them at every opening."""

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
_STROKE, _SHUT = 0.085, 0.7929  # m, and the knuckle's angle at which its driver has it closed
_LEVER = 0.0372, 0.0434  # m outwards and forwards, from an open knuckle's pivot to its finger's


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
    return replace(robot, linkage=_linkage((own or "").removesuffix(BASE_LINK) + _KNUCKLE))


def _linkage(knuckle: str) -> Linkage:
    angles = np.linspace(_SHUT, 0.0, 17)
    outwards = _LEVER[0] * np.cos(angles) - _LEVER[1] * np.sin(angles)
    widths = _STROKE * (outwards - outwards[0]) / np.ptp(outwards)
    return Linkage(knuckle, tuple(angles.tolist()), tuple(widths.tolist()))
