"""Writes robots and solids as MuJoCo's XML, for the simulator and for collision checking alike."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.robot.model import Robot


def numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.9g}" for value in values)


def placed(pose: Pose) -> dict[str, str]:
    """The attributes that put an element at ``pose``."""
    return {"pos": numbers(pose.position), "xyaxes": numbers(pose.rotation.T[:2].ravel())}


def new_model() -> tuple[Element, Element]:
    """An empty model in radians, and its world body."""
    model = Element("mujoco")
    SubElement(model, "compiler", angle="radian")
    return model, SubElement(model, "worldbody")


def add_solid(model: Element, body: Element, solid: Solid, **attributes: str) -> list[Element]:
    """Give ``body`` one geom for each convex part of ``solid``, which is posed in the body's frame."""
    geoms = []
    for part in solid.parts:
        half = np.array(part.shape.size) / 2
        if part.shape.kind is Kind.PRISM:
            name = f"prism{len(model)}"
            SubElement(
                SubElement(model, "asset"), "mesh", name=name, vertex=numbers(part.shape.vertices.ravel())
            )
            form = {"type": "mesh", "mesh": name}
        elif part.shape.round:
            form = {"type": "cylinder", "size": numbers(half[[0, 2]])}
        else:
            form = {"type": "box", "size": numbers(half)}
        geoms.append(SubElement(body, "geom", form | placed(part.pose) | attributes))
    return geoms


def body_name(link: str) -> str:
    """A link's own name, but for the one that simulators keep for themselves."""
    return "robot_world" if link == "world" else link


def add_robot(model: Element, world: Element, robot: Robot) -> dict[str, Element]:
    """Add the robot's bodies and joints under their URDF names, and return the bodies."""
    bodies = {robot.links[0].name: SubElement(world, "body", name=body_name(robot.links[0].name))}
    for joint in robot.joints:
        body = bodies[joint.child] = SubElement(
            bodies[joint.parent], "body", placed(joint.origin), name=body_name(joint.child)
        )
        if joint.kind != "fixed":
            kind = "hinge" if joint.kind == "revolute" else "slide"
            limits = numbers((joint.lower, joint.upper))
            SubElement(body, "joint", name=joint.name, type=kind, axis=numbers(joint.axis), range=limits)
    for link in robot.links:
        if not link.solids and any(
            joint.child == link.name for joint in (*robot.arm_joints, *robot.followers)
        ):
            SubElement(bodies[link.name], "inertial", pos="0 0 0", mass="0.01", diaginertia="1e-6 1e-6 1e-6")
        for solid in link.solids:
            add_solid(model, bodies[link.name], solid, mass=str(max(link.mass, 0.01) / len(link.solids)))
    return bodies
