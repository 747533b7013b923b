"""A cabinet's top: a broad level rectangle, which gives its heading to within a quarter turn."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from robostream_bt.geometry import Pose
from robostream_bt.perception.housings.cloud import ON_FACE, Cloud, commonest
from robostream_bt.perception.images import components, dilate, erode
from robostream_bt.perception.thresholds import MIN_PIXELS
from robostream_bt.perception.view import View

#: No cabinet is lower or narrower than these (m).
LOWEST, NARROWEST = 0.035, 0.075
_FILLED = 0.4  # share of the rectangle that must be in view; things may stand on the rest
_CORNERED = 0.86  # share of the rectangle that its outline must hold. A circle holds 0.79.
_BOARD_PIXELS = 3  # half the width of what is only a board's upper edge, and no part of the top


@dataclass(frozen=True, eq=False)
class Top:
    """A rectangle of ``depth`` along x, centred ``height`` above the origin of a frame on the table."""

    frame: Pose
    depth: float
    width: float
    height: float

    def turned(self) -> Iterator[Top]:
        """With each of its sides in turn as the +x one."""
        for quarter in range(4):
            depth, width = (self.width, self.depth) if quarter % 2 else (self.depth, self.width)
            yield Top(self.frame.turned(quarter * math.pi / 2), depth, width, self.height)


def find_top(view: View, cloud: Cloud) -> Top | None:
    """The highest broad level among the points, if it could be a cabinet's top."""
    table = view.table.height
    upper = cloud[cloud.z > table + LOWEST]
    if len(upper) < MIN_PIXELS:
        return None
    level = commonest(upper.z)
    top = _broad_part(view, upper[np.abs(upper.z - level) < ON_FACE])
    if len(top) < MIN_PIXELS:
        return None
    outline = shapely.convex_hull(shapely.linestrings(top.at_height(level)))
    box = shapely.oriented_envelope(outline)
    if outline.area <= _CORNERED * box.area:
        return None
    corners = np.array(box.exterior.coords)
    along, across = corners[1] - corners[0], corners[2] - corners[1]
    depth, width = math.hypot(*along), math.hypot(*across)
    if min(depth, width) < NARROWEST or _area(view, top, level) < _FILLED * depth * width:
        return None
    frame = Pose.at((*corners[:4].mean(axis=0), table), math.atan2(along[1], along[0]))
    return Top(frame, depth, width, level - table)


def _broad_part(view: View, level: Cloud) -> Cloud:
    """The largest patch of the level, without the edges of boards that branch off it."""
    rows, columns = np.divmod(level.pixels, view.arm.shape[1])
    rows, columns = rows - rows.min() + _BOARD_PIXELS, columns - columns.min() + _BOARD_PIXELS
    mask = np.zeros((rows.max() + _BOARD_PIXELS + 1, columns.max() + _BOARD_PIXELS + 1), bool)
    mask[rows, columns] = True
    patches, count = components(erode(dilate(mask), _BOARD_PIXELS + 1), MIN_PIXELS)
    largest = np.bincount(patches[patches > 0]).argmax() if count else -1
    return level[dilate(patches == largest, _BOARD_PIXELS)[rows, columns]]


def _area(view: View, top: Cloud, level: float) -> float:
    """Square metres of the level that the pixels cover."""
    lens = view.frame.intrinsics
    cubes = view.frame.depth.take(top.pixels).astype(float) ** 3
    return float(cubes.sum() / abs(lens.fx * lens.fy) / (top.eye[2] - level))
