"""The links and joints of a URDF."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from robostream_bt.errors import choices
from robostream_bt.files import read_text
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot.links import Joint, Link, likely_mass
from robostream_bt.robot.urdf.bounding_shapes import enclosing
from robostream_bt.robot.urdf.elements import Element, Unexpanded, parse
from robostream_bt.robot.urdf.macros import expanded
from robostream_bt.robot.urdf.packages import Packages

_KINDS = ("revolute", "continuous", "prismatic", "fixed", "floating", "planar")
_SHAPES = ("box", "cylinder", "sphere", "capsule", "mesh")
#: For a joint that states no speed, or 0 as CAD exporters write: rad/s and m/s that any arm manages.
_SLOW = {"revolute": 1.0, "prismatic": 0.05}
_SELF_COLLISION = "_sc"  # ends the names of links that hold only the zones that a Franka keeps from itself
_LARGEST = 10.0  # m across a shape, beyond which its unit must be wrong


@dataclass(frozen=True, eq=False)
class Urdf:
    """One tree. A link's shapes are read when it is asked for, so that only the meshes in use must exist.

    Attributes:
        joints: by name, parents first.
        mimics: the joint that each follows, if it does.
        known: for a link's name, shapes that may fit its meshes more closely than any that are found here.
    """

    root: str
    joints: Mapping[str, Joint]
    link_elements: Mapping[str, Element]
    joint_elements: Mapping[str, Element]
    mimics: Mapping[str, str]
    packages: Packages
    known: Callable[[str], Iterable[Sequence[Solid]]] = lambda link: ()

    @property
    def source(self) -> Path | str:
        return self.link_elements[self.root].source

    @classmethod
    def of(cls, robot: Element, packages: Packages) -> Urdf:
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
        mimics = {name: it.word("joint") for name, joint in elements.items() for it in joint.every("mimic")}
        return cls(names[0], joints, links, elements, mimics, packages)

    def renamed(self, joints: Mapping[str, str], prefix: str) -> Urdf:
        """With these names for some joints, and all other names without the prefix."""

        def link(name: str) -> str:
            return name.removeprefix(prefix)

        def joint(name: str) -> str:
            return joints.get(name, link(name))

        return replace(
            self,
            root=link(self.root),
            joints={
                joint(name): replace(it, name=joint(name), parent=link(it.parent), child=link(it.child))
                for name, it in self.joints.items()
            },
            link_elements={link(name): element for name, element in self.link_elements.items()},
            joint_elements={joint(name): element for name, element in self.joint_elements.items()},
            mimics={joint(name): joint(leader) for name, leader in self.mimics.items()},
        )

    def link(self, name: str) -> Link:
        """With its collision shapes, or the visual ones if it has none, as boxes and cylinders."""
        element = self.link_elements[name]
        parts = (
            [] if name.endswith(_SELF_COLLISION) else element.every("collision") or element.every("visual")
        )
        solids = tuple(solid for part in parts for solid in self._solids(name, part))
        mass = element.child("inertial").child("mass").number("value", "0")
        return Link(name, mass if mass > 0 else likely_mass(solids), solids)

    def _solids(self, link: str, part: Element) -> Sequence[Solid]:
        geometry = part.child("geometry")
        form = next(iter(geometry.every("*")), geometry)
        if form.tag not in _SHAPES:
            raise form.error(f"<geometry> needs a shape; {choices(form.tag, _SHAPES)}")
        if form.tag == "mesh":
            from robostream_bt.robot.urdf.meshes import mesh_points, snuggest  # trimesh is slow to import

            points = mesh_points(form, self.packages)
            if known := snuggest(self.known(link), part.origin.apply(points)):
                return known
            solids = enclosing(points)
        else:
            solids = [Solid(_primitive(form), Pose())]
        if (side := max(max(solid.shape.size) for solid in solids)) > _LARGEST:
            remedy = 'for millimetres add scale="0.001 0.001 0.001"' if form.tag == "mesh" else "use metres"
            raise form.error(f"this {form.tag} is {side:.0f} m across; {remedy}")
        return [solid.moved(part.origin @ solid.pose) for solid in solids if min(solid.shape.size) > 0]


def read_urdf(
    path: Path, packages: Mapping[str, Path] | None = None, arguments: Mapping[str, str] | None = None
) -> Urdf:
    """Xacro is expanded with the ``arguments``; if they are None, it is refused."""
    return Urdf.of(read_robot_element(path, arguments, packages), Packages(packages or {}, path))


def read_robot_element(
    path: Path, arguments: Mapping[str, str] | None, packages: Mapping[str, Path] | None = None
) -> Element:
    try:
        return parse(read_text(path), path)
    except Unexpanded:
        if arguments is None:
            raise
    return parse(expanded(path, arguments, packages or {}), f"{path} (expanded)")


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
