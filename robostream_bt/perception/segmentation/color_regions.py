"""Areas of one colour, and whether a surface has a few of them or is printed."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast, is_neutral
from robostream_bt.perception.images import components, dilate

_BLUR = 2  # pixels from an edge within which the lens mixes two colours
_ALONG_ROWS = np.s_[..., :-2], np.s_[..., 1:-1], np.s_[..., 2:]
_ALONG_COLUMNS = np.s_[..., :-2, :], np.s_[..., 1:-1, :], np.s_[..., 2:, :]


@dataclass(frozen=True, eq=False)
class ColorRegions:
    """The areas of one colour in a crop.

    Attributes:
        color: the crop, channels first.
        labels: 1 to ``count`` on the regions, 0 between them.
        color_edges: where the colour changes.
        shade_edges: where only the brightness does, and more than the light is likely to.
    """

    color: Array
    labels: Array
    count: int
    color_edges: Array
    shade_edges: Array

    @classmethod
    def of(cls, color: Array, mask: Array, flat: Array) -> ColorRegions:
        """``flat`` holds two masks: where no ridge explains a step in brightness along a row, or a column."""
        changes, shades = np.zeros((2, *mask.shape), bool)
        light, neutral = np.log(brightness(color)), is_neutral(color)
        for unbent, (before, between, after) in zip(flat, (_ALONG_ROWS, _ALONG_COLUMNS), strict=True):
            step = np.abs(light[before] - light[after])
            changes[between] |= chromatic_contrast(color[before], color[after]) > 1
            changes[between] |= step > math.log(thresholds.MAX_SHADING)
            shades[between] |= unbent[between] & (step > math.log(thresholds.SHEEN))
            shades[between] |= neutral[before] & neutral[after] & (step > math.log(thresholds.EDGE_SHADING))
        shades = dilate(shades & ~changes)  # which closes the gap where such an edge crosses a ridge
        return cls(color, *components(mask & ~changes & ~shades, thresholds.MIN_PIXELS // 2), changes, shades)

    def printed(self, bodies: Array, body_count: int) -> Array:
        """For each label of ``bodies``, whether colour on it is decoration rather than a sign of parts."""
        printed = self._even_shares(bodies, body_count) < thresholds.PLAIN_SHARE
        printed |= self._mark_counts(bodies, body_count) >= thresholds.PRINT_MARKS
        edges = np.bincount(bodies[self.color_edges], minlength=body_count + 1)
        printed |= edges > thresholds.PRINT_EDGES * np.bincount(bodies[bodies > 0], minlength=body_count + 1)
        covered = np.flatnonzero((self.labels > 0) & (bodies > 0))[::3]
        pairs = np.unique(bodies.take(covered) * (self.count + 1) + self.labels.take(covered))
        printed |= np.bincount(pairs // (self.count + 1), minlength=body_count + 1) > thresholds.PRINT_REGIONS
        printed[0] = False
        return printed

    def _even_shares(self, bodies: Array, body_count: int) -> Array:
        """How much of each body has the mean colour of its region, or lies on the border of one."""
        pixels = np.flatnonzero(bodies.ravel() > 0)[::3]
        body, region = bodies.take(pixels), self.labels.take(pixels)
        colors = self.color.reshape(3, -1).take(pixels, axis=1)
        sizes = np.bincount(region, minlength=self.count + 1).clip(1)
        means = np.array([np.bincount(region, channel, self.count + 1) / sizes for channel in colors])
        border = dilate(self.labels > 0, _BLUR) | (self.shade_edges & dilate(self.labels > 0, 2 * _BLUR))
        even = np.where(region > 0, chromatic_contrast(colors, means[:, region]) < 1, border.take(pixels))
        return 1 - np.bincount(body, ~even, body_count + 1) / np.bincount(body, None, body_count + 1).clip(1)

    def _mark_counts(self, bodies: Array, body_count: int) -> Array:
        """How many colour edges lie within each body. Those between objects reach its border."""
        edges = self.color_edges
        marks, count = components(edges, thresholds.MIN_PIXELS // 2)
        body_of_mark = np.full(count + 1, body_count, bodies.dtype)
        np.minimum.at(body_of_mark, marks[edges], bodies[edges])
        return np.bincount(body_of_mark[1:], minlength=body_count + 1)
