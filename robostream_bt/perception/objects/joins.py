"""Whether two pieces that need not touch are parts of one object."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import brightness, could_be, could_be_one
from robostream_bt.perception.fitting.residuals import placed
from robostream_bt.perception.images import thinned
from robostream_bt.perception.objects.items import Item

SEAM = 4  # Pieces this many pixels apart still touch.


def reunited(first: Item, second: Item) -> Item | None:
    """Both as one, if one shape explains them and whatever lies between them is in front of it."""
    between = gap_between(first, second)
    if between is None or not _share_a_color(first, second, touching=len(between) <= SEAM):
        return None
    if first.is_speck and second.is_speck:
        return None
    if all(item.fit.whole and item.fit.explains for item in (first, second)):
        return None
    union = first.joined([second])
    solid = union.fit.solid
    if not (union.fit.explains and first.lies_on(solid) and second.lies_on(solid)):
        return None
    surface = raycast(solid, first.patch.eye, first.view.rays(between))
    hidden = first.view.frame.depth.take(between) < surface - thresholds.CONTACT
    return (
        union if (len(between) <= SEAM or hidden.mean() > 0.5) and lit_alike(first, second, solid) else None
    )


def gap_between(first: Item, second: Item) -> Array | None:
    """The pixels on the shortest line between two pieces of equal height; None if the table shows there."""
    if abs(first.patch.top - second.patch.top) > thresholds.DEPTH_STEP:
        return None
    width = first.occupied.shape[1]
    start, end = (np.array(np.divmod(thinned(item.pixels, 80), width)) for item in (first, second))
    distances = (start[0, :, None] - end[0]) ** 2 + (start[1, :, None] - end[1]) ** 2
    here, there = np.unravel_index(distances.argmin(), distances.shape)
    rows, columns = np.linspace(start[:, here], end[:, there], int(distances.min() ** 0.5) + 2).round().T
    line = (rows * width + columns).astype(int)
    for item in (first, second):
        line = line[item.pixels.take(np.searchsorted(item.pixels, line), mode="clip") != line]
    bare = (first.occupied.take(line) == 0) & (first.view.frame.depth.take(line) > 0)
    return line if np.count_nonzero(bare) <= SEAM else None


def lit_alike(first: Item, second: Item, solid: Solid, other: Solid | None = None) -> bool:
    """False if parallel faces are much brighter in one piece, as with white beside grey.

    Both lie on the solid, unless the second is given its own.
    """
    if first is second or solid.shape.kind in (Kind.TRAY, Kind.CUP) or not (first.plain and second.plain):
        return True
    pairs = (first, solid), (second, other or solid)
    normals = [placed(shape, item.patch.interior(4)).normals for item, shape in pairs]
    light = [brightness(item.view.colors(item.patch.readings[::4]).T) for item in (first, second)]
    ratios = np.log(light[0][:, None] / light[1])[normals[0] @ normals[1].T > 0.95]
    smaller = min(map(len, light))
    return len(ratios) < smaller**2 / 10 or abs(np.median(ratios)) < np.log(thresholds.SHEEN)


def _share_a_color(first: Item, second: Item, touching: bool) -> bool:
    """Parts of a printed object need only have some colour in common, unless a fold between them is seen."""
    if touching or (first.plain and second.plain):
        return could_be_one(first.rgb, second.rgb, thresholds.CHROMATICITY_ANGLE)
    return any(
        could_be(one.view.colors(one.patch.readings).T, other.rgb).mean() > 0.1
        for one, other in ((first, second), (second, first))
    )
