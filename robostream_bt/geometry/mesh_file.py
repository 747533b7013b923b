"""Reads a triangle mesh."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from robostream_bt.errors import InputError

if TYPE_CHECKING:
    from trimesh import Trimesh

MAX_BYTES = 50_000_000
FORMATS = ("stl", "obj", "ply", "dae", "glb")


def read_mesh(path: Path) -> Trimesh:
    """All the file's faces, in its own unit; or in metres, if it states one. Raises InputError."""
    import trimesh  # slow to import

    if (kind := path.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"the mesh {path} must be one of .{', .'.join(FORMATS)}; convert it")
    if not path.is_file():
        raise InputError(f"the mesh {path} was not found")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the mesh {path} is larger than the limit of {MAX_BYTES:,} bytes; simplify it")
    try:
        data = path.read_bytes()
        if kind == "obj":  # whose reader takes a byte-order mark for part of the first vertex
            data = data.decode("utf-8-sig", "replace").encode()
        scene = trimesh.load_scene(io.BytesIO(data), kind, process=False, skip_materials=True)
        mesh = (scene.convert_units("meters") if kind == "dae" else scene).to_mesh()
        corners = mesh.triangles
    except Exception as error:  # each format's reader has errors of its own
        raise InputError(f"the mesh {path} cannot be read: {error}") from error
    if not np.isfinite(corners).all():
        raise InputError(f"the mesh {path} cannot be read: it has coordinates that are no numbers")
    if not (len(corners) and mesh.area > 0):
        raise InputError(f"the mesh {path} cannot be read: it has no faces")
    mesh.remove_unreferenced_vertices()
    return mesh
