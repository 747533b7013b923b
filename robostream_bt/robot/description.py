"""A robot as its maker or its driver describes it. A robot file adds what no URDF holds, such as its home."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.files import Document, read_document
from robostream_bt.robot.assembly import assembled, own_urdf
from robostream_bt.robot.gripper.robotiq import BASE_LINK
from robostream_bt.robot.links import Joint
from robostream_bt.robot.model import Robot
from robostream_bt.robot.schema import RobotFile
from robostream_bt.robot.shipped import ROBOTS, fitted_shapes
from robostream_bt.robot.urdf import Element, Urdf
from robostream_bt.robot.urdf.packages import Packages

_CALIBRATION = 0.02  # m; a factory's calibration moves a joint by far less, and another model by far more
_REMEDY = "check the robot (--robot) and 'prefix'"
_File = Document[RobotFile]


def as_described(
    description: Element, document: _File | None, packages: Packages, prefix: str | None = None
) -> Robot:
    """With the description's kinematics, shapes and tool, and the narrower of each limit. Raises InputError.

    Args:
        document: the robot file; without one, that of the shipped robot that the description is of.
        prefix: what stands before the robot file's names in the description, if the user has said.
    """
    whole = Urdf.of(description, packages)
    recognised = _recognised(whole, prefix)
    if document is None and recognised is None:
        cause = f"this is none of the shipped arms with its own gripper; it has {_moving(whole)}"
        raise InputError(
            f"{cause}; name a robot with --robot (see docs/reference/robot-file.md)", description.source
        )
    document = document or read_document(ROBOTS[recognised[0] if recognised else ""], RobotFile)
    if prefix is None:
        same = recognised is not None and ROBOTS[recognised[0]] == document.path
        prefix = recognised[1] if recognised and same else document.content.prefix
    nominal = replace(assembled(document, own := own_urdf(document)), prefix=prefix)
    _require_parts(nominal, document.content, whole)
    file, names = document.content, document.content.joints
    urdf = whole.renamed({prefix + theirs: ours for ours, theirs in names.items()}, prefix)
    places = Packages({**own.packages.named, **packages.named}, packages.near or own.packages.near)
    urdf = replace(urdf, packages=places, known=fitted_shapes)
    for joint in nominal.arm_joints:
        ours = next((ours for ours, theirs in names.items() if theirs == joint.name), joint.name)
        urdf = replace(urdf, joints={**urdf.joints, ours: _narrowed(urdf.joints[ours], joint)})
    base = {"base": nominal.links[0].name, "limits": {}}
    try:
        robot = assembled(replace(document, content=file.model_copy(update=base)), urdf)
    except InputError as error:
        if error.file != document.path:
            raise
        raise InputError(f"it does not suit '{nominal.name}': {error.cause}", description.source) from None
    _require_same_arm(robot, nominal, whole)
    slowest = min((finger.velocity for finger in nominal.fingers), default=0.0)
    fingers = {finger: replace(finger, velocity=min(finger.velocity, slowest)) for finger in robot.fingers}
    joints = tuple(fingers.get(joint, joint) for joint in robot.joints)
    return replace(robot, joints=joints, fingers=tuple(fingers.values()), prefix=prefix, grip=nominal.grip)


def _recognised(whole: Urdf, given: str | None) -> tuple[str, str] | None:
    """The shipped robot with its joints and gripper there, and the most like limits; and its prefix."""
    found = []
    for name, path in ROBOTS.items():
        document = read_document(path, RobotFile)
        file, own = document.content, own_urdf(document)
        arm = [joint for joint in own.joints.values() if joint.kind == "revolute"]
        ends = [joint.removesuffix(arm[0].name) for joint in whole.joints if joint.endswith(arm[0].name)]
        for prefix in ends if given is None else [given]:
            needed = [prefix + joint for joint in (*(joint.name for joint in arm), *file.fingers)]
            gripper = file.fingers or (
                file.gripper and any(n.endswith(BASE_LINK) for n in whole.link_elements)
            )
            if gripper and whole.joints.keys() >= set(needed):
                unlike = sum(abs(whole.joints[prefix + joint.name].upper - joint.upper) for joint in arm)
                found.append((unlike, name, prefix))
    if len(prefixes := sorted({prefix for *_, prefix in found})) > 1:
        raise InputError(f"it has several arms; set 'prefix' to one of {', '.join(prefixes)}", whole.source)
    return min(found)[1:] if found else None


def _require_parts(nominal: Robot, file: RobotFile, whole: Urdf) -> None:
    source, prefix = whole.source, nominal.prefix
    for joint in (*(joint.name for joint in nominal.arm_joints), *file.fingers):
        if prefix + joint not in whole.joints:
            advice = "load the hand, and " if joint in file.fingers else ""
            cause = f"it has no joint {prefix}{joint}, only {_moving(whole)}"
            raise InputError(f"{cause}; {advice}{_REMEDY}", source)
    for link in (nominal.links[0].name, file.tool.link):
        if prefix + link not in whole.link_elements:
            raise InputError(f"it has no link {prefix}{link}; load the hand, and {_REMEDY}", source)


def _require_same_arm(robot: Robot, nominal: Robot, whole: Urdf) -> None:
    """A home and a payload hold for one model only."""
    theirs, ours = (arm.link_poses(nominal.home, 0.0) for arm in (robot, nominal))
    pairs = zip(robot.arm_joints, nominal.arm_joints, strict=True)
    apart = np.max([math.dist(theirs[a.child].position, ours[b.child].position) for a, b in pairs])
    if apart > _CALIBRATION:
        cause = (
            f"it has a joint {apart * 1000:.0f} mm from where '{nominal.name}' has it, so it is another arm"
        )
        raise InputError(
            f"{cause}; write a robot file for it (see docs/reference/robot-file.md)", whole.source
        )


def _narrowed(theirs: Joint, ours: Joint) -> Joint:
    lower, upper = max(ours.lower, theirs.lower), min(ours.upper, theirs.upper)
    return replace(theirs, lower=lower, upper=upper, velocity=min(ours.velocity, theirs.velocity))


def _moving(urdf: Urdf) -> str:
    return ", ".join(joint.name for joint in urdf.joints.values() if joint.kind != "fixed") or "no joints"
