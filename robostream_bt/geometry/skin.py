"""Points all over a shape's surface, with their normals."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from robostream_bt.geometry.mass import own_center_of_mass
from robostream_bt.geometry.pose import Array
from robostream_bt.geometry.shapes import Kind, Shape, Solid
from robostream_bt.geometry.surfaces import signed_distance

_SPACING = 0.003  # m between points, on shapes small enough for that
_ACROSS = 50  # points along a larger shape
_BURIED = 0.0005  # m: a face this near to another part is no surface


@dataclass(frozen=True, eq=False)
class Skin:
    """In the shape's own frame."""

    points: Array
    normals: Array
    spacing: float
    center_of_mass: Array


@lru_cache(maxsize=64)
def skin_of(shape: Shape) -> Skin:
    spacing, parts = max(_SPACING, max(shape.size) / _ACROSS), shape.parts
    faces = [_surface(part, spacing) for part in parts]
    points, normals = (np.concatenate(column) for column in zip(*faces, strict=True))
    bare = np.min([signed_distance(part, points + _BURIED * normals) for part in parts], axis=0) > 0
    return Skin(points[bare], normals[bare], spacing, own_center_of_mass(shape))


def _surface(part: Solid, spacing: float) -> tuple[Array, Array]:
    """Of a convex part, which is a polygon or a circle drawn out along an axis."""
    x, y, z = part.shape.size
    axes, length = ([0, 2, 1], y) if part.shape.kind is Kind.PRISM else ([0, 1, 2], z)
    rim, outward = _rim(part.shape, spacing)
    levels = _steps(length, spacing)
    wall = np.column_stack([np.tile(rim, (len(levels), 1)), levels.repeat(len(rim))])
    wall_normals = np.tile(np.column_stack([outward, np.zeros(len(rim))]), (len(levels), 1))
    grid = np.array(np.meshgrid(_steps(x, spacing), _steps(y + z - length, spacing))).reshape(2, -1).T
    grid = grid[((grid[:, None] - rim) * outward).sum(axis=2).max(axis=1) < 0]
    ends = [np.column_stack([grid, np.full(len(grid), side * length / 2)]) for side in (-1, 1)]
    end_normals = np.array([(0, 0, -1), (0, 0, 1)]).repeat(len(grid), axis=0)
    points, normals = np.vstack([wall, *ends])[:, axes], np.vstack([wall_normals, end_normals])[:, axes]
    return part.pose.apply(points), normals @ part.pose.rotation.T


def _rim(shape: Shape, spacing: float) -> tuple[Array, Array]:
    """Points around a part's cross-section, and the way out at each."""
    x, y, z = np.array(shape.size) / 2
    if shape.round:
        angles = np.linspace(0, math.tau, 12 * math.ceil(math.tau * x / spacing / 12), endpoint=False)
        outward = np.column_stack([np.cos(angles), np.sin(angles)])
        return x * outward, outward
    corners = np.array(
        [(-x, -z), (x, -z), (0, z)] if shape.kind is Kind.PRISM else [(-x, -y), (x, -y), (x, y), (-x, y)]
    )
    points, normals = [], []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = math.dist(start, end)
        along = (end - start) / length
        points.append((start + end) / 2 + _steps(length, spacing)[:, None] * along)
        normals.append(np.tile((along[1], -along[0]), (len(points[-1]), 1)))
    return np.vstack(points), np.vstack(normals)


def _steps(length: float, spacing: float) -> Array:
    """The middles of equal cells along a length, measured from its own middle."""
    count = math.ceil(length / spacing)
    return (np.arange(count) + 0.5) * length / count - length / 2
