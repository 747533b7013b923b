"""The robot as MoveIt is told of it: a URDF, and an SRDF that follows from it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from robostream_bt.errors import InputError, choices
from robostream_bt.files import read_text
from robostream_bt.robot import Robot
from robostream_bt.robot.model import ADDED, NEIGHBOURS
from robostream_bt.robot.urdf import parse
from robostream_bt.robot.urdf.writer import joint_element, link_element, written

GROUP = "arm"


@dataclass(frozen=True)
class Description:
    """Names are the driver's, with the robot's prefix.

    Attributes:
        hand: the links that the last arm joint carries.
        foot: the links that may stand on or in the table.
        file: the user's URDF, or None if it was written from the Robot.
    """

    urdf: str
    srdf: str
    base: str
    tool: str
    joints: tuple[str, ...]
    fingers: tuple[str, ...]
    hand: tuple[str, ...]
    foot: tuple[str, ...]
    file: Path | None


def describe(robot: Robot, file: Path | None = None) -> Description:
    urdf = written(robot) if file is None else _completed(parse(read_text(file), file), robot)
    base, tool = robot.prefix + robot.links[0].name, robot.prefix + robot.tool
    joints = tuple(robot.prefix + joint.name for joint in robot.arm_joints)
    fingers = tuple(robot.prefix + joint.name for joint in robot.fingers)
    for kind, needed in (("link", (base, tool)), ("joint", joints + fingers)):
        present = [element.get("name", "") for element in urdf.findall(kind)]
        if missing := [name for name in needed if name not in present]:
            cause = f"the robot '{robot.name}' has a {kind} '{missing[0]}', which this URDF lacks"
            raise InputError(f"{cause}; {choices(missing[0], present)}", file)
    depths = _depths(urdf, joints)
    srdf = Element("robot", name=urdf.get("name", ""))
    SubElement(SubElement(srdf, "group", name=GROUP), "chain", base_link=base, tip_link=tool)
    for first, second in combinations(depths, 2):
        if abs(depths[first] - depths[second]) <= NEIGHBOURS:
            SubElement(srdf, "disable_collisions", link1=first, link2=second, reason="Adjacent")
    hand = tuple(link for link, depth in depths.items() if depth == len(joints))
    foot = tuple(link for link, depth in depths.items() if depth <= 1)
    texts = tostring(urdf, encoding="unicode"), tostring(srdf, encoding="unicode")
    return Description(*texts, base, tool, joints, fingers, hand, foot, file)


def _depths(urdf: Element, arm_joints: tuple[str, ...]) -> dict[str, int]:
    """How many of the arm's joints lie between the base and each link."""
    ends = [
        (parent.get("link", ""), child.get("link", ""), joint.get("name") in arm_joints)
        for joint in urdf.findall("joint")
        for parent, child in zip(joint.findall("parent"), joint.findall("child"), strict=False)
    ]
    depths = dict.fromkeys((link.get("name", "") for link in urdf.findall("link")), 0)
    for _ in ends:  # the joints come in any order
        for parent, child, moves in ends:
            depths[child] = depths.get(parent, 0) + moves
    return depths


def _completed(urdf: Element, robot: Robot) -> Element:
    """With the tool and the gripper that the robot file adds, and its joints counted as the robot's are."""
    fingers = {robot.prefix + finger.name: finger for finger in robot.fingers}
    # MoveIt would wrap a continuous joint at half a turn, and so end a path a whole turn from the goal.
    endless = {robot.prefix + joint.name: joint for joint in robot.arm_joints if joint.endless}
    for index, element in enumerate(urdf):
        if element.tag == "joint" and (joint := (fingers | endless).get(element.get("name", ""))):
            urdf[index] = joint_element(joint, robot.prefix)
    urdf.extend(link_element(link, robot.prefix) for link in robot.links if link.name.startswith(ADDED))
    urdf.extend(joint_element(joint, robot.prefix) for joint in robot.joints if joint.name.startswith(ADDED))
    return urdf
