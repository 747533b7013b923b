"""Encloses points in a few boxes and cylinders."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.robot.links import volume

MOST_SOLIDS = 5  # each costs time in every frame and every collision check
_WORTHWHILE = 0.04  # share of the whole volume that one more cut must save
_OWN_AXES = 1.1  # times smaller that a slanted solid must be, as a finger's pad lies along the mesh's axes
_CUTS = (0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85)  # shares of the extent at which a cut is tried
_SEAM = 0.001  # m by which two halves overlap
_THINNEST = 0.001  # m
_WEIGHED = 1500  # points on which cuts are compared


def enclosing(points: Array) -> list[Solid]:
    """Cuts the points in two wherever that saves most volume, while it saves enough."""
    parts = [(points, _halves(points))]
    while len(parts) < MOST_SOLIDS:
        best = max(range(len(parts)), key=lambda index: parts[index][1][0])
        saving, halves = parts[best][1]
        if saving < _WORTHWHILE * sum(volume(_tightest(_few(part))) for part, _ in parts):
            break
        parts[best : best + 1] = [(half, _halves(half)) for half in halves]
    return [_tightest(part) for part, _ in parts]


def _halves(points: Array) -> tuple[float, tuple[Array, ...]]:
    """The volume that the best cut saves, and the points on each side of it."""
    few, best = _few(points), (0.0, np.zeros(3), 0.0)
    whole = _tightest(few)
    for axis in whole.pose.rotation.T:
        along = few @ axis
        for cut in along.min() + np.ptp(along) * np.array(_CUTS):
            sides = few[along <= cut + _SEAM], few[along >= cut - _SEAM]
            saving = volume(whole) - sum(volume(_tightest(side)) for side in sides)
            best = max(best, (saving, axis, cut), key=lambda option: option[0])
    saving, axis, cut = best
    return saving, (points[points @ axis <= cut + _SEAM], points[points @ axis >= cut - _SEAM])


def _few(points: Array) -> Array:
    return points[:: 1 + len(points) // _WEIGHED]


def _tightest(points: Array) -> Solid:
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
