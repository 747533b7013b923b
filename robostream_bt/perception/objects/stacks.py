"""Take apart objects of one colour that no fold in depth separates, by fitting a shape to each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.surfaces import raycast, signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.fitting.alignment import Fit
from robostream_bt.perception.fitting.guesses import upright_guesses
from robostream_bt.perception.objects.items import Item

_CAP = 0.012  # m from the top down, which belong to the topmost object alone
_MAX_LAYERS = 4
_EXACT, _INEXACT = 1.7, 2.4  # costs of a fit


def unstack(item: Item, layers: int = _MAX_LAYERS) -> list[Item]:
    """The objects in a plain mask, if a shape explains each; otherwise the mask as it is."""
    if layers < 2 or not item.plain or item.is_speck or item.fit.misfit < thresholds.MAX_MISFIT / 3:
        return [item]
    best = [item]
    for upper, rest in _cuts(item):
        *first, last = _shared([upper, rest], [upper.fit.solid, rest.fit.solid])
        if not all(_is_layer(part, item) for part in first):
            continue
        parts = [*first, *unstack(last, layers - 1)]
        if len(parts) > 1 and is_one_piece(parts[0].fit, parts[1].fit):
            continue
        if all(_is_layer(part, item) for part in parts) and not interpenetrate([p.fit.solid for p in parts]):
            best = min(best, parts, key=_cost)
            if _cost(best) < thresholds.PLAINLY_BETTER:
                break
    return best


def interpenetrate(solids: list[Solid]) -> bool:
    """Whether one reaches well into another, as two places of the same object may."""
    return any(
        signed_distance(solid, (3 * other.vertices + other.center) / 4).min() < 0
        for solid in solids
        for other in solids
        if other is not solid
    )


def _is_layer(part: Item, whole: Item) -> bool:
    return part.plain and part.fit.explains and part.fit.cost < whole.fit.cost / thresholds.PLAINLY_BETTER


def is_exact(fit: Fit) -> bool:
    return fit.misfit < thresholds.MAX_MISFIT / 2 and fit.cost < _EXACT


def is_one_piece(first: Fit, second: Fit) -> bool:
    """Whether two fits of one colour are too poor to be two blocks, or have no ledge between them."""
    if Kind.TRAY in (first.solid.shape.kind, second.solid.shape.kind):
        return False
    ledge = first.solid.footprint.hausdorff_distance(second.solid.footprint)
    exact = is_exact(first) and is_exact(second)
    return (
        bool(ledge < (thresholds.CONTACT if exact else thresholds.TOUCH))
        or max(first.cost, second.cost) > _INEXACT
    )


def redrawn(items: list[Item]) -> list[Item]:
    """Touching objects of one colour, with the borders between them where their shapes put them.

    A scrap that is too thin to be an object goes to its neighbours.
    """
    if len(items) < 2:
        return items
    solids = []
    for core in (_core(item) for item in items if not _is_scrap(item)):
        if core.misfit >= 3 * thresholds.MAX_MISFIT:
            return items
        solids.append(core.solid)
    return _shared(items, solids) if solids else [items[0].joined(items[1:])]


def _is_scrap(item: Item) -> bool:
    """Whether it is no more than a strip of wall, or a speck."""
    if item.area < thresholds.FRAGMENT**2:
        return True
    solid = item.fit.solid
    return solid.shape.kind is not Kind.MARKER and min(solid.shape.size[:2]) < thresholds.RAISED


def _core(item: Item) -> Fit:
    """The shape of a mask that may have taken in some of its neighbours."""
    if item.fit.misfit < thresholds.MAX_MISFIT / 3 or item.fit.solid.shape.kind is Kind.TRAY:
        return item.fit
    uppers = [upper.fit for upper, rest in _cuts(item) if len(rest.pixels) < len(upper.pixels)]
    return min([item.fit, *uppers], key=lambda fit: fit.cost)


def _shared(items: list[Item], solids: list[Solid]) -> list[Item]:
    parts = [part for part in items[0].joined(items[1:]).shared_out(solids) if part is not None]
    parts = [_unchanged(part, items) for part in parts]
    return (
        parts
        if parts and (all(part.fit.explains for part in parts) or _cost(parts) < _cost(items))
        else items
    )


def _unchanged(part: Item, items: list[Item]) -> Item:
    """The item that has the part's very pixels, and so its fit already, or else the part."""
    return next((item for item in items if np.array_equal(item.pixels, part.pixels)), part)


def _cuts(item: Item) -> Iterator[tuple[Item, Item]]:
    """Ways to part a topmost block, which a shape explains, from the rest of the mask."""
    column = _top_column(item)
    if column is None or min(column.shape.size[:2]) > thresholds.BLOCK_SIZE:
        return
    points = item.patch.points
    beside = np.sort(points[np.abs(signed_distance(column, points)) > thresholds.CONTACT, 2])
    # The block stands on the rest, or else beside or in it. Where the rest barely shows, it may be a cube.
    levels = (
        [float(beside[-1 - len(beside) // 20])]
        if len(beside) >= thresholds.MAX_MISFIT / 3 * len(points)
        else []
    )
    as_cube = column.top - float(np.mean(column.shape.size[:2]))
    if not item.fit.solid.shape.round and as_cube > item.patch.bottom + thresholds.DEPTH_STEP:
        levels.append(as_cube)
    for level in (*levels, item.patch.bottom) if levels else ():
        upper, rest = _cut(item, column, level)
        if upper is None or rest is None or not (upper.plain and rest.plain):
            continue
        if upper.fit.misfit < 2 * thresholds.MAX_MISFIT:
            yield upper, rest


def _cost(items: list[Item]) -> float:
    return float(np.average([item.fit.cost for item in items], weights=[len(item.pixels) for item in items]))


def _top_column(item: Item) -> Solid | None:
    """The topmost object's outline from above, drawn down to the mask's bottom, if its top is flat."""
    cap = item.remasked(item.pixels[item.view.heights(item.pixels) > item.patch.top - _CAP])
    if cap is None or cap.patch.top - np.median(cap.patch.points[:, 2]) > thresholds.CONTACT:
        return None
    columns = upright_guesses(cap.patch, item.patch.bottom - thresholds.CONTACT)
    return min(columns, key=lambda column: np.abs(signed_distance(column, cap.patch.points)).mean())


def _cut(item: Item, column: Solid, level: float) -> tuple[Item | None, Item | None]:
    """The part of the mask that shows the column above this height, and the rest."""
    x, y, _ = column.shape.size
    height = column.top - level
    if height < thresholds.DEPTH_STEP:
        return None, None
    size = (x + 2 * item.patch.pixel_size, y + 2 * item.patch.pixel_size, height)
    upper = Solid(replace(column.shape, size=size), column.pose.shifted((0, 0, (level - column.bottom) / 2)))
    surface = raycast(upper, item.patch.eye, item.view.rays(item.pixels))
    reading = item.view.frame.depth.take(item.pixels)
    shows = np.isfinite(surface) & (
        (reading == 0) | (np.abs(reading - surface) < 1.5 * thresholds.DEPTH_STEP)
    )
    return item.remasked(item.pixels[shows]), item.remasked(item.pixels[~shows])
