"""From a segmenter's labels to the pieces that may show objects, without stains, shadows and patterns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast, could_be
from robostream_bt.perception.images import pixels_by_label, thinned
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected
from robostream_bt.perception.view import View

_SAMPLES = 120
_ACROSS = 3  # pixels beyond an outline at which the other side is looked at
_BARE, _CRISP = 0.2, 0.7  # shares of an outline: against the bare table, and of that, a step in colour
_FAINTEST = 1.07  # the least step in brightness
_SPILT = 0.2  # share of a raised mask on the bare table, from which it has taken in a shadow
_FLOOR = 0.3  # share of a floor's outline that lies against walls of its colour


def pieces_of(view: View, labels: Array, expected: Expected, vouched: Array) -> list[Item]:
    """``vouched`` is true where a model has seen an object."""
    labels = labels * ~view.arm
    masks = [_Mask.of(view, pixels) for pixels in pixels_by_label(labels)]
    raised = np.zeros(labels.shape, bool)
    for mask in masks:
        raised.put(mask.pixels, mask.is_raised)
    kept = []
    for mask in masks:
        if (
            mask.is_raised
            or vouched.take(mask.pixels).mean() > 0.5
            or _may_be_flat(mask, labels, raised, expected)
        ):
            kept.append(mask.pixels)
    if len(kept) > thresholds.MOST_PIECES:
        kept = sorted(kept, key=len, reverse=True)[: thresholds.MOST_PIECES]
    occupied = np.zeros_like(labels)
    for pixels in kept:
        occupied.put(pixels, labels.take(pixels))
    return [item for pixels in kept if (item := Item.of(view, occupied, pixels))]


@dataclass(frozen=True, eq=False)
class _Mask:
    view: View
    pixels: Array
    points: Array
    is_raised: bool

    @classmethod
    def of(cls, view: View, pixels: Array) -> _Mask:
        points = view.points(thinned(pixels, _SAMPLES))
        heights = np.sort(points[:, 2]) - view.table.height if len(points) else np.zeros(1)
        middle, top = heights[len(heights) // 2], heights[len(heights) * 9 // 10]
        if top > thresholds.RAISED and view.is_bare(thinned(pixels, _SAMPLES)).mean() > _SPILT:
            pixels = pixels[~view.is_bare(pixels)]
        return cls(view, pixels, points, bool(middle > thresholds.LIFTED or top > thresholds.RAISED))


def _may_be_flat(mask: _Mask, labels: Array, raised: Array, expected: Expected) -> bool:
    """Whether it may be a marker, which ends crisply on the bare table, or the floor or foot of something."""
    view, pixels = mask.view, mask.pixels
    if not len(mask.points) or np.median(mask.points[:, 2]) < view.table.height - thresholds.CONTACT:
        return False
    color, middle = np.median(view.colors(thinned(pixels, _SAMPLES)), axis=0), np.median(mask.points, axis=0)
    for known in expected.values():
        if could_be(color, known.rgb) and signed_distance(known.solid, middle[None])[0] < thresholds.NEAR:
            return True
    width, own = labels.shape[1], labels.flat[pixels[0]]
    steps = np.repeat([1, -1, width, -width], len(pixels))
    inside = np.tile(pixels, 4)
    rim = thinned(np.flatnonzero(labels.take(inside + steps, mode="clip") != own), _SAMPLES)
    inside, steps = inside[rim], steps[rim]
    within, beyond = (np.clip(inside + offset * steps, 0, labels.size - 1) for offset in (-1, _ACROSS))
    here, there = view.colors(within).T, view.colors(beyond).T
    if np.mean(raised.take(beyond) & could_be(there, color, thresholds.CHROMATICITY_ANGLE)) > _FLOOR:
        return bool(np.ptp(mask.points, axis=0).max() < thresholds.MARKER_SIZE)
    bare = (labels.take(beyond) == 0) & ~view.arm.take(beyond)
    step = np.abs(np.log(brightness(here) / brightness(there))) > np.log(_FAINTEST)
    crisp = step | (chromatic_contrast(here, there) > 1)
    return bool(bare.mean() > _BARE and crisp[bare].mean() > _CRISP)
