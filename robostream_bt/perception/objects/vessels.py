"""Mugs, bowls and pots. Their inside and outside are separate surfaces, and only the rim joins them."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from robostream_bt.perception.chromaticity import could_be_one
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.images import dilate, erode
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.joins import SEAM, gap_between
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, RAISED

_GAP = 3  # pixels of missing depth over which a rim still counts as closed


def as_vessel(first: Item, second: Item) -> Item | None:
    """Both as one, if they are the inside and the outside of something round."""
    if first.plain and second.plain and not could_be_one(first.rgb, second.rgb):
        return None
    between = gap_between(first, second)
    if between is None or np.count_nonzero(first.occupied.take(between)) > SEAM:
        return None
    return _with_floor(first.joined([second])) if _share_a_rim(first.patch, second.patch) else None


def _share_a_rim(first: Patch, second: Patch) -> bool:
    """Whether the top edges of both lie on one circle, and the rest of them within it."""
    if min(patch.top - patch.bottom for patch in (first, second)) < DEPTH_STEP:
        return False
    rims = [patch.points[patch.points[:, 2] > patch.top - RAISED, :2] for patch in (first, second)]
    rim = np.concatenate(rims)
    if min(map(len, rims)) < 5:
        return False
    middle = rim.mean(axis=0)
    offsets = rim - middle
    center = middle + np.linalg.lstsq(2 * offsets, np.sum(offsets**2, axis=1), rcond=None)[0]
    radii = np.linalg.norm(rim - center, axis=1)
    radius = float(np.median(radii))
    on_circle = np.mean(np.abs(radii - radius) < CONTACT + 0.05 * radius) > 0.8
    everything = np.linalg.norm(np.concatenate([first.points, second.points])[:, :2] - center, axis=1)
    surrounded = np.linalg.norm(middle - center) < 0.7 * radius
    return bool(on_circle and surrounded and np.mean(everything < radius + DEPTH_STEP) > 0.85)


def _with_floor(item: Item) -> Item:
    """The vessel with what it encloses in the picture, where that is too low to have been seen as raised."""
    rows, columns = np.divmod(item.pixels, item.occupied.shape[1])
    window = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    mask = np.zeros(item.occupied.shape, bool)
    mask.put(item.pixels, True)
    enclosed = erode(ndimage.binary_fill_holes(dilate(np.pad(mask[window], _GAP + 1), _GAP)), _GAP + 2)
    enclosed = enclosed[_GAP + 1 : -_GAP - 1, _GAP + 1 : -_GAP - 1]
    mask[window] |= enclosed & (item.occupied[window] == 0) & (item.view.frame.depth[window] > 0)
    return item.remasked(np.flatnonzero(mask)) or item
