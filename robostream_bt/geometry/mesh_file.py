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


def read_mesh(path: Path, colors: bool = False) -> Trimesh:
    """All the file's faces, in its own unit; or in metres, if it states one. Raises InputError.

    With ``colors``, the material and texture files in its folder are read too.
    """
    import trimesh  # slow to import

    if (kind := path.suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"a mesh must be one of .{', .'.join(FORMATS)}; convert it", path)
    if not path.is_file():
        raise InputError("there is no such file", path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the mesh is larger than the limit of {MAX_BYTES:,} bytes; simplify it", path)
    try:
        data = path.read_bytes()
        if kind == "obj":  # whose reader takes a byte-order mark for part of the first vertex
            data = data.decode("utf-8-sig", "replace").encode()
        beside = trimesh.resolvers.FilePathResolver(str(path)) if colors else None
        scene = trimesh.load_scene(io.BytesIO(data), kind, beside, process=False, skip_materials=not colors)
        mesh = (scene.convert_units("meters") if kind == "dae" else scene).to_mesh()
        corners = mesh.triangles
    except Exception as error:  # each format's reader has errors of its own
        raise InputError(f"the mesh cannot be read ({error}); export it again", path) from error
    if not np.isfinite(corners).all():
        raise InputError("the mesh has coordinates that are no numbers; export it again", path)
    if not (len(corners) and mesh.area > 0):
        raise InputError("the mesh has no faces; a point cloud or a damaged file will not do", path)
    mesh.remove_unreferenced_vertices()
    return mesh
