"""Every primitive as a convex polytope, so that one fitting routine serves them all."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Solid

_FACETS = 32
_ONES = np.ones(3)


@dataclass(frozen=True, eq=False)
class Hull:
    """A solid's convex hull and the camera, in the solid's frame. Rays start at ``eye``.

    Vectors are the columns of (3, N) arrays, on which NumPy is several times faster than on rows.

    Attributes:
        normals, offsets: the hull is where ``normals.T @ point <= offsets``. An upright top comes last.
        clearances: how far the camera is in front of each face.
        facing: which faces it sees.
    """

    unit: _Polytope
    size: Array
    eye: Array
    normals: Array
    offsets: Array
    clearances: Array
    facing: Array

    @classmethod
    def of(cls, solid: Solid, eye: Array) -> Hull:
        shape, size, eye = solid.shape, np.array(solid.shape.size)[:, None], solid.pose.local(eye)
        unit = _polytope(
            Kind.CYLINDER if shape.round else Kind.PRISM if shape.kind is Kind.PRISM else Kind.BOX
        )
        normals = unit.normals / size
        lengths = np.sqrt(dots(normals, normals))
        normals, offsets = normals / lengths, unit.offsets / lengths
        clearances = eye @ normals - offsets
        facing = clearances >= min(clearances.max(), 0)  # From inside, the nearest face stands in.
        return cls(unit, size, eye[:, None], normals, offsets, clearances, facing)

    def contains(self, points: Array, margin: float) -> Array:
        return np.logical_and.reduce(self.normals.T @ points <= (self.offsets + margin)[:, None])

    def entries(self, rays: Array) -> tuple[Array, Array]:
        """The multiple of each ray at which it has passed all front faces, and the last one's normal."""
        front = self.normals.compress(self.facing, axis=1)
        crossings = -self.clearances[self.facing, None] / np.minimum(front.T @ rays, -1e-6)
        return crossings.max(axis=0), front.take(crossings.argmax(axis=0), axis=1)

    def through_opening(
        self, rays: Array, reach: Array, normals: Array, depths: Array
    ) -> tuple[Array, Array]:
        """The :meth:`entries` of a tray, whose open top lets rays on to the inside of a wall or the floor.

        The rim is too thin to tell by position which rays pass it. Near it, the reading decides.
        """
        walls, limits = self.normals[:, :-1], -WALL - self.clearances[:-1, None]
        rates = walls.T @ rays
        crossings = np.where(rates > 1e-6, limits / np.maximum(rates, 1e-6), np.inf)
        inner = crossings.min(axis=0)
        clear = (rates[:-1] * reach < limits[:-1] - WALL / 2).all(axis=0)
        through = (normals[2] > 0.5) & (inner > reach) & (clear | (depths > (reach + inner) / 2))
        through &= np.isfinite(inner)
        inward = (-walls).take(crossings.argmin(axis=0), axis=1)
        return np.where(through, inner, reach), np.where(through, inward, normals)

    def silhouette(self, rays: Array) -> tuple[Array, Array, Array]:
        """How far each ray passes outside the silhouette, the contour's point there, and the way out."""
        seen = self.facing.take(self.unit.edge_faces)
        contour = seen[0] != seen[1]
        faces = self.unit.edge_faces.compress(contour, axis=1)
        start, along = self.unit.edges.compress(contour, axis=2) * self.size
        start -= self.eye
        # The plane through the eye and an edge lies between the two faces that meet in it.
        blend = self.normals.take(faces, axis=1) * np.abs(self.clearances.take(faces[::-1]))
        sheets = blend[:, 0] + blend[:, 1]
        sheets /= np.sqrt(dots(sheets, sheets)) + 1e-15
        dual = along / dots(along, along)
        before = dots(start, dual)  # how many lengths of the edge its start is from the eye's foot on it
        foot = start - along * before
        edges = np.concatenate([sheets, foot, along, dual, (dots(foot, foot), before)])
        edges = edges.take((rays.T @ sheets).argmax(axis=1), axis=1)
        (sheets, foot, along, dual), (square, before) = edges[:12].reshape(4, 3, -1), edges[12:]
        depth = np.maximum(square / (dots(rays, foot) + 1e-15), 0)
        nearest = foot + along * np.minimum(np.maximum(depth * dots(rays, dual), before), before + 1)
        gaps = dots(rays, sheets) * np.sqrt(dots(nearest, nearest) / dots(rays, rays))
        return gaps, self.eye + nearest, sheets


def dots(first: Array, second: Array) -> Array:
    """The dot product of each pair of columns."""
    return _ONES @ (first * second)


@dataclass(frozen=True, eq=False)
class _Polytope:
    """A hull of unit size. Each edge has a start and a vector to its end, and two faces that meet in it."""

    normals: Array
    offsets: Array
    edges: Array
    edge_faces: Array


@cache
def _polytope(kind: Kind) -> _Polytope:
    if kind is Kind.PRISM:
        return _extruded(np.array([(-0.5, -0.5), (0.5, -0.5), (0, 0.5)]), axes=(0, 2, 1))
    if kind is Kind.BOX:
        return _extruded(np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]), axes=(0, 1, 2))
    angles = np.arange(_FACETS) * math.tau / _FACETS
    radius = 0.5 / math.sqrt(math.sin(math.tau / _FACETS) * _FACETS / math.tau)  # for the circle's area
    return _extruded(radius * np.column_stack([np.cos(angles), np.sin(angles)]), axes=(0, 1, 2))


def _extruded(corners: Array, axes: tuple[int, int, int]) -> _Polytope:
    """A counter-clockwise polygon drawn out along the last of ``axes``."""
    count = len(corners)
    sides = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
    normals = np.vstack([np.column_stack([sides, np.zeros(count)]), [(0, 0, -1), (0, 0, 1)]])
    offsets = np.append(np.sum(sides * corners, axis=1), [0.5, 0.5])
    edges, faces = [], []
    for index, corner in enumerate(corners):
        following = corners[(index + 1) % count]
        edges += [[(*corner, z), (*following, z)] for z in (-0.5, 0.5)] + [[(*corner, -0.5), (*corner, 0.5)]]
        faces += [(index, count), (index, count + 1), (index, (index - 1) % count)]
    starts, ends = np.array(edges)[..., axes].transpose(1, 2, 0)
    return _Polytope(
        normals[:, axes].T.copy(), offsets, np.array([starts, ends - starts]), np.array(faces).T.copy()
    )
