"""The collision shapes of a user's URDF, as they are drawn."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_bt.robot import Robot
from robostream_bt.robot.links import beyond
from robostream_bt.robot.urdf import Element, Urdf
from robostream_bt.robot.urdf.packages import Packages
from robostream_skills.motion.moveit.surroundings import Part, Surface, ball, placed


def link_parts(urdf: Urdf, link: str) -> tuple[Part, ...]:
    """In the link's frame."""
    return tuple(
        placed(_part(form, urdf.packages), collision.origin)
        for collision in urdf.link_elements[link].every("collision")
        for form in collision.every("geometry/*")
    )


def superfluous_links(urdf: Urdf, robot: Robot) -> set[str]:
    """Fingers that the robot file has in its own way, and Franka's zones for self-collision."""
    joints = list(urdf.joints.values())
    ours = {robot.prefix + joint.name for joint in (*robot.arm_joints, *robot.fingers)}
    last = urdf.joints.get(robot.prefix + robot.arm_joints[-1].name)
    hand = beyond(last.child, joints) if last and robot.fingers else {}
    loose = [it for it in joints if it.parent in hand and it.kind != "fixed" and it.name not in ours]
    fingers = {link for joint in loose for link in beyond(joint.child, joints)}
    return fingers | {link for link in urdf.link_elements if link.endswith("_sc")}


def load_mesh(mesh: Element, packages: Packages) -> tuple[Path, Surface]:
    """A <mesh>, or InputError. MoveIt would carry on, with a link that hits nothing."""
    name = mesh.word("filename").replace("\\", "/")
    if (path := packages.file(name)) is None:
        raise mesh.error(f"the mesh {name} was not found; {remedy_for(name)}")
    try:
        faces = read_mesh(path)
    except InputError as error:
        raise mesh.error(str(error)) from None
    return path, Surface(np.array(faces.vertices) * mesh.numbers("scale", 3, "1 1 1"), np.array(faces.faces))


def remedy_for(name: str) -> str:
    """For a file that was not found."""
    if name.startswith("package://"):
        return f"source the workspace that has {name.split('/')[2]}"
    if name.startswith(("/", "file:///")):
        return "put it at that path on this computer"
    return "a relative path starts at this file's folder"


def _part(form: Element, packages: Packages) -> Part:
    if form.tag == "mesh":
        return load_mesh(form, packages)[1]
    if form.tag == "sphere":
        return ball(form.number("radius"))
    if form.tag == "box":
        return Solid(Shape(Kind.BOX, tuple(form.numbers("size", 3))), Pose())
    diameter = 2 * form.number("radius")
    length = form.number("length") + diameter * (form.tag == "capsule")
    return Solid(Shape(Kind.CYLINDER, (diameter, diameter, length)), Pose())
