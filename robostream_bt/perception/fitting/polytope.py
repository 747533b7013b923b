"""Every primitive as a convex polytope, so that one fitting routine serves them all."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Solid

_FACETS = 32
_NEXT, _PREVIOUS, _ONES = np.array([1, 2, 0]), np.array([2, 0, 1]), np.ones(3)


@dataclass(frozen=True, eq=False)
class Hull:
    """A solid's convex hull and the camera, in the solid's frame. Rays start at ``eye``.

    Attributes:
        normals, offsets: the hull is where ``normals @ point <= offsets``. An upright top comes last.
        facing: which faces the camera is in front of.
        contour: (N, 2, 3), the ends of the edges that make the silhouette.
    """

    eye: Array
    normals: Array
    offsets: Array
    facing: Array
    contour: Array

    @classmethod
    def of(cls, solid: Solid, eye: Array) -> Hull:
        shape, size, eye = solid.shape, np.array(solid.shape.size), solid.pose.local(eye)
        unit = _polytope(
            Kind.CYLINDER if shape.round else Kind.PRISM if shape.kind is Kind.PRISM else Kind.BOX
        )
        normals = unit.normals / size
        lengths = np.sqrt(dots(normals, normals))
        beyond = normals @ eye - unit.offsets
        facing = beyond >= min(beyond.max(), 0)  # From inside, the nearest face stands in.
        first, second = facing[unit.edge_faces].T
        return cls(
            eye,
            normals / lengths[:, None],
            unit.offsets / lengths,
            facing,
            unit.edges[first != second] * size,
        )

    def contains(self, points: Array, margin: float) -> Array:
        return (self.normals @ points.T - self.offsets[:, None]).max(axis=0) <= margin

    def entries(self, rays: Array) -> tuple[Array, Array]:
        """The multiple of each ray at which it has passed all front faces, and the last one's normal."""
        front = self.normals[self.facing]
        crossings = (self.offsets[self.facing] - front @ self.eye)[:, None] / np.minimum(
            front @ rays.T, -1e-6
        )
        return crossings.max(axis=0), front.take(crossings.argmax(axis=0), axis=0)

    def through_opening(
        self, rays: Array, reach: Array, normals: Array, depths: Array
    ) -> tuple[Array, Array]:
        """The :meth:`entries` of a tray, whose open top lets rays on to the inside of a wall or the floor.

        The rim is too thin to tell by position which rays pass it. Near it, the reading decides.
        """
        walls, limits = self.normals[:-1], (self.offsets[:-1] - WALL - self.normals[:-1] @ self.eye)[:, None]
        rates = walls @ rays.T
        crossings = np.where(rates > 1e-6, limits / np.maximum(rates, 1e-6), np.inf)
        inner = crossings.min(axis=0)
        clear = (rates[:-1] * reach < limits[:-1] - WALL / 2).all(axis=0)
        through = (normals[:, 2] > 0.5) & (inner > reach) & (clear | (depths > (reach + inner) / 2))
        through &= np.isfinite(inner)
        inward = -walls.take(crossings.argmin(axis=0), axis=0)
        return np.where(through, inner, reach), np.where(through[:, None], inward, normals)

    def silhouette(self, rays: Array) -> tuple[Array, Array, Array]:
        """How far each ray passes outside the silhouette, the contour's point there, and the way out."""
        start, along = self.contour[:, 0] - self.eye, self.contour[:, 1] - self.contour[:, 0]
        sheets = _cross(start, along)  # the normals of the planes through the eye and each edge
        sheets *= (np.sign(sheets @ self.eye) / (np.sqrt(dots(sheets, sheets)) + 1e-15))[:, None]
        edge = (rays @ sheets.T).argmax(axis=1)
        sheets, start, along, across = np.array([sheets, start, along, _cross(sheets, along)]).take(
            edge, axis=1
        )
        depth = np.clip(dots(start, across) / (dots(rays, across) + 1e-15), 0, 2 * np.linalg.norm(self.eye))
        passing = rays * depth[:, None]
        share = np.clip(dots(passing - start, along) / dots(along, along), 0, 1)
        nearest = start + along * share[:, None]
        return (
            dots(rays, sheets) * np.sqrt(dots(nearest, nearest) / dots(rays, rays)),
            self.eye + nearest,
            sheets,
        )


def dots(first: Array, second: Array) -> Array:
    """The dot product of each pair of rows."""
    return (first * second) @ _ONES


def _cross(first: Array, second: Array) -> Array:
    """As ``np.cross``, whose overhead on small arrays is many times the work."""
    return first.take(_NEXT, 1) * second.take(_PREVIOUS, 1) - first.take(_PREVIOUS, 1) * second.take(_NEXT, 1)


@dataclass(frozen=True, eq=False)
class _Polytope:
    """A hull of unit size, with the two ends of each edge and the two faces that meet there."""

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
    return _Polytope(normals[:, axes], offsets, np.array(edges)[..., axes], np.array(faces))
