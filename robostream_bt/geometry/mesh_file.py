"""Reads a triangle mesh."""

from __future__ import annotations

import io
from collections import UserDict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from robostream_bt.errors import InputError

if TYPE_CHECKING:
    from trimesh import Trimesh

MAX_BYTES = 50_000_000
FORMATS = ("stl", "obj", "ply", "dae", "glb")


class _Beside(UserDict[str, bytes]):
    """The files that a mesh names, read on demand. trimesh passes over a missing one, so it is noted."""

    def __init__(self, mesh: Path) -> None:
        super().__init__()
        self._folder, self.missing = mesh.parent.resolve(), list[str]()

    def __missing__(self, name: str) -> bytes:
        path = (self._folder / name.strip().replace("\\", "/")).resolve()
        if not (path.is_relative_to(self._folder) and path.is_file() and path.stat().st_size <= MAX_BYTES):
            self.missing.append(name)
            raise KeyError(name)
        data = path.read_bytes()
        return data.decode("utf-8-sig", "replace").encode() if path.suffix.lower() == ".mtl" else data

    def get(self, name: str) -> bytes:  # type: ignore[override]  # as trimesh calls it
        return self[name]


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
    beside = _Beside(path) if colors else None
    try:
        data = path.read_bytes()
        if kind == "obj":  # whose reader takes a byte-order mark for part of the first vertex
            data = data.decode("utf-8-sig", "replace").encode()
        scene = trimesh.load_scene(io.BytesIO(data), kind, beside, process=False, skip_materials=not colors)
        mesh = (scene.convert_units("meters") if kind == "dae" else scene).to_mesh()
        corners = mesh.triangles
    except Exception as error:  # each format's reader has errors of its own
        raise InputError(f"the mesh cannot be read ({error}); export it again", path) from error
    if beside is not None and beside.missing:
        raise InputError(
            f"the mesh needs the file {beside.missing[0]} in its folder; or give it a color", path
        )
    if not np.isfinite(corners).all():
        raise InputError("the mesh has coordinates that are no numbers; export it again", path)
    if not (len(corners) and mesh.area > 0):
        raise InputError("the mesh has no faces; a point cloud or a damaged file will not do", path)
    mesh.remove_unreferenced_vertices()
    return mesh
