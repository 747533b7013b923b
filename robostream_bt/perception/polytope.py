"""Every primitive as a convex polytope in the unit cube, so that one fitting routine serves them all."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape

_FACETS = 32


@dataclass(frozen=True, eq=False)
class Polytope:
    """The points with ``normals @ point <= offsets``. Scaled by a shape's size, it is the shape's hull.

    Attributes:
        edges: (E, 2, 3), the two ends of each edge.
        edge_faces: (E, 2), the two faces that meet there.
    """

    normals: Array
    offsets: Array
    edges: Array
    edge_faces: Array


def polytope(shape: Shape) -> Polytope:
    return _polytope(Kind.CYLINDER if shape.round else Kind.PRISM if shape.kind is Kind.PRISM else Kind.BOX)


@cache
def _polytope(kind: Kind) -> Polytope:
    if kind is Kind.PRISM:
        return _extruded(np.array([(-0.5, -0.5), (0.5, -0.5), (0, 0.5)]), axes=(0, 2, 1))
    if kind is Kind.BOX:
        return _extruded(np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]), axes=(0, 1, 2))
    angles = np.arange(_FACETS) * math.tau / _FACETS
    radius = 0.5 / math.sqrt(math.sin(math.tau / _FACETS) * _FACETS / math.tau)  # for the circle's area
    return _extruded(radius * np.column_stack([np.cos(angles), np.sin(angles)]), axes=(0, 1, 2))


def _extruded(corners: Array, axes: tuple[int, int, int]) -> Polytope:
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
    return Polytope(normals[:, axes], offsets, np.array(edges)[..., axes], np.array(faces))
