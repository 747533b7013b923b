"""Find the parts of the picture that are not bare table, so that the costly steps run on crops."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import WALL, Array
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import brightness, is_tinted
from robostream_bt.perception.images import Window, blur, box_sum, components, dilate, erode, opened
from robostream_bt.perception.segmentation.relief import Relief
from robostream_bt.perception.segmentation.table_pattern import TablePattern
from robostream_bt.perception.view import View


@dataclass(frozen=True, eq=False)
class Cluster:
    """Objects that touch in the picture. Every array covers ``window``.

    Attributes:
        color: float32, channels first.
        depth: smoothed, with NaN where there is no reading nearby.
        read: where there is a depth reading.
        raised: where the surface is plainly above the table.
        lifted: near a low floor, where it is above the table on average.
        mask: where it is raised or lifted, or has not the table's colour.
        skirt: the foot of raised things, which is too low to be sure of.
        foreign: what belongs to the arm or to another cluster.
    """

    window: Window
    color: Array
    depth: Array
    read: Array
    raised: Array
    lifted: Array
    mask: Array
    skirt: Array
    foreign: Array


def clusters(view: View) -> Iterator[Cluster]:
    """The groups of objects on the table, found on a coarse grid and then cut out in full detail."""
    step = view.step
    color = _channels(view.frame.color[view.grid])
    height = view.elevation + view.coarse_depth * view.climb[view.grid]
    relief = Relief.of(view, color, height)
    raised = view.over_table & (height > view.least_height(view.coarse_depth))
    tinted = view.over_table & ~raised & _stands_out(color, box_sum(height) / 9, relief)
    pattern = TablePattern.of(view, tinted & ~relief.floors, raised)
    patterned = pattern.shows(view.frame.color[view.grid])
    # Of a pattern's many patches, some seem as thick as a marker by chance.
    patches, relief = tinted & ~patterned, replace(relief, sheets=relief.sheets & ~patterned)
    found = components(raised | patches, 2)[0] > 0
    found = dilate(raised | opened(found) | relief.floors, 2) & found | relief.floors | relief.sheets
    groups, _ = ndimage.label(dilate(found, 2))
    boxes, sizes = ndimage.find_objects(groups), np.bincount(groups[found])[1:]
    for index in np.sort(np.argsort(-sizes, kind="stable")[: thresholds.MOST_PIECES]):
        rows, columns = boxes[index]
        window = np.s_[rows.start * step : rows.stop * step, columns.start * step : columns.stop * step]
        own = (groups[rows, columns] == index + 1).repeat(step, axis=0).repeat(step, axis=1)
        arm = view.arm[window]
        yield _cut_out(relief, pattern, (rows, columns), window, arm | ~own[: arm.shape[0], : arm.shape[1]])


def _cut_out(relief: Relief, pattern: TablePattern, cells: Window, window: Window, foreign: Array) -> Cluster:
    view = relief.view
    measured, climb = view.frame.depth[window], view.climb[window]
    read = measured > 0
    color, depth = _channels(view.frame.color[window]), blur(measured, read)
    height = view.elevation + depth * climb
    # Smoothing spreads a tall object over the table beside it, which the reading itself gives away.
    on_table = read & (view.elevation + measured * climb < thresholds.RAISED / 2)
    raised = (height > view.least_height(depth)) & ~on_table & ~foreign
    # Where depth is missing over a wide area, colour alone does not make an object.
    lifted = relief.lifted(cells, height, read) & ~foreign
    low = _stands_out(color, height, relief)
    low &= (height > thresholds.RAISED / 2) | ~pattern.shows(view.frame.color[window])
    low |= lifted | relief.sheeted(cells, color)
    low &= (height > -thresholds.RAISED) & ~foreign
    skirt = dilate(dilate(raised, 4) & (height > thresholds.RAISED / 4))
    if lifted.any():
        skirt |= dilate(lifted, 5)
    return Cluster(window, color, depth, read, raised, lifted, erode(raised) | low, skirt, foreign)


def _channels(color: Array) -> Array:
    return np.moveaxis(color, -1, 0).astype(np.float32, order="C")


def _stands_out(color: Array, smooth_height: Array, relief: Relief) -> Array:
    """Where it is tinted, or like a shadow but as high as a tray's floor, which no shadow is."""
    table, least = relief.view.table.rgb, max((thresholds.MARKER_THICKNESS + WALL) / 2, relief.level)
    shaded = (brightness(color) / brightness(table) < 1 / thresholds.SHEEN) & (smooth_height > least)
    return is_tinted(color, table) | shaded
