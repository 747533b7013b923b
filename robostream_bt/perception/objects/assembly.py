"""Put together the pieces that belong to one object.

A segmenter cuts a tray at every inner corner, a mug at its rim, and anything at what stands in front of it.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from robostream_bt.geometry import Kind
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be_pairs
from robostream_bt.perception.fitting.guesses import is_flat
from robostream_bt.perception.objects.borders import Borders, linked_groups
from robostream_bt.perception.objects.heaps import whole_objects
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.joins import lit_alike, reunited
from robostream_bt.perception.objects.stacks import redrawn
from robostream_bt.perception.objects.vessels import as_vessel

_MOST_PIECES = 10  # of one colour that are sorted into objects by fitting shapes to them
_MOST_TRIALS = 10  # unions that are fitted in one search for pairs


def assemble(pieces: list[Item], known: list[Item]) -> list[Item]:
    """The objects that the pieces make up, beside and with those that are ``known`` to be objects."""
    if not pieces:
        return known
    sorted_out = (_sorted_out(group) for group in groups(_paired(pieces, as_vessel)))
    items = whole_objects([*known, *(item for group in sorted_out for item in group)], known)
    new = _with_deep_trays(_paired([item for item in items if item not in known], reunited))
    return [*(item for item in items if item in known), *new]


def groups(pieces: list[Item], gap: float = thresholds.BEHIND) -> list[list[Item]]:
    """Plain pieces of one colour that touch in the picture, within a gap in depth."""
    if len(pieces) < 2:
        return [pieces] * len(pieces)
    plain = np.array([piece.plain for piece in pieces])
    colors = np.array([piece.rgb for piece in pieces], np.float32).T
    alike = could_be_pairs(colors, thresholds.CHROMATICITY_ANGLE)
    linked = (Borders.of(pieces).length > 0) & alike & plain & plain[:, None]
    for first, second in np.argwhere(np.triu(linked, 1)):
        linked[first, second] = linked[second, first] = _distance(pieces[first], pieces[second]) < gap
    return [[pieces[index] for index in group] for group in linked_groups(linked)]


def _sorted_out(group: list[Item]) -> list[Item]:
    """The objects among pieces of one colour, unless they are too many or too large for primitives."""
    if len(group) < 2 or len(group) > _MOST_PIECES:
        return group
    extent = np.ptp(np.vstack([piece.patch.points[::10] for piece in group]), axis=0).max()
    return group if extent > thresholds.BODY_SIZE else redrawn(_resolve(group))


def _distance(first: Item, second: Item) -> float:
    return float(cdist(first.patch.points[::2], second.patch.points[::2]).min())


def _with_deep_trays(items: list[Item]) -> list[Item]:
    """Join the near and far parts of a basket, whose near wall hides more than ``BEHIND`` of its floor."""
    plain = [item for item in items if item.plain and item.extent < 1.5 * thresholds.BODY_SIZE]
    if len(plain) < 2 or all(item.is_speck or item.fit.explains for item in plain):
        return items
    for group in groups(plain, thresholds.HIDDEN_LENGTH):
        wide = sum(item.area for item in group) > thresholds.HIDDEN_LENGTH**2
        if wide and 1 < len(group) <= _MOST_PIECES and not all(item.fit.explains for item in group):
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
    """A marker and the one object of its colour that touches it in the picture, if that is what these are."""
    flat = min(group, key=lambda piece: piece.patch.top)
    first, *others = (piece for piece in group if piece is not flat)
    if not (is_flat(flat.patch, flat.view.table.height) and flat.fit.explains):
        return []
    rest = first.joined(others) if others else first
    return [flat, rest] if rest.fit.explains else []


def _paired(items: list[Item], join: Callable[[Item, Item], Item | None]) -> list[Item]:
    """Join pairs of one height that are near each other, the largest first, until no more will."""
    waiting, done, trials = sorted(items, key=lambda item: item.area), [], _MOST_TRIALS + len(items)
    while waiting:
        item = waiting.pop()
        for other in [other for other in reversed(waiting) if _are_level_neighbours(item, other)][:trials]:
            trials -= 1
            if union := join(item, other):
                waiting.remove(other)
                waiting.append(union)
                break
        else:
            done.append(item)
    return done


def _are_level_neighbours(first: Item, second: Item) -> bool:
    if abs(first.patch.top - second.patch.top) > thresholds.DEPTH_STEP or not (
        first.is_raised or second.plain
    ):
        return False
    longest = max(first.extent, second.extent)
    apart = math.dist(first.patch.points[0], second.patch.points[0]) - first.extent - second.extent
    return longest < 1.5 * thresholds.BODY_SIZE and apart < thresholds.HIDDEN_LENGTH
