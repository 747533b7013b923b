"""Encloses points in a few boxes and cylinders."""

from __future__ import annotations

from itertools import pairwise, product

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.bounding_solid import tightest
from robostream_bt.geometry.mass import volume

_ENOUGH = 5  # solids, as each costs time in every frame and every collision check
_WORTHWHILE = 0.04  # share of the whole volume that one more cut must save
_CUTS = (0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85)  # shares of the extent at which a cut is tried
_ENDS = (0.18, 0.25, 0.33)  # shares of the length that are tried as each end of a dumbbell
_SEAM = 0.001  # m by which two slices overlap
_WEIGHED = 1500  # points on which cuts are compared


def enclosing(points: Array) -> list[Solid]:
    """Cuts the points apart wherever that saves most volume, while it saves enough."""
    parts = [(points, _best_cut(points))]
    while len(parts) < _ENOUGH:
        best = max(range(len(parts)), key=lambda index: parts[index][1][0])
        saving, slices = parts[best][1]
        if saving < _WORTHWHILE * sum(_volume(_few(part)) for part, _ in parts):
            break
        parts[best : best + 1] = [(piece, _best_cut(piece)) for piece in slices]
    return [tightest(part) for part, _ in parts]


def _best_cut(points: Array) -> tuple[float, list[Array]]:
    """The volume that it saves for each new solid, and the points of each."""
    few = _few(points)
    whole = tightest(few)
    axes, longest = whole.pose.rotation.T, int(np.argmax(whole.shape.size))
    cuts: list[tuple[Array, tuple[float, ...]]] = [(axis, (share,)) for axis in axes for share in _CUTS]
    # No one cut makes a dumbbell smaller, and most links are a tube between two motors.
    cuts += [(axes[longest], (near, 1 - far)) for near, far in product(_ENDS, repeat=2)]
    savings = [
        (volume(whole) - sum(map(_volume, _slices(few, axis, shares)))) / len(shares) for axis, shares in cuts
    ]
    return max(savings), _slices(points, *cuts[int(np.argmax(savings))])


def _slices(points: Array, axis: Array, shares: tuple[float, ...]) -> list[Array]:
    along = points @ axis
    planes = along.min() + np.ptp(along) * np.array([0, *shares, 1])
    slices = [points[(along >= low - _SEAM) & (along <= high + _SEAM)] for low, high in pairwise(planes)]
    return [piece for piece in slices if len(piece)]


def _volume(points: Array) -> float:
    return volume(tightest(points))


def _few(points: Array) -> Array:
    return points[:: 1 + len(points) // _WEIGHED]
