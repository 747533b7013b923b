"""Put together the pieces that belong to one object.

A segmenter cuts a tray at every inner corner, a mug at its rim, and anything at what stands in front of it.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np
from scipy.sparse import csgraph

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.perception import thresholds
from robostream_bt.perception.items import Item
from robostream_bt.perception.paint import brightness, could_be
from robostream_bt.perception.residuals import residuals
from robostream_bt.perception.stacks import redrawn, unstack
from robostream_bt.perception.vessels import share_a_rim, with_floor


def assemble(pieces: list[Item]) -> list[Item]:
    """The objects that the pieces make up."""
    items = [item for group in _groups(pieces) for item in _objects_in(group)]
    tried: set[tuple[Item, Item]] = set()
    while pair := next((pair for pair in combinations(items, 2) if pair not in tried), None):
        tried.add(pair)
        if union := _reunited(*pair):
            items = [union, *(item for item in items if item not in pair)]
    return items


def lies_on(item: Item, solid: Solid) -> bool:
    """Whether the solid accounts for the piece's depths. Its outline may be a cut, and says nothing."""
    found = residuals(solid, item.patch)
    return bool(found.wrong[: found.depth_count].mean() <= 2 * thresholds.MAX_MISFIT)


def _groups(pieces: list[Item]) -> list[list[Item]]:
    """Pieces of one paint that touch in the picture."""
    if not pieces:
        return []
    index = np.full(pieces[0].occupied.shape, -1, np.int16)
    for number, piece in enumerate(pieces):
        index.put(piece.pixels, number)
    pixels = np.concatenate([piece.pixels for piece in pieces])
    touching = np.zeros((len(pieces) + 1,) * 2, bool)
    for step in (1, index.shape[1]):
        touching[index.take(pixels), index.take(pixels + step, mode="clip")] = True
    paints = np.array([piece.rgb for piece in pieces], np.float32).T
    alike = np.array([could_be(paints, piece.rgb, thresholds.PAINT_ANGLE) for piece in pieces])
    count, group = csgraph.connected_components(touching[:-1, :-1] & alike, directed=False)
    return [[pieces[member] for member in np.flatnonzero(group == number)] for number in range(count)]


def _objects_in(group: list[Item]) -> list[Item]:
    objects = [part for item in _resolve(group) for part in unstack(item)]
    return (
        objects if all(item.fit.misfit < thresholds.MAX_MISFIT / 3 for item in objects) else redrawn(objects)
    )


def _resolve(group: list[Item]) -> list[Item]:
    """One object if one shape explains the group. Otherwise part those pieces that it fits from the rest."""
    if len(group) < 2:
        return group
    union = group[0].joined(group[1:])
    largest = max(group, key=lambda piece: len(piece.pixels))
    fitting = [piece for piece in group if lies_on(piece, union.fit.solid)]
    fitting = [piece for piece in fitting if _lit_alike(piece, largest, union.fit.solid)]
    if len(fitting) == len(group) and union.fit.explains:
        return [union]
    if len(fitting) in (0, len(group)):
        fitting = [max(group, key=lambda piece: piece.patch.top)]
    return _resolve(fitting) + _resolve([piece for piece in group if piece not in fitting])


def _lit_alike(first: Item, second: Item, solid: Solid) -> bool:
    """False if the same face of the solid is much brighter in one piece, as with white beside grey."""
    if first is second or solid.shape.kind is Kind.TRAY or not (first.plain and second.plain):
        return True
    normals = [residuals(solid, item.patch).normals[: len(item.patch.depths) : 4] for item in (first, second)]
    light = [brightness(item.view.colors(item.patch.readings[::4]).T) for item in (first, second)]
    ratios = np.log(light[0][:, None] / light[1])[normals[0] @ normals[1].T > 0.95]
    return len(ratios) < thresholds.MIN_PIXELS or abs(np.median(ratios)) < np.log(thresholds.SHEEN)


def _reunited(first: Item, second: Item) -> Item | None:
    """Both as one, if they are the ends of something that is hidden between them, or the sides of a vessel."""
    if abs(first.patch.top - second.patch.top) > thresholds.DEPTH_STEP:
        return None
    between = _between(first, second)
    view = first.view
    depth = view.frame.depth.take(between)
    if np.count_nonzero((first.occupied.take(between) == 0) & (depth > 0)) > 2:
        return None
    if share_a_rim(first.patch, second.patch):
        return with_floor(first.joined([second]))
    if first.fit.whole and second.fit.whole and first.fit.explains and second.fit.explains:
        return None
    union = first.joined([second])
    solid = union.fit.solid
    if not (union.fit.explains and lies_on(first, solid) and lies_on(second, solid)):
        return None
    if not _lit_alike(first, second, solid):
        return None
    surface = raycast(solid, first.patch.eye, view.rays(between))
    hidden = depth < surface - thresholds.CONTACT
    if len(between) > 4:
        return union if hidden.mean() > 0.5 and _may_match(first, second) else None
    return union if could_be(np.array(first.rgb, np.float32), second.rgb, thresholds.PAINT_ANGLE) else None


def _may_match(first: Item, second: Item) -> bool:
    """Whether they have a colour in common, as two parts of one object do even if it is printed."""
    return any(
        could_be(one.view.colors(one.pixels[::7]).T, other.rgb).mean() > 0.1
        for one, other in ((first, second), (second, first))
    )


def _between(first: Item, second: Item) -> Array:
    """The pixels on the shortest line from one mask to the other that belong to neither."""
    width = first.occupied.shape[1]
    start, end = (
        np.array(np.divmod(item.pixels[:: 1 + len(item.pixels) // 150], width)) for item in (first, second)
    )
    distances = ((start[:, :, None] - end[:, None, :]) ** 2).sum(axis=0)
    here, there = np.unravel_index(distances.argmin(), distances.shape)
    rows, columns = np.linspace(start[:, here], end[:, there], int(distances.min() ** 0.5) + 2).round().T
    line = (rows * width + columns).astype(int)
    for item in (first, second):
        line = line[item.pixels.take(np.searchsorted(item.pixels, line), mode="clip") != line]
    return line
