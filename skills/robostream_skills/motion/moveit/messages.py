"""Poses and solids as ROS messages."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from geometry_msgs import msg as geometry
from moveit_msgs.msg import CollisionObject
from shape_msgs.msg import Mesh, MeshTriangle, SolidPrimitive
from std_msgs.msg import Header

from robostream_bt.geometry import Array, Kind, Pose, Solid

_THINNEST = 0.0002  # m that is left of a part however far it is shrunk
# Of Shape.vertices, anticlockwise from outside.
_PRISM_FACES = ((0, 2, 4), (1, 5, 3), (0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4), (0, 4, 5), (0, 5, 1))


def stamped(pose: Pose, frame: str) -> geometry.PoseStamped:
    return geometry.PoseStamped(header=Header(frame_id=frame), pose=_pose(pose))


def collision_object(name: str, solid: Solid, frame: str, margin: float = 0.0) -> CollisionObject:
    """The solid by its convex parts, so that a cup or tray is hollow. Each is grown by ``margin``."""
    parts = [_grown(part, margin) for part in solid.shape.parts]
    prisms = [part for part in parts if part.shape.kind is Kind.PRISM]
    others = [part for part in parts if part.shape.kind is not Kind.PRISM]
    return CollisionObject(
        header=Header(frame_id=frame),
        id=name,
        pose=_pose(solid.pose),
        primitives=[_primitive(part) for part in others],
        primitive_poses=[_pose(part.pose) for part in others],
        meshes=[_mesh(part) for part in prisms],
        mesh_poses=[_pose(part.pose) for part in prisms],
        operation=CollisionObject.ADD,
    )


def _grown(part: Solid, margin: float) -> Solid:
    size, rise = np.array(part.shape.size) + 2 * margin, 0.0
    if part.shape.kind is Kind.PRISM:
        # Its sloping faces move out as far as its bottom does if it is scaled about its inscribed circle.
        width, _, height = part.shape.size
        inradius = width * height / (width + math.hypot(width, 2 * height))
        size[[0, 2]] = np.array([width, height]) * (1 + margin / inradius)
        rise = (size[2] - height) / 2 - margin
    shape = replace(part.shape, size=tuple(np.maximum(size, _THINNEST)))
    return Solid(shape, part.pose @ Pose.at((0, 0, rise)))


def _primitive(part: Solid) -> SolidPrimitive:
    x, y, z = part.shape.size
    if part.shape.round:
        return SolidPrimitive(type=SolidPrimitive.CYLINDER, dimensions=[z, x / 2])
    return SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[x, y, z])


def _mesh(prism: Solid) -> Mesh:
    return Mesh(
        vertices=[_point(vertex) for vertex in prism.shape.vertices],
        triangles=[MeshTriangle(vertex_indices=list(face)) for face in _PRISM_FACES],
    )


def _pose(pose: Pose) -> geometry.Pose:
    x, y, z, w = map(float, pose.quaternion)
    return geometry.Pose(position=_point(pose.position), orientation=geometry.Quaternion(x=x, y=y, z=z, w=w))


def _point(position: Array) -> geometry.Point:
    x, y, z = map(float, position)
    return geometry.Point(x=x, y=y, z=z)
