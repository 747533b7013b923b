"""From a view to masks: the seam for segmenters, and the one that needs no model."""

from __future__ import annotations

import math
from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.images import components, dilate, erode
from robostream_bt.perception.paint import brightness, paint_contrast
from robostream_bt.perception.segmentation.creases import folds
from robostream_bt.perception.segmentation.foreground import Cluster, clusters
from robostream_bt.perception.segmentation.growth import UNDECIDED, grow
from robostream_bt.perception.thresholds import EDGE_SHADING, MIN_PIXELS, PLAIN_SHARE, PRINT_MARKS, SHEEN
from robostream_bt.perception.view import View

_FRINGE = 2  # pixels beside an object in which depth is missing or mixed with the background's


class Segmenter(Protocol):
    """Splits a view into masks.

    It may split too finely: the perceiver joins the pieces that one shape explains, and drops what is on
    the arm, beyond the table or too small.
    """

    def segment(self, view: View) -> Array:
        """Integers of (height, width): one value above 0 for each mask, and 0 for all else."""
        ...


class GeometricSegmenter:
    """Cuts along hollow folds and steps in depth, and between the paints of plain objects."""

    def segment(self, view: View) -> Array:
        seeds = np.zeros(view.arm.shape, np.int32)
        plain = np.zeros(view.arm.shape, bool)
        count = 0
        for cluster in clusters(view):
            found, printed = _seeds(cluster, abs(view.frame.intrinsics.fx))
            np.copyto(seeds[cluster.window], np.where(found > 0, found + count, found), where=found != 0)
            plain[cluster.window] |= (found != 0) & ~printed
            count += max(int(found.max()), 0)
        depth = np.where(view.frame.depth > 0, view.frame.depth, np.float32(np.nan))
        labels = grow(seeds, view.frame.color, depth, plain)
        # A mask with too few readings to stand alone goes to its neighbours.
        masked = np.flatnonzero(labels.ravel() > 0)
        readings = np.bincount(labels.take(masked), view.frame.depth.take(masked) > 0)
        labels.put(masked[readings[labels.take(masked)] < MIN_PIXELS], UNDECIDED)
        return grow(labels, view.frame.color, depth, plain)


def _seeds(cluster: Cluster, focal_length: float) -> tuple[Array, Array]:
    """The sure pixels of each object with ``UNDECIDED`` around them, and the area of printed objects."""
    hollows, ridges = folds(cluster.depth, focal_length)
    bodies, body_count = components(erode(cluster.raised) & cluster.read & ~hollows, MIN_PIXELS // 2)
    edges = _paint_edges(cluster.color, flat=[cluster.raised & ~dilate(ridge) for ridge in ridges])
    coats, coat_count = components(cluster.mask & ~edges, MIN_PIXELS // 2)
    is_plain = _plain_bodies(bodies, body_count, coats, coat_count, cluster.color)
    is_plain &= _island_counts(edges, bodies, body_count) < PRINT_MARKS
    printed = ~is_plain.take(bodies)

    # A plain body is cut by its coats; a printed one stays whole.
    seeds, count = components((bodies > 0) & (coats > 0) & ~printed, MIN_PIXELS // 3)
    seeds[printed] = bodies[printed] + count
    count += body_count
    printed = dilate(printed, 4 * _FRINGE) if printed.any() else printed
    free = (coats > 0) & ~printed

    flats, flat_count = components(erode(free & ~cluster.raised, _FRINGE), MIN_PIXELS // 3)
    seeds[flats > 0] = flats[flats > 0] + count
    count += flat_count

    # A coat too narrow to hold a body, such as a sliver of a hidden object, is a seed by itself.
    seeded = np.bincount(coats[(seeds > 0) | printed], minlength=coat_count + 1) > 0
    slivers = free & ~seeded.take(coats)
    seeds[slivers] = coats[slivers] + count

    reach = np.where(printed, cluster.raised & cluster.read, dilate(cluster.mask, _FRINGE) | cluster.skirt)
    seeds[(seeds == 0) & reach & ~cluster.foreign] = UNDECIDED
    return seeds, printed


def _paint_edges(color: Array, flat: list[Array]) -> Array:
    """The pixels between two paints.

    Args:
        flat: along rows and along columns, where no ridge could explain a step in brightness.
    """
    edges, light = np.zeros(color.shape[1:], bool), np.log(brightness(color))
    for unbent, before, between, after in (
        (flat[0], np.s_[..., :-2], np.s_[..., 1:-1], np.s_[..., 2:]),
        (flat[1], np.s_[..., :-2, :], np.s_[..., 1:-1, :], np.s_[..., 2:, :]),
    ):
        step = np.abs(light[before] - light[after])
        edges[between] |= (step > math.log(EDGE_SHADING)) | (unbent[between] & (step > math.log(SHEEN)))
        edges[between] |= paint_contrast(color[before], color[after]) > 1
    return edges


def _plain_bodies(bodies: Array, body_count: int, coats: Array, coat_count: int, color: Array) -> Array:
    """For each label of ``bodies``, whether even coats of paint cover it."""
    pixels = np.flatnonzero(bodies.ravel() > 0)[::3]
    body, coat, colors = bodies.take(pixels), coats.take(pixels), color.reshape(3, -1).take(pixels, axis=1)
    sizes = np.maximum(np.bincount(coat, minlength=coat_count + 1), 1)
    paints = np.array([np.bincount(coat, channel, coat_count + 1) / sizes for channel in colors])
    even = np.where(
        coat > 0, paint_contrast(colors, paints[:, coat]) < 1, dilate(coats > 0, _FRINGE).take(pixels)
    )
    return np.bincount(body, even, body_count + 1) >= PLAIN_SHARE * np.bincount(body, None, body_count + 1)


def _island_counts(edges: Array, bodies: Array, body_count: int) -> Array:
    """For each body, how many paint edges do not reach its border, as those between objects do."""
    marks, count = components(edges, MIN_PIXELS // 2)
    body_of_mark = np.full(count + 1, body_count, bodies.dtype)
    np.minimum.at(body_of_mark, marks[edges], bodies[edges])
    return np.bincount(body_of_mark[1:], minlength=body_count + 1) * (np.arange(body_count + 1) > 0)
