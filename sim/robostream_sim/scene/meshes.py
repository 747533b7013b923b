"""A triangle mesh as an object of a scene: it is seen as it is, and felt as convex parts."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Kind, Piece, Shape
from robostream_bt.geometry.bounding_solid import tightest
from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_sim.finishes import Texture

if TYPE_CHECKING:
    from trimesh import Trimesh

MAX_FACES = 50_000
_SIZES = (0.005, 1.0)  # m, of its longest side
_SAMPLES, _TEXELS = 3000, 15_000  # points of its surface
_DENT = 0.002  # m that a mesh may fall short of its convex hull, and be felt as that
_PARTS = 30


@dataclass(frozen=True)
class Mesh:
    """About the middle of its box. If it is not ``convex``, it is felt as its object's pieces."""

    vertices: tuple[tuple[float, float, float], ...]
    faces: tuple[tuple[int, int, int], ...]
    convex: bool


def load_mesh(
    path: Path, size: tuple[float, float, float] | None, colors: bool
) -> tuple[Shape, Mesh, Texture | None]:
    """In metres, or stretched to ``size``. Raises InputError."""
    surface = read_mesh(path, colors)
    if len(surface.faces) > MAX_FACES:
        raise InputError(f"the mesh has more than the limit of {MAX_FACES:,} faces; simplify it", path)
    if surface.extents.min() < 1e-3 * surface.extents.max():
        raise InputError("the mesh is flat; give it a thickness", path)
    surface.vertices = (surface.vertices - surface.bounds.mean(axis=0)) * (
        size / surface.extents if size else 1
    )
    if not _SIZES[0] <= surface.extents.max() <= _SIZES[1]:
        raise InputError(
            f"the mesh is {surface.extents.max():g} long, which cannot be metres; give a size", path
        )
    try:
        return (*body_of(surface), _texture(surface) if colors else None)
    except QhullError:
        raise InputError("the mesh is flat; give it a thickness", path) from None


def body_of(surface: Trimesh) -> tuple[Shape, Mesh]:
    from trimesh.sample import sample_surface  # slow to import

    points, planes = sample_surface(surface, _SAMPLES, seed=0)[0], ConvexHull(surface.vertices).equations
    dent = max(float(-(planes[:, :3] @ point + planes[:, 3]).max()) for point in points[::10])
    parts = [tightest(surface.vertices)] if dent < _DENT else list(map(tightest, _patches(points)))
    shape = Shape(Kind.OTHER, tuple(surface.extents), pieces=tuple(map(Piece.of, parts)))
    return shape, Mesh(_rows(surface.vertices.round(5)), _rows(surface.faces), dent < _DENT)


def _patches(points: Array) -> list[Array]:
    """The bulkiest is halved, until there are enough."""
    patches = [(0.0, points)]
    while len(patches) < _PARTS:
        _, patch = patches.pop()
        along = patch[:, np.ptp(patch, axis=0).argmax()]
        halves = np.array_split(patch[along.argsort()], 2)
        patches += [(volume(tightest(half)) * (len(half) > 8), half) for half in halves]
        patches.sort(key=lambda pair: pair[0])
    return [patch for _, patch in patches]


def _texture(surface: Trimesh) -> Texture | None:
    from trimesh.sample import sample_surface

    visual = surface.visual
    if visual is None or not visual.defined:
        return None
    colors = None
    if visual.kind != "texture" or getattr(visual, "uv", None) is not None:
        points, _, colors = sample_surface(surface, _TEXELS, sample_color=True, seed=0)
    if colors is None:  # a material with no picture
        points, colors = np.zeros((1, 3)), np.array([surface.visual.material.main_color])  # type: ignore[union-attr]
    return Texture(_rows(points.round(4)), _rows(colors[:, :3]))


def _rows(array: Array) -> tuple:  # type: ignore[type-arg]
    return tuple(map(tuple, array.tolist()))
