"""Finds and reads a URDF's mesh files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import trimesh

from robostream_bt.errors import InputError
from robostream_bt.geometry import Solid
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_bt.robot.urdf.bounding_shapes import enclosing
from robostream_bt.robot.urdf.elements import Element

_SAMPLES = 3000  # points on the faces, as a long flat face has no corners where it may be cut


def mesh_solids(mesh: Element, packages: Mapping[str, Path]) -> list[Solid]:
    """A few boxes and cylinders that hold the mesh, in its own frame."""
    name, scale = mesh.word("filename").replace("\\", "/"), mesh.numbers("scale", 3, "1 1 1")
    path = next((path for path in _places(name, Path(mesh.source), packages) if path.is_file()), None)
    if path is None:
        remedy = "a relative path starts at the URDF's folder"
        if name.startswith("package://"):
            remedy = (
                f"source its workspace, or add 'packages: {{{name.split('/')[2]}: FOLDER}}' to the robot file"
            )
        raise mesh.error(f"the mesh {name} was not found; {remedy}")
    try:
        faces = read_mesh(path)
    except InputError as error:
        raise mesh.error(str(error)) from None
    surface = np.vstack([faces.vertices, trimesh.sample.sample_surface(faces, _SAMPLES, seed=0)[0]])
    return enclosing(surface * scale)


def _places(name: str, urdf: Path, packages: Mapping[str, Path]) -> Iterator[Path]:
    """Where the file may be. A package is also sought around the URDF, so that no ROS is needed."""
    if not name.startswith("package://"):
        yield urdf.parent / name.removeprefix("file://")
        return
    package, _, rest = name.removeprefix("package://").partition("/")
    if package in packages:
        yield packages[package] / rest
        return
    for variable, folder in (("AMENT_PREFIX_PATH", "share"), ("ROS_PACKAGE_PATH", "")):
        prefixes = filter(None, os.environ.get(variable, "").split(os.pathsep))
        yield from (Path(prefix, folder, package, rest) for prefix in prefixes)
    for folder_name in (package, ""):  # a clone's folder need not have the package's name
        yield from (above / folder_name / rest for above in urdf.absolute().parents)
