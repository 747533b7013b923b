"""A robot as the URDF that its driver would publish, with its shapes for RViz."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, tostring

from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Pose
from robostream_bt.robot import Robot
from robostream_bt.robot.mjcf import numbers


def describe(robot: Robot) -> str:
    root = Element("robot", name=robot.name)
    SubElement(SubElement(root, "material", name="white"), "color", rgba="0.9 0.9 0.9 1")
    for link in robot.links:
        element = SubElement(root, "link", name=robot.prefix + link.name)
        for solid in link.solids:
            visual, size = SubElement(element, "visual"), solid.shape.size
            _add_origin(visual, solid.pose)
            if solid.shape.round:
                SubElement(
                    SubElement(visual, "geometry"), "cylinder", radius=str(size[0] / 2), length=str(size[2])
                )
            else:
                SubElement(SubElement(visual, "geometry"), "box", size=numbers(size))
            SubElement(visual, "material", name="white")
    for joint in robot.joints:
        element = SubElement(root, "joint", name=robot.prefix + joint.name, type=joint.kind)
        SubElement(element, "parent", link=robot.prefix + joint.parent)
        SubElement(element, "child", link=robot.prefix + joint.child)
        _add_origin(element, joint.origin)
        if joint.kind != "fixed":
            SubElement(element, "axis", xyz=numbers(joint.axis))
            SubElement(
                element,
                "limit",
                {key: str(getattr(joint, key)) for key in ("lower", "upper", "velocity", "effort")},
            )
    return tostring(root, encoding="unicode")


def _add_origin(element: Element, pose: Pose) -> None:
    angles = Rotation.from_matrix(pose.rotation).as_euler("xyz")
    SubElement(element, "origin", xyz=numbers(pose.position), rpy=numbers(angles))
