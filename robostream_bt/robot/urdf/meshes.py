"""A URDF's meshes as boxes and cylinders."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import trimesh

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_bt.geometry.surfaces import least_distance
from robostream_bt.robot.urdf.elements import Element
from robostream_bt.robot.urdf.packages import Packages, remedy

_SAMPLES = 3000  # points on the faces, as a long flat face has no corners where it may be cut
_SNUG = 0.02  # m by which known shapes may reach further than a mesh, along any axis


def mesh_points(mesh: Element, packages: Packages) -> Array:
    """Its vertices and points all over its faces, in its own frame."""
    name, scale = mesh.word("filename").replace("\\", "/"), mesh.numbers("scale", 3, "1 1 1")
    if (path := packages.file(name)) is None:
        advice = "a relative path starts at the URDF's folder"
        if name.startswith("package://"):
            advice = remedy(name.split("/")[2])
        elif name.startswith(("/", "file:///")):
            advice = "put it at that path on this computer"
        raise mesh.error(f"the mesh {name} was not found; {advice}")
    try:
        faces = read_mesh(path)
    except InputError as error:
        raise mesh.error(str(error)) from None
    return np.vstack([faces.vertices, trimesh.sample.sample_surface(faces, _SAMPLES, seed=0)[0]]) * scale


def snuggest(known: Iterable[Sequence[Solid]], points: Array) -> Sequence[Solid] | None:
    """Of several sets of shapes, the smallest that holds the points and is hardly larger."""

    def fits(solids: Sequence[Solid]) -> bool:
        corners = np.vstack([solid.vertices for solid in solids])
        spare = np.maximum(corners.max(axis=0) - points.max(axis=0), points.min(axis=0) - corners.min(axis=0))
        return bool(spare.max() < _SNUG and least_distance(solids, points, 0.0).max() <= 0)

    return min(filter(fits, known), key=lambda solids: sum(map(volume, solids)), default=None)
