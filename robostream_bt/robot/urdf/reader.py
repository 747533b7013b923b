"""The links and joints of a URDF."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from robostream_bt.errors import choices
from robostream_bt.files import read_text
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot.links import Joint, Link, likely_mass
from robostream_bt.robot.urdf.elements import Element, parse

_KINDS = ("revolute", "continuous", "prismatic", "fixed", "floating", "planar")
_SHAPES = ("box", "cylinder", "sphere", "capsule", "mesh")
#: For a joint that states no speed, or 0 as CAD exporters write: rad/s and m/s that any arm manages.
_SLOW = {"revolute": 1.0, "prismatic": 0.05}
_LARGEST = 10.0  # m across a shape, beyond which its unit must be wrong


@dataclass(frozen=True, eq=False)
class Urdf:
    """One tree. A link's shapes are read when it is asked for, so that only the meshes in use must exist.

    Attributes:
        joints: by name, parents first.
        packages: the folders of ROS packages that could not be found otherwise.
    """

    root: str
    joints: Mapping[str, Joint]
    link_elements: Mapping[str, Element]
    joint_elements: Mapping[str, Element]
    packages: Mapping[str, Path]

    def link(self, name: str) -> Link:
        """With its collision shapes, or the visual ones if it has none, as boxes and cylinders."""
        element = self.link_elements[name]
        solids = tuple(
            solid.moved(part.origin @ solid.pose)
            for part in element.every("collision") or element.every("visual")
            for solid in self._solids(part.child("geometry"))
        )
        mass = element.child("inertial").child("mass").number("value", "0")
        return Link(name, mass if mass > 0 else likely_mass(solids), solids)

    def leader(self, joint: str) -> str | None:
        """The joint that this one mimics."""
        mimics = self.joint_elements[joint].every("mimic")
        return mimics[0].word("joint") if mimics else None

    def _solids(self, geometry: Element) -> list[Solid]:
        form = next(iter(geometry.every("*")), geometry)
        if form.tag not in _SHAPES:
            raise form.error(f"<geometry> needs a shape; {choices(form.tag, _SHAPES)}")
        if form.tag == "mesh":
            from robostream_bt.robot.urdf.meshes import mesh_solids  # trimesh is slow to import

            solids = mesh_solids(form, self.packages)
        else:
            solids = [Solid(_primitive(form), Pose())]
        if (side := max(max(solid.shape.size) for solid in solids)) > _LARGEST:
            remedy = 'for millimetres add scale="0.001 0.001 0.001"' if form.tag == "mesh" else "use metres"
            raise form.error(f"this {form.tag} is {side:.0f} m across; {remedy}")
        return [solid for solid in solids if min(solid.shape.size) > 0]


def read_urdf(path: Path, packages: Mapping[str, Path] | None = None) -> Urdf:
    robot = parse(read_text(path), path)
    links, elements = _by_name(robot.every("link")), _by_name(robot.every("joint"))
    by_child: dict[str, Joint] = {}
    for element in elements.values():
        joint = read_joint(element)
        for end in (joint.parent, joint.child):
            if end not in links:
                raise element.error(f"there is no link '{end}'; {choices(end, links)}")
        if (other := by_child.setdefault(joint.child, joint)) is not joint:
            raise element.error(
                f"'{joint.child}' is already the child of '{other.name}'; a URDF has no loops"
            )
    names = [name for name in links if name not in by_child]
    if len(names) != 1:
        found = f"{' and '.join(names[:2])} have no parent" if names else "none is without a parent"
        raise (links[names[1]] if names else robot).error(f"the links must form one tree, but {found}")
    for name in names:
        names += [child for child, joint in by_child.items() if joint.parent == name]
    if loose := [name for name in links if name not in names]:
        raise links[loose[0]].error(f"'{loose[0]}' hangs from a loop of joints; a URDF has no loops")
    joints = {by_child[name].name: by_child[name] for name in names[1:]}
    return Urdf(names[0], joints, links, elements, packages or {})


def read_joint(element: Element) -> Joint:
    name, kind = element.word("name"), element.word("type").lower()
    if kind not in _KINDS:
        raise element.error(f"'{kind}' is no type of joint; {choices(kind, _KINDS)}")
    ends = element.child("parent").word("link"), element.child("child").word("link")
    endless, kind = kind == "continuous", "revolute" if kind == "continuous" else kind
    if kind not in _SLOW:
        return Joint(name, kind, *ends, element.origin)
    axis, limit = element.child("axis").numbers("xyz", 3, "1 0 0"), element.child("limit")
    if not axis.any():
        raise element.child("axis").error(f"the axis of '{name}' has no direction")
    lower, upper, velocity, effort = (
        limit.number(key, "0") for key in ("lower", "upper", "velocity", "effort")
    )
    if endless:
        lower, upper = -math.tau, math.tau
    limits = lower, upper, velocity if velocity > 0 else _SLOW[kind], max(effort, 0.0)
    return Joint(name, kind, *ends, element.origin, axis / np.linalg.norm(axis), *limits, endless)


def _by_name(elements: list[Element]) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in elements:
        if (first := named.setdefault(name := element.word("name"), element)) is not element:
            raise element.error(f"there is a {element.tag} '{name}' already, on line {first.line}")
    return named


def _primitive(form: Element) -> Shape:
    """A sphere or a capsule becomes the cylinder around it."""
    if form.tag == "box":
        shape = Shape(Kind.BOX, tuple(form.numbers("size", 3)))
    else:
        diameter = 2 * form.number("radius")
        length = (0.0 if form.tag == "sphere" else form.number("length")) + diameter * (
            form.tag != "cylinder"
        )
        shape = Shape(Kind.CYLINDER, (diameter, diameter, length))
    if min(shape.size) < 0:
        raise form.error(f"this {form.tag} has a negative size")
    return shape
