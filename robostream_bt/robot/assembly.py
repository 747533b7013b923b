"""Makes a Robot of a URDF and a robot file."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from robostream_bt.errors import choices
from robostream_bt.files import Document
from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.gripper import with_cup, with_described_gripper, with_own_fingers, with_rigid_tool
from robostream_bt.robot.gripper.robotiq import GRIP_RANGE, with_2f85
from robostream_bt.robot.home import self_collision
from robostream_bt.robot.links import Joint, beyond
from robostream_bt.robot.model import Robot
from robostream_bt.robot.ratings import PINCH_PER_KG, GripRating
from robostream_bt.robot.schema import RobotFile
from robostream_bt.robot.shipped import ROBOTS, URDFS, fitted_shapes
from robostream_bt.robot.urdf import Urdf, read_urdf

_FEWEST_JOINTS = 4  # to put the hand anywhere on the table, turned any way about the vertical
_File = Document[RobotFile]


def assembled(document: _File, urdf: Urdf) -> Robot:
    """Raises InputError."""
    file, urdf = document.content, _limited(document, urdf)
    arm = _arm(document, urdf)
    if isinstance(file.gripper, str):
        robot = with_2f85(arm, document)
    elif file.gripper:
        robot = with_described_gripper(arm, file.gripper, document)
    elif file.suction:
        robot = with_cup(arm, file.suction, document)
    elif file.fingers:
        robot = with_own_fingers(arm, urdf, document)
    else:
        robot = with_rigid_tool(arm, document)
    if robot.fingers:
        least, most = file.grip_range or (GRIP_RANGE if robot.linkage else (0.0, robot.fingers[0].effort))
        robot = replace(robot, grip=GripRating(least, most, PINCH_PER_KG))
    if robot.tool_mass >= robot.payload:
        cause = f"the tool alone weighs {robot.tool_mass:.2f} kg; 'payload' is the arm's, and includes it"
        raise document.error(cause, "payload")
    if document.path not in ROBOTS.values() and (collision := self_collision(robot, robot.home)):
        raise document.error(f"at home {collision}; choose another home", "home")
    return _renamed(robot, file.joints)


def own_urdf(document: _File, macros: bool = True) -> Urdf:
    """The one that the robot file names."""
    file, folder = document.content, document.path.parent
    path = folder / Path(file.urdf.replace("\\", "/")).expanduser()
    if not path.is_file():
        path = URDFS.get(file.urdf.lower(), path)
    if not path.is_file():
        raise document.error(f"there is no file {path}; the path starts at this file's folder", "urdf")
    packages = {name: folder / Path(place).expanduser() for name, place in file.packages.items()}
    return replace(read_urdf(path, packages, file.arguments if macros else None), known=fitted_shapes)


def _limited(document: _File, urdf: Urdf) -> Urdf:
    """With the file's limits in place of its own."""
    file = document.content
    for key, names in (("joints", file.joints), ("fingers", file.fingers), ("limits", file.limits)):
        _require(document, key, "joint", names, urdf.joints)
    _require(document, "tool", "link", [file.tool.link], urdf.link_elements)
    _require(document, "base", "link", [file.base or urdf.root], urdf.link_elements)
    joints = dict(urdf.joints)
    for name, (lower, upper, velocity) in file.limits.items():
        if lower >= upper:
            raise document.error("give [lower, upper, velocity], with lower below upper", "limits", name)
        joints[name] = replace(joints[name], lower=lower, upper=upper, velocity=velocity)
    return replace(urdf, joints=joints)


