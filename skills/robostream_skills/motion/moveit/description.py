"""The robot as MoveIt is told of it: a URDF, and an SRDF that follows from it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from scipy.spatial.transform import Rotation

from robostream_bt.errors import InputError, choices
from robostream_bt.files import read_text
from robostream_bt.geometry import Pose
from robostream_bt.robot import Robot
from robostream_bt.robot.mjcf import numbers
from robostream_bt.robot.model import NEIGHBOURS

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
    urdf = _written(robot) if file is None else _read(file)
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


def _read(file: Path) -> Element:
    try:
        return fromstring(read_text(file).strip())
    except ParseError as error:
        raise InputError(f"not valid XML: {error}", file, error.position[0]) from None


def _written(robot: Robot) -> Element:
    urdf = Element("robot", name=robot.name)
    for link in robot.links:
        element = SubElement(urdf, "link", name=robot.prefix + link.name)
        for solid in link.solids:
            collision, size = SubElement(element, "collision"), solid.shape.size
            _add_origin(collision, solid.pose)
            geometry = SubElement(collision, "geometry")
            if solid.shape.round:
                SubElement(geometry, "cylinder", radius=str(size[0] / 2), length=str(size[2]))
            else:
                SubElement(geometry, "box", size=numbers(size))
    for joint in robot.joints:
        element = SubElement(urdf, "joint", name=robot.prefix + joint.name, type=joint.kind)
        SubElement(element, "parent", link=robot.prefix + joint.parent)
        SubElement(element, "child", link=robot.prefix + joint.child)
        _add_origin(element, joint.origin)
        if joint.kind != "fixed":
            SubElement(element, "axis", xyz=numbers(joint.axis))
            limits = {key: str(getattr(joint, key)) for key in ("lower", "upper", "velocity", "effort")}
            SubElement(element, "limit", limits)
    return urdf


def _add_origin(element: Element, pose: Pose) -> None:
    with warnings.catch_warnings(action="ignore"):  # in gimbal lock the angles are right, but not unique
        angles = Rotation.from_matrix(pose.rotation).as_euler("xyz")
    SubElement(element, "origin", xyz=numbers(pose.position), rpy=numbers(angles))
