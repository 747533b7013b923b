"""Writes a robot as URDF, under its driver's names."""

from __future__ import annotations

import warnings
from xml.etree.ElementTree import Element, SubElement

from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Pose
from robostream_bt.robot.links import Joint, Link
from robostream_bt.robot.mjcf import numbers
from robostream_bt.robot.model import Robot

_GYRATION = 0.05  # m; a URDF must state an inertia with each mass, though no reader of this one uses it


def written(robot: Robot) -> Element:
    urdf = Element("robot", name=robot.name)
    SubElement(SubElement(urdf, "material", name="white"), "color", rgba="0.9 0.9 0.9 1")
    urdf.extend(link_element(link, robot.prefix) for link in robot.links)
    urdf.extend(joint_element(joint, robot.prefix) for joint in robot.joints)
    return urdf


def link_element(link: Link, prefix: str) -> Element:
    """It looks as it collides."""
    element = Element("link", name=prefix + link.name)
    if link.mass:
        inertial = SubElement(element, "inertial")
        SubElement(inertial, "mass", value=str(link.mass))
        moment = str(link.mass * _GYRATION**2)
        SubElement(inertial, "inertia", ixx=moment, iyy=moment, izz=moment, ixy="0", ixz="0", iyz="0")
    for solid in link.solids:
        visual, size = SubElement(element, "visual"), solid.shape.size
        for part in (visual, SubElement(element, "collision")):
            _add_origin(part, solid.pose)
            geometry = SubElement(part, "geometry")
            if solid.shape.round:
                SubElement(geometry, "cylinder", radius=str(size[0] / 2), length=str(size[2]))
            else:
                SubElement(geometry, "box", size=numbers(size))
        SubElement(visual, "material", name="white")
    return element


def joint_element(joint: Joint, prefix: str) -> Element:
    element = Element("joint", name=prefix + joint.name, type=joint.kind)
    SubElement(element, "parent", link=prefix + joint.parent)
    SubElement(element, "child", link=prefix + joint.child)
    _add_origin(element, joint.origin)
    if joint.kind != "fixed":
        SubElement(element, "axis", xyz=numbers(joint.axis))
        limits = {key: str(getattr(joint, key)) for key in ("lower", "upper", "velocity", "effort")}
        SubElement(element, "limit", limits)
    return element


def _add_origin(element: Element, pose: Pose) -> None:
    with warnings.catch_warnings(action="ignore"):  # in gimbal lock the angles are right, but not unique
        angles = Rotation.from_matrix(pose.rotation).as_euler("xyz")
    SubElement(element, "origin", xyz=numbers(pose.position), rpy=numbers(angles))