def _require(document: _File, key: str, kind: str, names: Collection[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise document.error(f"the URDF has no {kind} '{unknown[0]}'; {choices(unknown[0], known)}", key)


def _arm(document: _File, urdf: Urdf) -> Robot:
    """The robot without fingers. Other joints than the arm's stand still, or are left out."""
    file = document.content
    base = file.base or urdf.root
    moving = _moving(document, urdf, base)
    hand = beyond(moving[-1].child, urdf.joints.values())
    kept: dict[str, Joint] = {}
    for joint in urdf.joints.values():
        still = joint.kind == "fixed" or joint in moving
        if joint.parent in (base, *kept) and (
            still or not (joint.child in hand or urdf.mimics.get(joint.name))
        ):
            kept[joint.child] = joint if still else _frozen(joint)
    links = tuple(urdf.link(name) for name in (base, *kept))
    if not any(link.solids for link in links):
        cause = "the arm has no <collision> or <visual> shapes, so it cannot be kept from hitting things"
        raise urdf.link_elements[base].error(cause)
    home = _home(document, moving)
    return Robot(
        document.path.stem,
        links,
        tuple(kept.values()),
        file.tool.link,
        (),
        home,
        file.prefix,
        parks_nearby=file.park == "nearby",
        creep=file.creep,
        file=str(document.path.absolute()),
        payload=file.payload or math.inf,
        tool_payload=file.tool_payload or math.inf,
    )


def _moving(document: _File, urdf: Urdf, base: str) -> list[Joint]:
    """The joints that move the tool, from the base outwards."""
    file, by_child = document.content, {joint.child: joint for joint in urdf.joints.values()}
    moving, link = list[Joint](), file.tool.link
    while link != base:
        if link not in by_child:
            raise document.error(f"the tool's link '{file.tool.link}' is not carried by '{base}'", "base")
        moving[:0], link = [by_child[link]] * (by_child[link].kind != "fixed"), by_child[link].parent
    names = [joint.name for joint in moving]
    listing = f"the joints from '{base}' to '{file.tool.link}' are {', '.join(names) or 'all fixed'}"
    if len(moving) < _FEWEST_JOINTS or set(names) & set(file.fingers):
        raise document.error(
            f"the tool must be a link that the arm's last joint holds still; {listing}", "tool"
        )
    if file.joints and set(file.joints) != set(names):
        raise document.error(f"{listing}; list those, or change 'base' or 'tool'", "joints")
    for joint in moving:
        element = urdf.joint_elements[joint.name]
        if joint.kind not in ("revolute", "prismatic"):
            raise element.error(
                f"'{joint.name}' is {joint.kind}; set 'base: {joint.child}' in the robot file"
            )
        if leader := urdf.mimics.get(joint.name):
            raise element.error(f"'{joint.name}' moves the tool and mimics '{leader}'; each must be driven")
        if joint.lower >= joint.upper:
            raise element.error(
                f"'{joint.name}' has no range; give it a <limit>, or 'limits' in the robot file"
            )
    return moving


def _frozen(joint: Joint) -> Joint:
    rest = joint.transform(min(max(0.0, joint.lower), joint.upper))
    return Joint(joint.name, "fixed", joint.parent, joint.child, Pose.from_matrix(rest))


def _home(document: _File, moving: list[Joint]) -> Array:
    file = document.content
    order = list(file.joints) or [joint.name for joint in moving]
    if len(file.home) != len(order):
        raise document.error(f"home needs {len(order)} angles in degrees, for {', '.join(order)}", "home")
    given = dict(zip(order, file.home, strict=True))
    angles = [given[joint.name] for joint in moving if joint.kind == "revolute"]
    if all(abs(angle) < math.tau for angle in angles) and any(angle % 1 for angle in angles):
        degrees = [round(math.degrees(angle), 1) for angle in file.home]
        raise document.error(f"home is in degrees, and these look like radians; write {degrees}", "home")
    home = []
    for joint in moving:
        unit = math.degrees(1) if joint.kind == "revolute" else 1.0
        home.append(given[joint.name] / unit)
        if not joint.lower <= home[-1] <= joint.upper:
            limits = f"{joint.lower * unit:.4g} to {joint.upper * unit:.4g}"
            cause = f"home has {given[joint.name]:g} for '{joint.name}', whose limits are {limits}"
            raise document.error(cause, "home", order.index(joint.name))
    return np.array(home)


def _renamed(robot: Robot, names: dict[str, str]) -> Robot:
    joints = tuple(replace(j, name=names[j.name]) if j.name in names else j for j in robot.joints)
    return replace(robot, joints=joints)
