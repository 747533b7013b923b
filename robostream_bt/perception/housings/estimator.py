"""The shape estimator for a tray in a housing: which pixels to measure, and what expectations they answer."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.forms import BodyForm, form_of, houses
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.chromaticity import color_of, could_be, could_be_one
from robostream_bt.perception.housings.cloud import ON_FACE, Cloud
from robostream_bt.perception.housings.housed_tray import HousedTray
from robostream_bt.perception.housings.housing_fit import measure
from robostream_bt.perception.housings.top import LOWEST, NARROWEST, Top, find_top
from robostream_bt.perception.images import pixels_by_label, thinned
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected
from robostream_bt.perception.shape_estimator import Cluster, Estimate
from robostream_bt.perception.thresholds import NEAR

_OWN = 0.6  # share of a mask's points that lie on the cabinet if the mask is a part of it
_SAMPLES = 150


class HousedTrays:
    """Finds a housing by its level top and by the handle on a face below it, and gives two objects."""

    def estimate(self, cluster: Cluster, expected: Expected) -> list[Estimate]:
        group = cluster.items
        view, occupied = group[0].view, group[0].occupied
        tall = [item for item in group if item.plain and item.patch.top > view.table.height + LOWEST]
        if sum(item.area for item in tall) < NARROWEST**2:
            return []
        own = Cloud.of(view, np.concatenate([item.pixels for item in tall]))
        if (top := find_top(view, own)) is None:
            return []
        level = own.pixels[np.abs(own.z - view.table.height - top.height) < ON_FACE]
        rgb = color_of(view.colors(thinned(level, _SAMPLES)))
        # An open drawer's front may be in another group or, where it is seen edge on, in no mask at all.
        pixels = np.flatnonzero(view.elevation + view.frame.depth * view.climb > ON_FACE)
        same_color = Cloud.of(view, pixels[could_be(view.colors(pixels).T, rgb)])
        keys, known = _known(top, rgb, expected)
        if (cabinet := measure(same_color, top, known)) is None:
            return []
        masks = [mask for mask in pixels_by_label(occupied) if _is_part(group[0], mask, cabinet, rgb)]
        whole = Item.of(view, occupied, np.sort(np.concatenate(masks))) if masks else None
        solids = cabinet.housing, cabinet.part
        parts = whole.shared_out(solids) if whole else [None, None]
        return [
            Estimate(solid, part, key, rgb)
            for part, solid, key in zip(parts, solids, keys, strict=True)
            if part and all(parts)
        ]


def _known(top: Top, rgb: RGB, expected: Expected) -> tuple[tuple[str | None, ...], HousedTray | None]:
    """The keys of the housing and the drawer that are expected under this top, and that cabinet."""
    corners = top.frame.shifted((0, 0, top.height)).apply(Shape(Kind.BOX, (top.depth, top.width, 0)).vertices)
    for key, housing in expected.items():
        if form_of(housing.solid.shape) is not BodyForm.HOUSING or not could_be_one(rgb, housing.rgb):
            continue
        there = np.abs(signed_distance(housing.solid, corners)).max() < NEAR
        for other, drawer in expected.items() if there else ():
            if houses(housing.solid, drawer.solid):
                return (key, other), HousedTray(housing.solid, drawer.solid)
    return (None, None), None


def _is_part(neighbour: Item, mask: Array, cabinet: HousedTray, rgb: RGB) -> bool:
    """Whether a mask shows the cabinet, and not something beside it, on it or in its drawer."""
    view, samples = neighbour.view, thinned(mask, _SAMPLES)
    points = view.points(samples)
    if not len(points) or could_be(view.colors(samples).T, rgb).mean() < _OWN:
        return False
    gaps = np.minimum(signed_distance(cabinet.housing, points), signed_distance(cabinet.part, points))
    return bool(np.mean(gaps < 1.5 * ON_FACE) > _OWN)
