"""A user's mesh, prepared for being looked for."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Kind, Pose, Shape
from robostream_bt.perception.meshes.pieces import pieces_of

if TYPE_CHECKING:
    from trimesh import Trimesh

_CELLS = 56  # of the grid, along the mesh's longest side
_MARGIN = 8  # cells around it
_SAMPLES = 6000  # points on its faces
_RESTS = 24  # sides on which it is tried
_SAME_SIDE = math.cos(math.radians(14))
_SPOKES = np.random.default_rng(0).normal(size=(400, 3))
_DOWN = np.array([0.0, 0.0, -1.0])


@dataclass(frozen=True, eq=False)
class Model:
    """All in the mesh's own frame, centred on its bounding box.

    Attributes:
        library: Open3D.
        color: the colour word that the object must have, if any.
        scene: casts rays at the faces.
        nearest: for each cell of a grid of this ``pitch``, the nearest point of the surface.
        corners: its outermost points in many directions.
        rests: rotations that put it on each side that it can lie on.
    """

    library: Any
    shape: Shape
    color: str | None
    scene: Any
    nearest: Array
    pitch: float
    corners: Array
    rests: Array

    @classmethod
    def of(cls, library: Any, mesh: Trimesh, name: str, color: str | None = None) -> Model:
        """From a mesh in metres."""
        from trimesh.sample import sample_surface

        scene = library.t.geometry.RaycastingScene(nthreads=1)
        scene.add_triangles(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32))
        pitch = float(mesh.extents.max()) / _CELLS
        counts = np.ceil(mesh.extents / pitch).astype(int) + 2 * _MARGIN
        cells = (np.moveaxis(np.indices(counts), 0, -1) - (counts - 1) / 2) * pitch
        nearest = scene.compute_closest_points(cells.astype(np.float32), nthreads=1)["points"].numpy()
        # A filled shell stands for the inside, so that the mesh need not be watertight.
        distances = np.linalg.norm(nearest - cells, axis=-1)
        shell = distances < 0.6 * pitch
        filled = ndimage.binary_fill_holes(shell)
        surface, inside = sample_surface(mesh, _SAMPLES, seed=0)[0], cells[filled & ~shell]
        clearance = np.where(filled, 0.0, distances)

        def outside(points: Array) -> Array:
            return clearance[_cells_of(points, pitch, clearance.shape)]

        pieces = pieces_of(np.asarray(surface), inside, outside)
        hull = ConvexHull(mesh.vertices, qhull_options="QJ")
        outermost = hull.points[hull.vertices]
        corners = outermost[np.unique((_SPOKES @ outermost.T).argmax(axis=1))]
        shape = Shape(Kind.OTHER, tuple(mesh.extents.round(5)), False, pieces, name, framed=True)
        return cls(
            library, shape, color, scene, nearest, pitch, corners, _rests(hull, cells[filled].mean(axis=0))
        )

    def towards(self, points: Array) -> Array:
        """From each of the (..., 3) points to the surface, to within a cell."""
        return self.nearest[_cells_of(points, self.pitch, self.nearest.shape[:3])] - points

    def cast(self, pose: Pose, eye: Array, rays: Array) -> tuple[Array, Array]:
        """The multiple of each ray at which it meets the posed mesh, or inf; and the normal there."""
        along = rays @ pose.rotation
        hits = self.scene.cast_rays(
            np.hstack([np.broadcast_to(pose.local(eye), along.shape), along]).astype(np.float32), nthreads=1
        )
        return hits["t_hit"].numpy(), hits["primitive_normals"].numpy() @ pose.rotation.T


def _cells_of(points: Array, pitch: float, counts: tuple[int, ...]) -> tuple[Array, ...]:
    last = np.array(counts) - 1
    return tuple(np.moveaxis(np.clip(points / pitch + last / 2 + 0.5, 0, last).astype(np.intp), -1, 0))


def _rests(hull: ConvexHull, middle: Array) -> Array:
    """It settles where its middle is lower than on any side close by. The widest such sides come first."""
    normals, heights = hull.equations[:, :3], -hull.equations[:, 3] - hull.equations[:, :3] @ middle
    corners = hull.points[hull.simplices]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    sides: list[Array] = []
    for face in np.argsort(-areas, kind="stable")[:500]:
        lowest = heights[face] <= heights[normals @ normals[face] > _SAME_SIDE].min() + 1e-4
        if lowest and all(normals[face] @ side < _SAME_SIDE for side in sides):
            sides.append(normals[face])
    turns = [Rotation.align_vectors(_DOWN, side)[0].as_matrix() for side in sides[:_RESTS] or [_DOWN]]
    return np.array(turns)
