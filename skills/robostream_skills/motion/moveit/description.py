"""The robot as MoveIt is told of it: a URDF, and an SRDF that follows from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from robostream_bt.errors import InputError, choices
from robostream_bt.geometry import Pose
from robostream_bt.robot import Robot
from robostream_bt.robot import urdf as reader
from robostream_bt.robot.links import Joint
from robostream_bt.robot.model import ADDED, NEIGHBOURS
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.robot.urdf.writer import joint_element, link_element, written
from robostream_skills.motion.moveit.srdf import Srdf
from robostream_skills.motion.moveit.urdf_shapes import load_mesh, superfluous_links

GROUP = "arm"


@dataclass(frozen=True)
class Description:
    """Names are the driver's, with the robot's prefix.

    Attributes:
        depths: for each link, how many of the arm's joints lie between the base and it.
        file: the user's URDF, or None if it was written from the Robot.
    """

    urdf: str
    srdf: str
    base: str
    tool: str
    joints: tuple[str, ...]
    robot: Robot
    depths: Mapping[str, int]
    file: Path | None

    def hand_positions(self, width: float) -> dict[str, float]:
        return {self.robot.prefix + it.name: at for it, at in self.robot.hand_positions(width).items()}

    @property
    def hand(self) -> list[str]:
        """The links that the last arm joint carries."""
        return [link for link, depth in self.depths.items() if depth == len(self.joints)]

    @property
    def foot(self) -> list[str]:
        """The links that may stand on or in the table."""
        return [link for link, depth in self.depths.items() if depth <= 1]


def describe(
    robot: Robot,
    own: reader.Element | None = None,
    srdf: Srdf | None = None,
    packages: Packages | None = None,
) -> Description:
    """``own`` is the user's URDF, which is altered. Its meshes are sought in ``packages``."""
    file = None if own is None else Path(own.source)
    theirs = set() if own is None else {link.word("name") for link in own.every("link")}
    urdf = written(robot) if own is None else _completed(own, robot, packages or Packages())
    base, tool = robot.prefix + robot.links[0].name, robot.prefix + robot.tool
    joints = tuple(robot.prefix + joint.name for joint in robot.arm_joints)
    fingers = tuple(robot.prefix + joint.name for joint in robot.fingers)
    for kind, needed in (("link", (base, tool)), ("joint", joints + fingers)):
        present = [element.get("name", "") for element in urdf.findall(kind)]
        if missing := [name for name in needed if name not in present]:
            cause = f"the robot '{robot.name}' has a {kind} '{missing[0]}', which this URDF lacks"
            raise InputError(f"{cause}; {choices(missing[0], present)}", file)
    depths = _depths(urdf, joints)
    semantics = Element("robot", name=urdf.get("name", ""))
    SubElement(SubElement(semantics, "group", name=GROUP), "chain", base_link=base, tip_link=tool)
    for first, second in _unchecked(depths, base, theirs, srdf):
        SubElement(semantics, "disable_collisions", link1=first, link2=second, reason="Adjacent")
    texts = tostring(urdf, encoding="unicode"), tostring(semantics, encoding="unicode")
    return Description(*texts, base, tool, joints, robot, depths, file)


def _unchecked(
    depths: Mapping[str, int], base: str, theirs: set[str], srdf: Srdf | None
) -> Iterator[tuple[str, str]]:
    """The user's SRDF alone decides between two links of their URDF: it was made for those shapes."""
    for first, second in combinations(sorted(depths, key=depths.__getitem__), 2):
        # A wall is no neighbour of the upper arm. Makers name the base's own shells after it.
        furniture = depths[first] == 0 and first in theirs and not first.startswith(base)
        near = depths[second] - depths[first] <= (1 if furniture else NEIGHBOURS)
        if srdf is not None:
            rigid = depths[first] == depths[second]
            near = srdf.disables(frozenset((first, second))) or (rigid if {first, second} <= theirs else near)
        if near:
            yield first, second


def _depths(urdf: Element, arm_joints: tuple[str, ...]) -> dict[str, int]:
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


def _completed(urdf: reader.Element, robot: Robot, packages: Packages) -> Element:
    """With the tool and the gripper that the robot file adds, and its joints counted as the robot's are."""
    tree = reader.Urdf.of(urdf, packages)
    for name in superfluous_links(tree, robot):
        del tree.link_elements[name][:]
    for mesh in urdf.every("link/collision/geometry/mesh"):
        mesh.set("filename", load_mesh(mesh, packages)[0].resolve().as_uri())
    fingers = {robot.prefix + finger.name: finger for finger in robot.fingers}
    # MoveIt would wrap a continuous joint at half a turn, and so end a path a whole turn from the goal.
    endless = {robot.prefix + joint.name: joint for joint in robot.arm_joints if joint.endless}
    for index, element in enumerate(urdf.every("*")):
        if element.tag == "joint" and (joint := (fingers | endless).get(element.word("name"))):
            urdf[index] = joint_element(_turned_as(joint, element, robot.prefix), robot.prefix)
    urdf.extend(link_element(link, robot.prefix) for link in robot.links if link.name.startswith(ADDED))
    urdf.extend(joint_element(joint, robot.prefix) for joint in robot.joints if joint.name.startswith(ADDED))
    return urdf


def _turned_as(ours: Joint, element: reader.Element, prefix: str) -> Joint:
    """The same motion, with the child's axes as the URDF has them: its shapes are drawn in those.

    Franka's right finger is the left one's mesh in a frame that is turned by half a turn.
    """
    theirs = reader.read_joint(element)
    if theirs.parent != prefix + ours.parent:
        return ours
    rotation = theirs.origin.rotation
    axis = rotation.T @ ours.origin.rotation @ ours.axis
    return replace(ours, origin=Pose(ours.origin.position, rotation), axis=axis)
