"""A remembered scene as a coloured PLY mesh, written by Open3D."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from robostream_bt.cameras.libraries import open3d
from robostream_bt.errors import InputError
from robostream_bt.geometry import Solid

_PLACED = ("seen", "hidden")  # of a held or lost object, memory has only where it once was


def write_ply(things: Iterable[Mapping[str, Any]], path: Path) -> int:
    """Write the ``things`` of a journal's scene record, in metres in the base frame. Gives their number."""
    library = open3d("a PLY export")
    placed = [thing for thing in things if thing["presence"] in _PLACED]
    if not placed:
        raise InputError("the run remembers no object, so there is nothing to export")
    mesh = library.geometry.TriangleMesh()
    for thing in placed:
        mesh += mesh_of([Solid.from_json(dict(thing))]).paint_uniform_color(np.array(thing["rgb"]) / 255)
    try:
        # Open3D reports a failure on standard output, and without its cause.
        with TemporaryDirectory() as folder:
            draft = Path(folder, "scene.ply")
            library.io.write_triangle_mesh(str(draft), mesh)
            path.write_bytes(draft.read_bytes())
    except OSError as error:
        raise InputError(f"cannot write the scene here: {error.strerror}", path) from None
    return len(placed)


def mesh_of(solids: Iterable[Solid]) -> Any:
    """An Open3D triangle mesh of the solids, with every face wound outwards."""
    library = open3d("a mesh")
    mesh = library.geometry.TriangleMesh()
    for solid in solids:
        for part in solid.parts:
            corners = library.geometry.PointCloud(library.utility.Vector3dVector(part.vertices))
            mesh += corners.compute_convex_hull()[0]
    return mesh
