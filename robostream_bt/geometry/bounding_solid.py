"""The smallest box or cylinder around points."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import Kind, Shape, Solid

_OWN_AXES = 1.1  # times smaller that a slanted solid must be, as a finger's pad lies along the mesh's axes
_THINNEST = 0.001  # m


def tightest(points: Array) -> Solid:
    """Along the points' own axes, unless a slanted one is plainly smaller."""
    spread = points - points.mean(axis=0)
    principal = np.linalg.eigh(spread.T @ spread)[1]
    principal[:, 2] *= np.linalg.det(principal)
    own, slanted = (min(_around(points, axes), key=volume) for axes in (np.eye(3), principal))
    return slanted if _OWN_AXES * volume(slanted) < volume(own) else own


def _around(points: Array, axes: Array) -> Iterator[Solid]:
    """The box along these axes, and a cylinder along each."""
    local = axes.T @ points.T
    low, high = local.min(axis=1), local.max(axis=1)
    size, middle = np.maximum(high - low, _THINNEST), (low + high) / 2
    yield Solid(Shape(Kind.BOX, tuple(size)), Pose(axes @ middle, axes))
    squares = np.square(local - middle[:, None])
    for order in ([1, 2, 0], [2, 0, 1], [0, 1, 2]):
        diameter = max(2 * float(np.sqrt((squares[order[0]] + squares[order[1]]).max())), _THINNEST)
        yield Solid(
            Shape(Kind.CYLINDER, (diameter, diameter, size[order[2]])), Pose(axes @ middle, axes[:, order])
        )
