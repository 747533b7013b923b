"""Checks the executive's model of the robot against the driver's ``robot_description``."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Robot
from robostream_bt.robot.links import Joint
from robostream_bt.robot.model import ADDED
from robostream_bt.robot.urdf import Element, parse, read_joint

_SAME_PLACE = 0.002  # m; a URDF with the factory's calibration differs by less from the nominal one
_SAME_ANGLE = math.radians(1)
_REMEDY = "check the robot (--robot) and 'prefix'"


def within_description(robot: Robot, urdf: str) -> Robot:
    """The robot with no limit wider than the description's. InputError if that is of another arm or hand."""
    elements = {joint.get("name"): joint for joint in parse(urdf, "robot_description").every("joint")}
    for joint in robot.arm_joints:
        if robot.prefix + joint.name not in elements:
            found = ", ".join(str(name) for name, e in elements.items() if e.get("type") != "fixed")
            raise InputError(
                f"robot_description has no joint {robot.prefix}{joint.name}, only {found}; {_REMEDY}"
            )
    _check_tool(robot, list(elements.values()))
    theirs = {joint: read_joint(elements[robot.prefix + joint.name]) for joint in robot.arm_joints}
    joints = tuple(_narrowed(joint, theirs[joint]) if joint in theirs else joint for joint in robot.joints)
    narrowed = replace(robot, joints=joints)
    for joint, home in zip(narrowed.arm_joints, robot.home, strict=True):
        if not (joint.lower <= home <= joint.upper and joint.velocity > 0):
            cause = f"robot_description's limits of {robot.prefix}{joint.name} keep it from its home"
            raise InputError(f"{cause}; {_REMEDY}")
    return narrowed


def _narrowed(ours: Joint, theirs: Joint) -> Joint:
    lower, upper = max(ours.lower, theirs.lower), min(ours.upper, theirs.upper)
    return replace(ours, lower=lower, upper=upper, velocity=min(ours.velocity, theirs.velocity))


def _check_tool(robot: Robot, elements: list[Element]) -> None:
    """Longer fingers, or a hand that is mounted turned, would otherwise show only at the table."""
    by_child = {child.get("link"): element for element in elements for child in element.findall("child")}
    end = next(joint.child for joint in reversed(robot.chain) if not joint.child.startswith(ADDED))
    base, tool = robot.prefix + robot.links[0].name, robot.prefix + end
    chain: list[Joint] = []
    link = tool
    while link != base:
        if link not in by_child:
            raise InputError(
                f"robot_description has no chain from {base} to {tool}; load the hand, and {_REMEDY}"
            )
        chain.insert(0, read_joint(by_child.pop(link)))
        link = chain[0].parent
    for positions in (robot.home, 0.3 * robot.lower + 0.7 * robot.upper):
        ours, theirs = robot.link_poses(positions, 0.0)[end], _end_of(chain, robot, positions)
        apart, turned = math.dist(ours.position, theirs.position), ours.angle_to(theirs)
        if apart > _SAME_PLACE or turned > _SAME_ANGLE:
            raise InputError(
                f"robot_description puts {tool} {apart * 1000:.0f} mm and {math.degrees(turned):.0f}° "
                f"from where the robot '{robot.name}' has it; describe your arm and hand in a robot file"
            )


def _end_of(chain: list[Joint], robot: Robot, positions: Array) -> Pose:
    values = {
        robot.prefix + joint.name: value for joint, value in zip(robot.arm_joints, positions, strict=True)
    }
    frame = np.eye(4)
    for joint in chain:
        frame = frame @ joint.transform(values.get(joint.name, 0.0))
    return Pose.from_matrix(frame)
