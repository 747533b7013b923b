"""Reads the links and joints of a URDF whose collision shapes are boxes and cylinders."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.files import read_text
from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid


@dataclass(frozen=True, eq=False)
class Link:
    name: str
    mass: float
    solids: tuple[Solid, ...]  # in the link's frame


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    kind: str  # revolute, prismatic or fixed
    parent: str
    child: str
    origin: Pose
    axis: Array
    lower: float
    upper: float
    velocity: float
    effort: float

    @cached_property
    def terms(self) -> Array:
        """The origin times each of the three terms of Rodrigues' formula, or of a slide."""
        x, y, z = self.axis
        twist = np.zeros((4, 4))
        if self.kind == "revolute":
            twist[:3, :3] = [[0, -z, y], [z, 0, -x], [-y, x, 0]]
        else:
            twist[:3, 3] = self.axis
        origin = self.origin.matrix
        return np.array([origin, origin @ twist, origin @ twist @ twist])

    def transform(self, position: float) -> Array:
        """The child link in the parent link's frame, as a 4×4 matrix."""
        origin, first, second = self.terms
        if self.kind == "revolute":
            return origin + math.sin(position) * first + (1 - math.cos(position)) * second
        return origin + position * first if self.kind == "prismatic" else origin


def read_urdf(path: Path) -> tuple[tuple[Link, ...], tuple[Joint, ...]]:
    """The links and the joints, each ordered so that a parent comes before its children."""
    try:
        root = ElementTree.fromstring(read_text(path))
        links = {link.name: link for link in map(_link, root.findall("link"))}
        joints = [read_joint(element) for element in root.findall("joint")]
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}", path, error.position[0]) from None
    except (KeyError, ValueError) as error:
        raise InputError(f"a link or joint is incomplete or unsupported: {error}", path) from None
    names = sorted(links.keys() - {joint.child for joint in joints})[:1]
    ordered: list[Joint] = []
    for name in names:
        outgoing = [joint for joint in joints if joint.parent == name and joint.child not in names]
        ordered += outgoing
        names += [joint.child for joint in outgoing]
    if set(names) != links.keys():
        raise InputError("the links and joints do not form one tree", path)
    return tuple(links[name] for name in names), tuple(ordered)


def _attributes(element: ElementTree.Element, path: str) -> dict[str, str]:
    found = element.find(path)
    return {} if found is None else found.attrib


def _numbers(text: str) -> Array:
    return np.array(text.split(), dtype=float)


def _origin(element: ElementTree.Element) -> Pose:
    origin = _attributes(element, "origin")
    roll, pitch, yaw = _numbers(origin.get("rpy", "0 0 0"))
    return Pose.at(_numbers(origin.get("xyz", "0 0 0")), yaw, pitch, roll)


def _link(element: ElementTree.Element) -> Link:
    solids = []
    for collision in element.findall("collision"):
        if box := _attributes(collision, "geometry/box"):
            shape = Shape(Kind.BOX, tuple(_numbers(box["size"])))
        elif cylinder := _attributes(collision, "geometry/cylinder"):
            diameter = 2 * float(cylinder["radius"])
            shape = Shape(Kind.CYLINDER, (diameter, diameter, float(cylinder["length"])))
        else:
            raise ValueError(f"{element.attrib['name']} collides with a shape that is no box or cylinder")
        solids.append(Solid(shape, _origin(collision)))
    mass = float(_attributes(element, "inertial/mass").get("value", 0))
    return Link(element.attrib["name"], mass, tuple(solids))


def read_joint(element: ElementTree.Element) -> Joint:
    name, kind = element.attrib["name"], element.attrib["type"]
    if kind not in ("revolute", "prismatic", "fixed"):
        raise ValueError(f"{name} is {kind}, not revolute, prismatic or fixed")
    limit = _attributes(element, "limit")
    return Joint(
        name,
        kind,
        _attributes(element, "parent")["link"],
        _attributes(element, "child")["link"],
        _origin(element),
        _numbers(_attributes(element, "axis").get("xyz", "1 0 0")),
        *(float(limit.get(key, 0)) for key in ("lower", "upper", "velocity", "effort")),
    )
