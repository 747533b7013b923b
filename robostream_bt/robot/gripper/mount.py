"""What all kinds of gripper share: the tool's axes, and putting the parts on the arm."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.files import Document
from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot.links import Joint, Link, beyond
from robostream_bt.robot.model import ADDED, FINGERTIP, Robot
from robostream_bt.robot.schema import RobotFile

SAME = 0.0005  # m within which two lengths are taken to be equal
ALIGNED = 0.99  # cosine of the angle within which two directions are one
FINGER_FORCE = 70.0  # N, for fingers that state none
_TELLING = 0.015  # m from the last joint at which a point shows the way that the fingers point
_LONGEST = 0.5  # m of a tool
_TOOL = f"{ADDED}tool"


def tool_axes(arm: Robot, document: Document[RobotFile], point: Array, slide: Array | None = None) -> Pose:
    """The tool's axes in its link, from a point near the fingertips and the line that the fingers slide on.

    Unless the file says otherwise, they point along the link's axis that leads from the last joint to there.
    """
    tool, poses = document.content.tool, arm.link_poses(arm.home, 0.0)
    outwards = point - poses[arm.tool].local(poses[arm.arm_joints[-1].child].position)
    approach = np.array([0.0, 0.0, 1.0])
    if tool.approach is not None:
        approach = np.array(tool.approach)
    elif np.abs(outwards).max() > _TELLING:
        approach = np.sign(outwards) * np.eye(3)[np.argmax(np.abs(outwards))]
    closing = np.array(tool.closing or np.eye(3)[0 if abs(approach[1]) > ALIGNED else 1])
    if slide is not None:
        closing = -slide if slide @ closing < 0 else slide
    across = np.cross(closing, approach)
    if not np.linalg.norm(across) > ALIGNED * np.linalg.norm(closing) * np.linalg.norm(approach):
        raise document.error("the fingers must close at right angles to the tool's 'approach'", "tool")
    axes = np.column_stack([across, closing, np.cross(across, closing)])
    return Pose(rotation=axes / np.linalg.norm(axes, axis=0))


def tool_frame(arm: Robot, document: Document[RobotFile]) -> Pose:
    """In its link, for a tool that ends where the file says."""
    offset = np.array(document.content.tool.offset)
    return Pose.at(offset) @ tool_axes(arm, document, offset) @ Pose.at((0, 0, -FINGERTIP))


def require_outside(
    arm: Robot, document: Document[RobotFile], frame: Pose, ending: str, tip: float, whole: float
) -> None:
    """Refuse a tool, ``whole`` long, whose last ``tip`` metres lie in the arm."""
    tool = document.content.tool
    middle = (arm.tool_pose(arm.home) @ frame).apply(np.array([[0, 0, FINGERTIP - tip / 2]]))
    if any(signed_distance(solid, middle)[0] < 0 for solid in arm.solids(arm.home, 0.0)):
        further = (np.array(tool.offset) + whole * frame.rotation[:, 2]).round(3) + 0.0
        cause = f"the tool is where {ending}, and here that would lie inside the robot"
        raise document.error(
            f"{cause}; try 'tool: {{link: {tool.link}, offset: {further.tolist()}}}'", "tool"
        )


def without_tool(arm: Robot, frame: Pose) -> Robot:
    """Without the shapes beyond the tool's link on the z axis of ``frame``. A camera beside that stays."""
    axis = frame.apply(np.outer(np.linspace(-_LONGEST, _LONGEST, 201), (0, 0, 1)))
    places = {name: pose for name, pose in beyond(arm.tool, arm.joints).items() if name != arm.tool}

    def in_the_way(link: Link) -> bool:
        points = places[link.name].local(axis)
        return any(signed_distance(solid, points).min() < 0 for solid in link.solids)

    gone = [link for link in arm.links if link.name in places and in_the_way(link)]
    return replace(arm, links=tuple(Link(link.name, 0.0, ()) if link in gone else link for link in arm.links))


def fitted(arm: Robot, frame: Pose, links: list[Link], joints: list[Joint]) -> Robot:
    """The arm with these parts, of which the fingers slide, and the tool at ``frame`` in its link."""
    tool, fingers = arm.tool, tuple(joint for joint in joints if joint.kind == "prismatic")
    if not np.allclose(frame.matrix, np.eye(4), atol=SAME + 1e-9):
        tool, links = _TOOL, [*links, Link(_TOOL, 0.0, ())]
        joints = [*joints, Joint(f"{_TOOL}_joint", "fixed", arm.tool, _TOOL, frame)]
    return replace(arm, links=(*arm.links, *links), joints=(*arm.joints, *joints), tool=tool, fingers=fingers)
