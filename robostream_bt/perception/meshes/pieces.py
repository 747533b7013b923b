"""Stands a few boxes, cylinders and open vessels in for a mesh, for grasps and collision checks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Piece, Solid
from robostream_bt.geometry.bounding_solid import tightest
from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.surfaces import OVER, signed_distance

MOST_PIECES = 16  # each costs time in every frame and every collision check
_SLACK = 0.0015  # m by which a piece may stand off the mesh without being wasteful
_NEGLIGIBLE = 0.003  # share of the mesh's bounding box that a piece may waste
_WORTHWHILE = 0.3  # share of a piece's waste that a cut must save, or else the piece is simply halved
_THICKEST_WALL = 0.007  # m: a vessel with thicker walls is made of several pieces
_WEIGHED = 800  # points on which cuts are compared
_FEWEST = 4  # points of a piece
_PROBES = np.random.default_rng(0).uniform(-0.5, 0.5, (1500, 3))

#: How far each point is outside the mesh; 0 within it.
Outside = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class _Part:
    """Points of the mesh, the piece around them, and the volume (m³) of it that is not the mesh's."""

    points: Array
    solid: Solid
    waste: float


def pieces_of(surface: Array, inside: Array, outside: Outside) -> tuple[Piece, ...]:
    """Cuts the most wasteful piece in two until little is wasted, then mends the cuts that saved nothing."""
    points = np.vstack([surface, inside[:: 1 + 2 * len(inside) // len(surface)]])
    points = np.random.default_rng(0).permutation(points)
    parts, little = [_part(points, outside)], _NEGLIGIBLE * math.prod(np.ptp(points, axis=0))
    while (
        len(parts) < 1.5 * MOST_PIECES and (worst := max(parts, key=lambda part: part.waste)).waste > little
    ):
        parts = [part for part in parts if part is not worst] + _halves(worst, outside)
    unions: dict[tuple[_Part, _Part], _Part] = {}
    while len(parts) > 1:
        pairs = [pair for pair in combinations(parts, 2) if _touch(*pair)] or [(parts[0], parts[1])]
        for pair in (pair for pair in pairs if pair not in unions):
            unions[pair] = _part(np.vstack([part.points for part in pair]), outside)
        costs = {pair: unions[pair].waste - sum(part.waste for part in pair) for pair in pairs}
        cheapest = min(costs, key=costs.__getitem__)
        if costs[cheapest] > little and len(parts) <= MOST_PIECES:
            break
        parts = [part for part in parts if part not in cheapest] + [unions[cheapest]]
    return tuple(Piece.of(part.solid) for part in parts)


def _part(points: Array, outside: Outside) -> _Part:
    options = ((solid, _waste(solid, outside)) for solid in _around(points))
    return _Part(points, *min(options, key=lambda option: option[1]))


def _around(points: Array) -> Iterator[Solid]:
    """The tightest solid, and a vessel of its size if the points all lie in that one's walls and floor."""
    yield (solid := tightest(points))
    if min(solid.shape.size) > 3 * _THICKEST_WALL:
        for pose in (solid.pose, solid.pose @ OVER):
            vessel = Solid(replace(solid.shape, kind=Kind.TRAY), pose)
            if signed_distance(vessel, points).max() < _THICKEST_WALL - WALL:
                yield vessel


def _waste(solid: Solid, outside: Outside) -> float:
    probes = solid.pose.apply(_PROBES * solid.shape.size)
    wasted = (signed_distance(solid, probes) < 0) & (outside(probes) > _SLACK)
    return float(wasted.mean()) * math.prod(solid.shape.size)


def _halves(part: _Part, outside: Outside) -> list[_Part]:
    """By the cut that leaves the least volume. No one cut opens a ring, so that is halved."""
    few, axes = part.points[:: 1 + len(part.points) // _WEIGHED], part.solid.pose.rotation.T
    left, axis, cut = min((_best_cut(few, axis) for axis in axes), key=lambda option: option[0])
    if _filled(few) - left < _WORTHWHILE * part.waste:
        axis = axes[np.argmax(part.solid.shape.size)]
        cut = float(part.solid.center @ axis)
    below = part.points @ axis <= cut
    if min(np.count_nonzero(below), np.count_nonzero(~below)) < _FEWEST:
        return [replace(part, waste=0.0)]
    return [_part(part.points[side], outside) for side in (below, ~below)]


def _best_cut(points: Array, axis: Array) -> tuple[float, Array, float]:
    """The volume that it leaves, the axis, and where along that it is."""
    along = points @ axis

    def left_by(cut: float) -> tuple[float, float]:
        sides = points[along <= cut], points[along > cut]
        return math.inf if min(map(len, sides)) < _FEWEST else sum(map(_filled, sides)), cut

    step = np.ptp(along) / 8
    left, cut = min(map(left_by, along.min() + step * np.arange(1, 8)))
    for finer in step / 2 ** np.arange(1, 5):
        left, cut = min((left, cut), left_by(cut - finer), left_by(cut + finer))
    return left, axis, cut


def _filled(points: Array) -> float:
    """The volume of the piece around them. A vessel's walls take up about a third of it."""
    return min(volume(solid) / (3 if solid.shape.kind is Kind.TRAY else 1) for solid in _around(points))


def _touch(first: _Part, second: _Part) -> bool:
    return bool(signed_distance(first.solid, second.points).min() < 2 * _SLACK)
