"""Put together the pieces that belong to one object.

A segmenter cuts a tray at every inner corner, a mug at its rim, and anything at what stands in front of it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from robostream_bt.geometry import Array, Kind
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.joins import lit_alike, reunited
from robostream_bt.perception.objects.stacks import redrawn
from robostream_bt.perception.objects.vessels import as_vessel


def assemble(pieces: list[Item]) -> list[Item]:
    """The objects that the pieces make up."""
    if not pieces:
        return []
    items = [item for group in groups(_paired(pieces, as_vessel)) for item in redrawn(_resolve(group))]
    return _with_deep_trays(_paired(items, reunited))


def groups(pieces: list[Item], gap: float = thresholds.BEHIND) -> list[list[Item]]:
    """Plain pieces of one paint that touch, within a gap in depth. Fragments of print are left out."""
    touching, plain = _touching(pieces), np.array([piece.plain for piece in pieces])
    small = np.array([piece.area for piece in pieces]) < thresholds.FRAGMENT**2
    fragment = small & (touching & ~plain & ~small).any(axis=1)
    paints = np.array([piece.rgb for piece in pieces], np.float32).T
    alike = np.array([could_be(paints, piece.rgb, thresholds.PAINT_ANGLE) for piece in pieces])
    linked = touching & (alike | alike.T) & plain & plain[:, None]
    for first, second in np.argwhere(np.triu(linked, 1)):
        linked[first, second] = linked[second, first] = _distance(pieces[first], pieces[second]) < gap
    count, group = csgraph.connected_components(linked, directed=False)
    members = (np.flatnonzero((group == number) & ~fragment) for number in range(count))
    return [[pieces[index] for index in indices] for indices in members if len(indices)]


def _touching(pieces: list[Item]) -> Array:
    """A symmetric matrix of which pieces are neighbours."""
    index = np.full(pieces[0].occupied.shape, -1, np.int16)
    for number, piece in enumerate(pieces):
        index.put(piece.pixels, number)
    pixels = np.concatenate([piece.pixels for piece in pieces])
    touching = np.zeros((len(pieces) + 1,) * 2, bool)
    for step in (1, pieces[0].occupied.shape[1]):
        touching[index.take(pixels), index.take(pixels + step, mode="clip")] = True
    return (touching | touching.T)[:-1, :-1]


def _distance(first: Item, second: Item) -> float:
    return float(cdist(first.patch.points[::2], second.patch.points[::2]).min())


def _with_deep_trays(items: list[Item]) -> list[Item]:
    """Join the near and far parts of a basket, whose near wall hides more than ``BEHIND`` of its floor."""
    plain = [item for item in items if item.plain]
    if len(plain) < 2 or all(item.is_speck or item.fit.explains for item in plain):
        return items
    for group in groups(plain, thresholds.HIDDEN_LENGTH):
        wide = sum(item.area for item in group) > thresholds.HIDDEN_LENGTH**2
        if wide and len(group) > 1 and not all(item.fit.explains for item in group):
            joined = _resolve(group)
            if any(i not in group and i.fit.explains and i.fit.solid.shape.kind is Kind.TRAY for i in joined):
                items = [*(item for item in items if item not in group), *joined]
    return items


def _resolve(group: list[Item]) -> list[Item]:
    """One object if one shape explains the group. Otherwise part the pieces that it fits from the rest."""
    if len(group) < 2:
        return group
    union = group[0].joined(group[1:])
    if not union.fit.explains and (parted := _without_marker(group)):
        return parted
    solid = union.fit.solid
    fitting = sorted((piece for piece in group if piece.lies_on(solid)), key=lambda piece: -len(piece.pixels))
    fitting = [piece for piece in fitting if lit_alike(piece, fitting[0], solid)]
    if len(fitting) == len(group):
        return [union]
    if not fitting:
        fitting = [max(group, key=lambda piece: piece.patch.top)]
    return _resolve(fitting) + _resolve([piece for piece in group if piece not in fitting])


def _without_marker(group: list[Item]) -> list[Item]:
    """A marker and the one object of its paint that touches it in the picture, if that is what these are."""
    flat = min(group, key=lambda piece: piece.patch.top)
    first, *others = (piece for piece in group if piece is not flat)
    if not (flat.fit.explains and flat.fit.solid.shape.kind is Kind.MARKER):
        return []
    rest = first.joined(others) if others else first
    return [flat, rest] if rest.fit.explains else []


def _paired(items: list[Item], join: Callable[[Item, Item], Item | None]) -> list[Item]:
    """Join pairs until no more will."""
    tried: set[tuple[Item, Item]] = set()
    while pair := next((pair for pair in combinations(items, 2) if pair not in tried), None):
        tried.add(pair)
        if union := join(*pair):
            items = [union, *(item for item in items if item not in pair)]
    return items
