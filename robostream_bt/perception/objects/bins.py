"""A plain bin and the printed parts in it. Pieces that touch there are likelier many things than one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageDraw

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be
from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.borders import Borders, united
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, is_near

_CONVEX = 0.6  # share of a border that is smooth or a ridge, from which both sides are one part
_HEAPED = 0.08  # m above the rim at which the lowest point of a part may still be
_CROWDED, _SQUARE = 0.2, 0.01  # share of its floor that they cover, counted in squares with this side (m)


def unpacked(pieces: list[Item], expected: Expected) -> tuple[list[Item], list[Item]]:
    """One item for each such bin that is crowded or known, and for each part in it; and the other pieces."""
    found: list[Item] = []
    printed = [piece for piece in pieces if piece.is_raised and not piece.plain and not piece.is_speck]
    plain = [piece for piece in pieces if piece.plain] if printed else []
    for walls in groups(plain, thresholds.HIDDEN_LENGTH):
        if sum(wall.area for wall in walls) < thresholds.HIDDEN_LENGTH**2 or not set(walls) <= set(pieces):
            continue
        if (bin_ := _as_bin(walls, printed)) is None:
            continue
        contents = [it for it in pieces if it not in walls and _is_in(it, bin_.fit.solid)]
        # The hand may be over the bin.
        contents = [it for it in contents if it.patch.bottom < bin_.fit.solid.top + _HEAPED]
        parts = [own for it in contents if (own := _without_floor(it, bin_))]
        if not (_is_crowded(bin_.fit.solid, parts) or _is_known(bin_, expected)):
            continue
        found += [bin_, *_parts(parts)]
        pieces = [it for it in pieces if it not in walls and it not in contents]
    return found, pieces


def _as_bin(walls: list[Item], printed: list[Item]) -> Item | None:
    """Its depths are those of the walls and the floor, and its outline is the one around them all."""
    shape = walls[0].occupied.shape
    rows, columns = np.divmod(np.concatenate([wall.pixels for wall in walls]), shape[1])
    hull = shapely.linestrings(columns, rows).convex_hull
    middles = [np.divmod(it.pixels[len(it.pixels) // 2], shape[1])[::-1] for it in printed]
    if not isinstance(hull, shapely.Polygon) or not shapely.contains_xy(hull, middles).any():
        return None
    ImageDraw.Draw(mask := Image.new("1", shape[::-1])).polygon(list(hull.exterior.coords), 1)
    whole, filled = walls[0].joined(walls[1:]), walls[0].remasked(np.flatnonzero(np.asarray(mask)))
    if filled is None or whole.extent > 2 * thresholds.FURNITURE:
        return None
    bin_ = replace(whole, patch=replace(whole.patch, outline=filled.patch.outline, free=filled.patch.free))
    is_tray = bin_.fit.explains and bin_.fit.solid.shape.kind is Kind.TRAY
    return bin_ if is_tray and any(_is_in(piece, bin_.fit.solid) for piece in printed) else None


def _is_crowded(bin_: Solid, parts: list[Item]) -> bool:
    floor = bin_.footprint.buffer(-thresholds.WALL_WIDTH)
    points = np.vstack([np.empty((0, 3)), *(part.patch.points for part in parts)])
    high = points[points[:, 2] > bin_.bottom + WALL + thresholds.RAISED, :2]
    squares = np.unique(high[shapely.contains_xy(floor, high)] // _SQUARE, axis=0)
    return len(squares) * _SQUARE**2 > _CROWDED * floor.area


def _is_known(bin_: Item, expected: Expected) -> bool:
    return any(it.solid.shape.kind is Kind.TRAY and is_near(bin_, it) for it in expected.values())


def _is_in(piece: Item, bin_: Solid) -> bool:
    return bool(shapely.contains_xy(bin_.footprint, piece.patch.points[::4, :2]).mean() > 0.7)


def _without_floor(piece: Item, bin_: Item) -> Item | None:
    """A printed piece takes in some of the floor around it."""
    view, pixels = piece.view, piece.pixels
    low = ~(view.heights(pixels) > bin_.fit.solid.bottom + WALL + thresholds.RAISED)
    alike = could_be(view.colors(pixels).T, bin_.rgb)
    if 2 * np.count_nonzero(alike & ~low) < np.count_nonzero(~low):
        low[:] = True  # It is not of the bin's colour, so whatever has that is the bin.
    return piece.remasked(pixels[~(alike & low)])


def _parts(pieces: list[Item]) -> list[Item]:
    """Most parts are convex, so only a hollow or a step lies between two."""
    if len(pieces) < 2:
        return pieces
    borders = Borders.of(pieces)
    return united(pieces, borders.touching & (borders.smooth > _CONVEX * borders.length))
