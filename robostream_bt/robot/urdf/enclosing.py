"""Encloses points in a few boxes and cylinders."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.enclosing import tightest, volume

MOST_SOLIDS = 5  # each costs time in every frame and every collision check
_WORTHWHILE = 0.04  # share of the whole volume that one more cut must save
_CUTS = (0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85)  # shares of the extent at which a cut is tried
_SEAM = 0.001  # m by which two halves overlap
_WEIGHED = 1500  # points on which cuts are compared


def enclosing(points: Array) -> list[Solid]:
    """Cuts the points in two wherever that saves most volume, while it saves enough."""
    parts = [(points, _halves(points))]
    while len(parts) < MOST_SOLIDS:
        best = max(range(len(parts)), key=lambda index: parts[index][1][0])
        saving, halves = parts[best][1]
        if saving < _WORTHWHILE * sum(volume(tightest(_few(part))) for part, _ in parts):
            break
        parts[best : best + 1] = [(half, _halves(half)) for half in halves]
    return [tightest(part) for part, _ in parts]


def _halves(points: Array) -> tuple[float, tuple[Array, ...]]:
    """The volume that the best cut saves, and the points on each side of it."""
    few, best = _few(points), (0.0, np.zeros(3), 0.0)
    whole = tightest(few)
    for axis in whole.pose.rotation.T:
        along = few @ axis
        for cut in along.min() + np.ptp(along) * np.array(_CUTS):
            sides = few[along <= cut + _SEAM], few[along >= cut - _SEAM]
            saving = volume(whole) - sum(volume(tightest(side)) for side in sides)
            best = max(best, (saving, axis, cut), key=lambda option: option[0])
    saving, axis, cut = best
    return saving, (points[points @ axis <= cut + _SEAM], points[points @ axis >= cut - _SEAM])


def _few(points: Array) -> Array:
    return points[:: 1 + len(points) // _WEIGHED]
