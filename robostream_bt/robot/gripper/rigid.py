"""A tool with no moving parts: a suction cup that the robot file describes, or the URDF's own shapes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.files import Document
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot.gripper.mount import SAME, fitted, require_outside, tool_frame, without_tool
from robostream_bt.robot.links import Joint, Link, likely_mass
from robostream_bt.robot.model import ADDED, CUP_LINK, FINGERTIP, Robot
from robostream_bt.robot.ratings import PULL_PER_KG, Cup, GripRating
from robostream_bt.robot.schema import RobotFile, Suction

_BODY = f"{ADDED}cup_body"
_STEM, _BELL = 0.7, 0.6  # of the cup's diameter: the width of its stem, and its own height


def with_rigid_tool(arm: Robot, document: Document[RobotFile]) -> Robot:
    return fitted(arm, tool_frame(arm, document), [], [])


def with_cup(arm: Robot, suction: Suction, document: Document[RobotFile]) -> Robot:
    """In place of whatever tool the URDF has beyond the tool's link."""
    frame = tool_frame(arm, document)
    arm = without_tool(arm, frame)
    require_outside(arm, document, frame, "the cup ends", _BELL * suction.diameter, suction.length)
    neck, back = FINGERTIP - _BELL * suction.diameter, FINGERTIP - suction.length
    width, height = suction.body or (0.0, 0.0)
    body = _cylinder(width, back, back + height)
    shapes = [
        *_cylinder(_STEM * suction.diameter, back + height, neck),
        *_cylinder(suction.diameter, neck, FINGERTIP),
    ]
    scale = suction.mass / likely_mass([*body, *shapes]) if suction.mass else 1.0
    links = [
        Link(name, scale * likely_mass(solids), tuple(solids))
        for name, solids in ((_BODY, body), (CUP_LINK, shapes))
        if solids
    ]
    joints = [Joint(f"{link.name}_joint", "fixed", arm.tool, link.name, frame) for link in links]
    cup = Cup(suction.diameter, suction.vacuum, suction.sealed or suction.vacuum / 2)
    rating = GripRating(cup.pull, cup.pull, PULL_PER_KG)
    return replace(fitted(arm, frame, links, joints), cup=cup, grip=rating)


def _cylinder(diameter: float, start: float, end: float) -> list[Solid]:
    """Along the tool's axis, if it has any length."""
    if end - start < SAME:
        return []
    shape = Shape(Kind.CYLINDER, (diameter, diameter, end - start))
    return [Solid(shape, Pose(np.array([0.0, 0.0, (start + end) / 2])))]
