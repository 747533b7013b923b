"""From a view to masks: the seam for segmenters, and the one that needs no model."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import bounds, components, dilate, erode
from robostream_bt.perception.segmentation.color_regions import ColorRegions
from robostream_bt.perception.segmentation.creases import folds
from robostream_bt.perception.segmentation.foreground import Cluster, clusters
from robostream_bt.perception.segmentation.growth import UNDECIDED, grow
from robostream_bt.perception.segmentation.layers import parted_by_depth
from robostream_bt.perception.thresholds import MIN_PIXELS
from robostream_bt.perception.view import View

_FRINGE = 2  # pixels beside an object in which depth is missing or mixed with the background's
_SPECK, _APART = 6, 10  # pixels: inside an outline, and from anything else


class Segmenter(Protocol):
    """Splits a view into masks.

    It may split too finely: the perceiver joins the pieces that one shape explains, and drops what is on
    the arm, beyond the table or too small.
    """

    def segment(self, view: View) -> Array:
        """Integers of (height, width): one value above 0 for each mask, and 0 for all else."""
        ...


class GeometricSegmenter:
    """Cuts along hollow folds and steps in depth, and between the colours of plain objects."""

    def segment(self, view: View) -> Array:
        seeds = np.zeros(view.arm.shape, np.int32)
        plain, lifted = np.zeros((2, *view.arm.shape), bool)
        count = 0
        for cluster in clusters(view):
            found, printed = _seeds(cluster, abs(view.frame.intrinsics.fx))
            np.copyto(seeds[cluster.window], np.where(found > 0, found + count, found), where=found != 0)
            plain[cluster.window] |= (found != 0) & ~printed
            lifted[cluster.window] |= (cluster.lifted | erode(cluster.raised) & cluster.read) & ~printed
            count += max(int(found.max()), 0)
        if (marked := seeds != 0).any():
            window = bounds(marked, 1)
            crops = (
                image[window].copy() for image in (seeds, view.frame.color, view.frame.depth, plain, lifted)
            )
            seeds[window] = _grown(*crops)
        return seeds


def _grown(seeds: Array, color: Array, depth: Array, plain: Array, lifted: Array) -> Array:
    """The masks that the seeds grow into."""
    labels = grow(seeds, color, depth, plain)
    # A low wall or a face seen edge on holds no seed, and goes to the table if that is nearest in colour.
    if np.count_nonzero(lost := lifted & (labels == 0)) >= MIN_PIXELS:
        walls, _ = components(lost, MIN_PIXELS // 3)
        labels = grow(np.where(walls > 0, walls + seeds.max(), seeds), color, depth, plain)
    # A mask with too few readings to stand alone goes to its neighbours.
    masked = np.flatnonzero(labels.ravel() > 0)
    readings = np.bincount(labels.take(masked), depth.take(masked) > 0)
    labels.put(masked[readings[labels.take(masked)] < MIN_PIXELS * 2 // 3], UNDECIDED)
    return parted_by_depth(grow(labels, color, depth, plain), depth, plain)


def _seeds(cluster: Cluster, focal_length: float) -> tuple[Array, Array]:
    """The sure pixels of each object with ``UNDECIDED`` around them, and the area of printed objects."""
    hollows, ridges = folds(cluster.depth, focal_length)
    bodies, body_count = components(erode(cluster.raised) & cluster.read & ~hollows, MIN_PIXELS // 2)
    regions = ColorRegions.of(cluster.color, cluster.mask, flat=cluster.raised & ~ridges)
    printed, uniform = regions.printed(bodies, body_count).take(bodies), regions.labels > 0

    # A plain body is cut by its regions; a printed one stays whole.
    seeds, count = components((bodies > 0) & uniform & ~printed, MIN_PIXELS // 3)
    seeds[printed] = bodies[printed] + count
    count += body_count
    printed = dilate(printed, 4 * _FRINGE) if printed.any() else printed
    uniform &= ~printed

    # Markers and the floors of trays.
    flats, flat_count = components(erode(uniform & ~cluster.raised, _FRINGE), MIN_PIXELS // 3)
    seeds[flats > 0] = flats[flats > 0] + count
    count += flat_count

    # A region too narrow to hold either, such as a sliver of a hidden object, is a seed by itself.
    seeded = np.bincount(regions.labels[(seeds > 0) | printed], minlength=regions.count + 1) > 0
    slivers = uniform & ~seeded.take(regions.labels)
    seeds[slivers] = regions.labels[slivers] + count

    # A die far from the camera is all outline, with no region of even colour.
    count += regions.count
    specks, _ = components(erode(cluster.raised) & ~dilate((seeds > 0) | printed, _APART), _SPECK)
    seeds[specks > 0] = specks[specks > 0] + count

    reach = np.where(printed, cluster.raised & cluster.read, dilate(cluster.mask, _FRINGE) | cluster.skirt)
    # A floor goes on up to its wall, even if that is so thin and streaked that it was taken for print.
    if flat_count:
        floors = np.bincount(regions.labels[flats > 0], minlength=regions.count + 1) > 0
        reach |= dilate(floors.take(regions.labels) & (regions.labels > 0), _FRINGE)
    seeds[(seeds == 0) & reach & ~cluster.foreign] = UNDECIDED
    return seeds, printed
