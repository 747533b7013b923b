"""What is too low to count as raised and has nearly the table's colour: the floors of trays, and markers.

No single reading tells these from the table, but the mean of many does, where the table reads as flat.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import differs_faintly
from robostream_bt.perception.images import Window, blur, bounds, components, dilate, erode, thinned
from robostream_bt.perception.view import View

_SPREAD = 2  # pixels by which averaging may carry a height past its object
_MIN_CELLS = 12  # of the coarse grid; noise alone makes smaller specks


@dataclass(frozen=True, eq=False)
class Relief:
    """Low things on the view's coarse grid.

    Attributes:
        level: the mean height above which a surface is not the table.
        floors: where it is higher than that, and not merely beside something raised.
        sheets: areas of a slightly different colour that have a marker's thickness, which no shadow has.
    """

    view: View
    level: float
    floors: Array
    sheets: Array

    @classmethod
    def of(cls, view: View, color: Array, height: Array) -> Relief:
        """``color`` (channels first) and ``height`` above the table are on the coarse grid."""
        low = view.over_table & (np.abs(height) < thresholds.RAISED)
        mean = blur(height, low)
        ripple = 1.48 * float(np.median(np.abs(thinned(mean[low], 1000)))) if low.any() else thresholds.RAISED
        ripple = max(ripple, view.ripple)  # Waves are left where no bare table is near.
        level = max(thresholds.LIFTED, thresholds.RIPPLES * ripple)
        floors = components(low & (mean > level), _MIN_CELLS)[0] > 0
        floors &= level < thresholds.RAISED / 2
        if ripple > thresholds.MARKER_RIPPLE:
            return cls(view, level, floors, np.zeros_like(low))
        areas, count = components(low & differs_faintly(color, view.table.rgb), _MIN_CELLS)
        heights = np.bincount(areas[low], height[low], count + 1) / np.bincount(areas.ravel()).clip(1)
        return cls(view, level, floors, (areas > 0) & (heights > thresholds.MARKER_THICKNESS / 3)[areas])

    def lifted(self, cells: Window, height: Array, read: Array) -> Array:
        """Floors and their walls in full detail, in the crop of these cells. It stops short of outlines."""
        if not self.floors[cells].any():
            return np.zeros(read.shape, bool)
        # Capped, so that a tall thing spreads no further than a low one.
        mean = blur(np.clip(np.where(read, height, 0), -thresholds.RAISED, 2.5 * self.level), read)
        return erode(mean > self.level, _SPREAD)

    def sheeted(self, cells: Window, color: Array) -> Array:
        """The sheets in full detail, in the crop of these cells."""
        if not self.sheets[cells].any():
            return np.zeros(color.shape[1:], bool)
        near = dilate(self.sheets[cells]).repeat(self.view.step, axis=0).repeat(self.view.step, axis=1)
        return differs_faintly(color, self.view.table.rgb) & near[: color.shape[1], : color.shape[2]]


def has_thickness(view: View, pixels: Array) -> bool:
    """Whether these pixels are higher than the table around them, by more than noise accounts for."""
    mask = np.zeros(view.arm.shape, bool)
    mask.put(pixels, True)
    window = bounds(mask, 4 * _SPREAD)
    mask[window] = dilate(mask[window], 4 * _SPREAD) & ~dilate(mask[window], _SPREAD)
    around = np.flatnonzero(mask)
    heights = (view.heights(part) - view.table.height for part in (pixels, around))
    inner, outer = (part[np.abs(part) < thresholds.RAISED] for part in heights)
    if min(len(inner), len(outer)) < thresholds.MIN_PIXELS:
        return False
    error = np.sqrt(inner.var() / len(inner) + outer.var() / len(outer))
    rise = inner.mean() - outer.mean()
    return bool(rise > max(thresholds.MARKER_THICKNESS / 2, thresholds.RIPPLES * error))
