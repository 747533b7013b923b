"""How closely the shipped robots' shapes hold their makers' collision meshes.

    python benchmarks/robot_shapes.py ROBOT MAKERS_URDF_OR_XACRO [ARGUMENT=VALUE ...]

The maker's file must give its links the robot's names, after any prefix.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial import KDTree

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import Robot, load_robot
from robostream_bt.robot.urdf import Urdf, read_urdf

_SPACING = 0.0007  # m between the points of a maker's surface
_MEASURED = 100  # of our points that are furthest from those, each of which is then measured exactly


@dataclass(frozen=True)
class Fit:
    """In metres: the furthest that the mesh is outside the shapes, and that these stand out from it."""

    outside: float
    standing_out: float


def collision_meshes(urdf: Urdf, link: str) -> list[trimesh.Trimesh]:
    """None if the link has other shapes than meshes and boxes, as no maker's has."""
    meshes = []
    for part in urdf.link_elements[link].every("collision"):
        (form,) = part.child("geometry").every("*")
        if form.tag not in ("box", "mesh"):
            return []
        if form.tag == "box":
            mesh = trimesh.creation.box(form.numbers("size", 3))
        elif (path := urdf.packages.file(form.word("filename"))) is None:
            raise form.error("the mesh was not found")
        else:
            mesh = read_mesh(path).apply_scale(form.numbers("scale", 3, "1 1 1"))
        meshes.append(mesh.apply_transform(part.origin.matrix))
    return meshes


def fit(solids: list[Solid], meshes: list[trimesh.Trimesh]) -> Fit:
    whole = trimesh.util.concatenate(meshes)
    samples = trimesh.sample.sample_surface(whole, min(int(whole.area / _SPACING**2), 200_000), seed=1)[0]
    theirs = np.vstack([whole.vertices, samples])
    ours = np.vstack([_surface(solid) for solid in solids])
    # What lies within another of our shapes may well be within the mesh too.
    ours = ours[_distance(solids, ours) > -1e-5]
    tree = KDTree(theirs, balanced_tree=False, compact_nodes=False)
    distances = tree.query(ours)[0]
    furthest = ours[np.argsort(-distances)]
    beyond = (point for point in furthest if not any(_holds(mesh, point) for mesh in meshes))
    standing_out = max(_exact_distance(whole, point) for point in islice(beyond, _MEASURED))
    return Fit(float(_distance(solids, theirs).max()), standing_out)


def fits(robot: Robot, urdf: Urdf) -> dict[str, Fit]:
    """Of each link that both have, with both at the robot's home and the fingers open."""
    ours, found = robot.link_poses(robot.home, robot.max_width), {}
    readings = dict(zip((joint.name for joint in robot.arm_joints), robot.home, strict=True))
    readings |= {finger.name: finger.upper for finger in robot.fingers}
    theirs = {urdf.root: np.eye(4)}
    for joint in urdf.joints.values():
        reading = max(readings, key=lambda name: joint.name.endswith(name) * len(name))
        turned = joint.transform(readings[reading] if joint.name.endswith(reading) else 0.0)
        theirs[joint.child] = theirs[joint.parent] @ turned
    for link in robot.links:
        name = next((name for name in urdf.link_elements if f"_{name}".endswith(f"_{link.name}")), None)
        if name and link.solids and (meshes := collision_meshes(urdf, name)):
            solids = [solid.moved(ours[link.name] @ solid.pose) for solid in link.solids]
            found[link.name] = fit(solids, [mesh.apply_transform(theirs[name]) for mesh in meshes])
    return found


def _distance(solids: list[Solid], points: Array) -> Array:
    return np.min([signed_distance(solid, points) for solid in solids], axis=0)


def _exact_distance(mesh: trimesh.Trimesh, point: Array) -> float:
    nearest = trimesh.triangles.closest_point(mesh.triangles, np.tile(point, (len(mesh.faces), 1)))
    return float(np.linalg.norm(nearest - point, axis=1).min())


def _surface(solid: Solid) -> Array:
    x, _, z = solid.shape.size
    mesh = (
        trimesh.creation.cylinder(x / 2, z, 96)
        if solid.shape.round
        else trimesh.creation.box(solid.shape.size)
    )
    ends = mesh.vertices[mesh.face_adjacency_edges[mesh.face_adjacency_angles > 1]]
    edges = np.linspace(ends[:, 0], ends[:, 1], 2 if solid.shape.round else 40).reshape(-1, 3)
    return solid.pose.apply(np.vstack([edges, trimesh.sample.sample_surface(mesh, 1000, seed=0)[0]]))


def _holds(mesh: trimesh.Trimesh, point: Array) -> bool:
    """By the solid angle that its faces take up, which a small hole in it hardly changes."""
    a, b, c = (
        corner / np.linalg.norm(corner, axis=1)[:, None] for corner in (mesh.triangles - point).swapaxes(0, 1)
    )
    angles = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    return bool(abs(angles.sum()) > np.pi)


if __name__ == "__main__":
    arguments = dict(argument.split("=", 1) for argument in sys.argv[3:])
    for link, found in fits(load_robot(sys.argv[1]), read_urdf(Path(sys.argv[2]), {}, arguments)).items():
        print(f"{link:20} outside {found.outside * 1e3:5.2f} mm, proud by {found.standing_out * 1e3:4.1f} mm")
