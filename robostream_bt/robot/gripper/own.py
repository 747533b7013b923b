"""A gripper whose sliding fingers the URDF has. Its width and its tool point are measured on their shapes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.files import Document
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.gripper.mount import ALIGNED, FINGER_FORCE, SAME, fitted, tool_axes
from robostream_bt.robot.links import Joint, Link, beyond
from robostream_bt.robot.model import FINGERTIP, Robot
from robostream_bt.robot.schema import RobotFile
from robostream_bt.robot.urdf import Urdf

_PAD = 0.015  # m from a finger's tip within which it grips
_LEAST_STROKE = 0.01  # m
_DIGITS = 4  # of a metre; pads are often drawn a hair past where they meet


@dataclass(frozen=True, eq=False)
class _Finger:
    """``corners`` are those of its shapes when its joint reads zero, and ``slide`` is the joint's axis."""

    joint: Joint
    corners: Array
    slide: Array

    @property
    def middle(self) -> Array:
        return self.corners.mean(axis=0) + self.slide * (self.joint.lower + self.joint.upper) / 2

    @property
    def pad(self) -> Array:
        return self.corners[self.corners[:, 2] > self.corners[:, 2].max() - _PAD]

    def within(self, axes: Pose) -> _Finger:
        return _Finger(self.joint, axes.local(self.corners), axes.local(self.slide))

    def faces(self, side: int) -> Array:
        """The pad's y when closed and when open, for the finger on that side of the tool."""
        ends = self.slide[1] * np.array([self.joint.lower, self.joint.upper])
        return side * ((side * self.pad[:, 1]).min() + np.sort(side * ends))

    def counted_from(self, middle: float, side: int) -> tuple[Joint, float, float]:
        """A joint that is zero with the pad at y = ``middle``; the URDF's reading there, and its sign."""
        sign = float(np.sign(side * self.slide[1]))
        zero = round(sign * float(side * middle - (side * self.pad[:, 1]).min()), _DIGITS) + 0.0
        closed, opened = (side * (self.faces(side) - middle)).round(_DIGITS).tolist()
        joint = replace(
            self.joint,
            origin=Pose.from_matrix(self.joint.transform(zero)),
            axis=sign * self.joint.axis,
            lower=closed if closed > SAME else 0.0,
            upper=opened,
            effort=self.joint.effort or FINGER_FORCE,
        )
        return joint, zero, sign


def with_own_fingers(arm: Robot, urdf: Urdf, document: Document[RobotFile]) -> Robot:
    joints = _joints(arm, urdf, document)
    links = [_whole(urdf, joint) for joint in joints]
    if not all(link.solids for link in links):
        raise _unfit(document, "a finger has no shape; give it one")
    one, other = (_in_tools_link(arm, joint, link) for joint, link in zip(joints, links, strict=True))
    if abs(one.slide @ other.slide) < ALIGNED:
        raise _unfit(document, "the fingers do not slide along one line; check their axes")
    axes = tool_axes(arm, document, (one.middle + other.middle) / 2, one.slide)
    one, other = one.within(axes), other.within(axes)
    side = 1 if one.middle[1] > other.middle[1] else -1
    middle = float(one.faces(side)[0] + other.faces(-side)[0]) / 2
    (first, zero, sign), (second, *_) = one.counted_from(middle, side), other.counted_from(middle, -side)
    if abs(first.upper - second.upper) > 2 * SAME or 2 * (first.upper - first.lower) < _LEAST_STROKE:
        raise _unfit(document, "the fingers must part, and equally far; check their limits")
    pads = np.vstack([one.pad, other.pad])
    point = (pads[:, 0].min() + pads[:, 0].max()) / 2, middle, pads[:, 2].max() - FINGERTIP
    robot = fitted(arm, axes @ Pose.at(point), links, [first, second])
    return replace(robot, finger_zero=zero, finger_sign=sign)


def _joints(arm: Robot, urdf: Urdf, document: Document[RobotFile]) -> list[Joint]:
    """The two that are named, or the one and its mimic."""
    names = list(dict.fromkeys(document.content.fingers))
    if len(names) == 1:
        driven = urdf.mimics.get(names[0]) or names[0]
        names = sorted(
            (n for n in urdf.joints if driven in (n, urdf.mimics.get(n))), key=lambda n: n != driven
        )
    joints = [urdf.joints[name] for name in names]
    if turning := [joint for joint in joints if joint.kind != "prismatic"]:
        raise _unfit(document, f"'{turning[0].name}' is {turning[0].kind}; name joints that slide")
    if len(joints) != 2:
        raise _unfit(document, "name two joints, or one that a single other mimics")
    if any(arm.depths.get(joint.parent) != len(arm.arm_joints) for joint in joints):
        raise _unfit(document, "the fingers and the tool are not on one body; name another 'tool'")
    return [_following(urdf, joint) for joint in joints]


def _following(urdf: Urdf, joint: Joint) -> Joint:
    """A mimic goes where its leader takes it. Its own limits are often left out, or copied."""
    if (leader := urdf.joints.get(urdf.mimics.get(joint.name) or "")) is None:
        return joint
    mimic = urdf.joint_elements[joint.name].child("mimic")
    factor, offset = mimic.number("multiplier", "1"), mimic.number("offset", "0")
    lower, upper = sorted(factor * end + offset for end in (leader.lower, leader.upper))
    return replace(joint, lower=lower, upper=upper, velocity=leader.velocity, effort=leader.effort)


def _whole(urdf: Urdf, joint: Joint) -> Link:
    """A finger as one link, with whatever pads it carries."""
    parts = [(urdf.link(name), pose) for name, pose in beyond(joint.child, urdf.joints.values()).items()]
    solids = tuple(solid.moved(pose @ solid.pose) for link, pose in parts for solid in link.solids)
    return Link(joint.child, sum(link.mass for link, _ in parts), solids)


def _in_tools_link(arm: Robot, joint: Joint, link: Link) -> _Finger:
    poses = arm.link_poses(arm.home, 0.0)
    mount = poses[arm.tool].inverse() @ poses[joint.parent] @ joint.origin
    corners = np.vstack([solid.vertices for solid in link.solids])
    return _Finger(joint, mount.apply(corners), mount.rotation @ joint.axis)


def _unfit(document: Document[RobotFile], cause: str) -> InputError:
    other_way = "or describe the gripper with 'gripper: {stroke, finger, palm}' in place of 'fingers'"
    return document.error(f"{cause}, {other_way}", "fingers")
