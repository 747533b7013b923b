"""Poses and solids as ROS messages."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from geometry_msgs import msg as geometry
from moveit_msgs.msg import CollisionObject
from shape_msgs.msg import Mesh, MeshTriangle, SolidPrimitive
from std_msgs.msg import Header

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_skills.motion.moveit.octomap import Octomap
from robostream_skills.motion.moveit.surroundings import Part, Surface

_THINNEST = 0.0002  # m that is left of a part however far it is shrunk
_SHARPEST = 0.5  # a mesh's corner moves out by at most the margin over this
# Of Shape.vertices, anticlockwise from outside.
_PRISM_FACES = np.array(
    [(0, 2, 4), (1, 5, 3), (0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4), (0, 4, 5), (0, 5, 1)]
)


def stamped(pose: Pose, frame: str) -> geometry.PoseStamped:
    return geometry.PoseStamped(header=Header(frame_id=frame), pose=_pose(pose))


def collision_object(name: str, parts: Iterable[Part], frame: str, margin: float = 0.0) -> CollisionObject:
    """Each solid by its convex parts, so that a cup or tray is hollow. Each is grown by ``margin``."""
    solids, surfaces = [], []
    for part in parts:
        if isinstance(part, Surface):
            surfaces += [part, _inflated(part, margin)] if margin > 0 else [part]
            continue
        for convex in (_grown(it, margin) for it in part.parts):
            if convex.shape.kind is Kind.PRISM:
                surfaces.append(Surface(convex.vertices, _PRISM_FACES))
            else:
                solids.append(convex)
    return CollisionObject(
        header=Header(frame_id=frame),
        id=name,
        primitives=[_primitive(solid) for solid in solids],
        primitive_poses=[_pose(solid.pose) for solid in solids],
        meshes=[_mesh(surface) for surface in surfaces],
        mesh_poses=[geometry.Pose() for _ in surfaces],
        operation=CollisionObject.ADD,
    )


def add_octomap(world: Any, octomap: Octomap, frame: str) -> None:
    """To a PlanningSceneWorld."""
    world.octomap.header, world.octomap.origin = Header(frame_id=frame), _pose(octomap.pose)
    cells = world.octomap.octomap
    cells.id, cells.resolution, cells.data = "OcTree", octomap.resolution, array("b", octomap.data)


def _inflated(surface: Surface, margin: float) -> Surface:
    """It goes with the mesh itself, as it shrinks where the faces are wound the wrong way."""
    from trimesh import Trimesh  # slow to import

    mesh = Trimesh(surface.vertices, surface.faces)
    normals, lean = np.array(mesh.vertex_normals), np.ones(len(mesh.vertices))
    np.minimum.at(lean, mesh.faces, np.einsum("fvi,fi->fv", normals[mesh.faces], mesh.face_normals))
    return Surface(mesh.vertices + normals * margin / np.maximum(lean, _SHARPEST)[:, None], mesh.faces)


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


def _mesh(surface: Surface) -> Mesh:
    return Mesh(
        vertices=[_point(vertex) for vertex in surface.vertices],
        triangles=[MeshTriangle(vertex_indices=face) for face in surface.faces.tolist()],
    )


def _pose(pose: Pose) -> geometry.Pose:
    x, y, z, w = map(float, pose.quaternion)
    return geometry.Pose(position=_point(pose.position), orientation=geometry.Quaternion(x=x, y=y, z=z, w=w))


def _point(position: Array) -> geometry.Point:
    x, y, z = map(float, position)
    return geometry.Point(x=x, y=y, z=z)
