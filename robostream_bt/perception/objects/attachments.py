"""What cannot stay where it is by itself is fixed to its neighbour, as a handle is, whatever its colour."""

from __future__ import annotations

import numpy as np
import shapely

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.images import ring
from robostream_bt.perception.objects.borders import Borders, linked_groups
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Match

_ALL_ROUND = 0.7  # share of an outline
_FILLED = 0.7  # share of its length times its width that a bar shows
_ACROSS = 3  # pixels from an outline at which the other side is looked at


def with_attachments(matches: list[Match]) -> list[Match]:
    """With one match for each new object and the parts that it holds."""
    items = [match.item for match in matches]
    afloat = [
        index
        for index, (match, item) in enumerate(zip(matches, items, strict=True))
        if match.key is None and item.patch.bottom > item.view.table.height + thresholds.AFLOAT
    ]
    if len(matches) < 2 or not afloat:
        return matches
    borders, links = Borders.of(items), np.zeros((len(items), len(items)), bool)
    for index in afloat:
        held, front = int(borders.close[index].argmax()), int(borders.length[index].argmax())
        if borders.close[index, held] and _juts_out(items[index], items):
            links[index, held] = matches[held].key is None
        elif borders.length[index, front] and _shows_through(items[index], items[front]):
            links[index, front] = matches[front].key is None
    return [_as_one([matches[index] for index in group]) for group in linked_groups(links)]


def _juts_out(item: Item, everything: list[Item]) -> bool:
    """Whether it is slender, the camera sees under it, and nothing is near enough to its middle to bear it.

    What is bulky may lean, or hide what it lies on.
    """
    if item.area > thresholds.BULKY_PIECE * item.extent * _FILLED:
        return False
    outline = _from_above(item.patch.points)
    lower = (
        other.patch.points[other.patch.points[:, 2] < item.patch.bottom + thresholds.CONTACT]
        for other in everything
        if other is not item
    )
    bearers = [points for points in lower if len(points) > 1]
    near = [points for points in bearers if _from_above(points).dwithin(outline, thresholds.HEAP_GAP)]
    # A support goes on under its load, where it is hidden.
    if near and _from_above(np.vstack(near)).dwithin(outline.centroid, thresholds.HEAP_GAP):
        return False
    return not item.touches_arm and item.view.is_open_below(item.pixels)


def _shows_through(item: Item, front: Item) -> bool:
    """Whether it is the far side of the other, seen through a hole in the near one."""
    if item.area > thresholds.LUMP**2 or not could_be_one(item.rgb, front.rgb):
        return False
    return bool(np.isin(ring(item.pixels, item.occupied.shape, _ACROSS), front.pixels).mean() > _ALL_ROUND)


def _from_above(points: Array) -> shapely.Geometry:
    return shapely.linestrings(points[:, :2]).convex_hull


def _as_one(parts: list[Match]) -> Match:
    if len(parts) == 1:
        return parts[0]
    whole = parts[0].item.joined(part.item for part in parts[1:])
    return Match(whole, whole.fit)
