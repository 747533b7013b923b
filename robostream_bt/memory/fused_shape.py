"""A lump's shape from several views: boxes over their points, without the space that any sees through."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import shapely
from scipy import ndimage

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.height_map import ever_coarser
from robostream_bt.geometry.surfaces import least_distance
from robostream_bt.memory.keyframes import Keyframe
from robostream_bt.perception import thresholds
from robostream_bt.perception.free_space import seen_through

_STRIDE, _CELL = 0.0015, 0.004  # m between samples, and across a cell of the height map
_STEP, _STEPS = 0.006, 5  # m of height that one box spans, and at most so many boxes up a slope
_RUNG = 0.002  # m between the heights at which a box's underside is sought
_UNDER = np.array(list(product((-0.3, 0.0, 0.3), repeat=2)))  # places within a box's outline
_MOSTLY = 0.75  # share of them


def fused_shape(views: Sequence[Keyframe], hulls: Sequence[Solid], others: Sequence[Solid]) -> Solid | None:
    """Of what lies within the ``hulls`` and is none of the ``others``. None if too little of that is seen."""
    points = np.vstack([_surface(view, hulls, others) for view in views])
    empty = partial(_is_empty, views, others)
    points = points[~empty(points - (0, 0, _RUNG))]
    if len(points) < thresholds.MIN_PIXELS:
        return None
    frame = Pose.at((0, 0, views[-1].table_height), _heading(points))
    local = frame.local(points)
    step = max(_STEP, float(np.ptp(local[:, 2])) / _STEPS)
    grids = ever_coarser(local, _CELL, lambda places: ~empty(frame.apply(places)))
    boxes = next(filter(None, (grid.boxes(step, under=step) for grid in grids)))
    lowest = (_lowest_point(box, local) for box in boxes)
    undersides = [_underside(box, low, frame, empty) for box, low in zip(boxes, lowest, strict=True)]
    pieces = [_from(bottom, box) for box, bottom in zip(boxes, undersides, strict=True)]
    return Solid.of_pieces([piece.moved(frame @ piece.pose) for piece in pieces], frame.rotation)


def _surface(view: Keyframe, hulls: Sequence[Solid], others: Sequence[Solid]) -> Array:
    """Without flying pixels, which have no neighbours at their depth."""
    samples = view.sample(np.vstack([hull.vertices for hull in hulls]), _STRIDE)
    own = samples.unclaimed(np.any([samples.on(hull) for hull in hulls], axis=0), others)
    steady = np.abs(ndimage.median_filter(samples.depth, 3) - samples.depth).ravel() < samples.errors
    return samples.points[own & steady]


def _is_empty(views: Sequence[Keyframe], others: Sequence[Solid], places: Array) -> Array:
    """Of this object, as it is seen through or belongs to another."""
    through = np.any([seen_through(view.frame, view.camera, places) for view in views], axis=0)
    return through | (least_distance(others, places, 0.0) < 0)


def _heading(points: Array) -> float:
    corners = shapely.get_coordinates(
        shapely.oriented_envelope(shapely.multipoints(points[:, :2]).convex_hull)
    )
    x, y = max(np.diff(corners[:3], axis=0), key=lambda side: float(side @ side))
    return math.atan2(y, x)


def _lowest_point(box: Solid, points: Array) -> float:
    within = (np.abs(points - box.center)[:, :2] < np.array(box.shape.size[:2]) / 2).all(axis=1)
    return float(points[within, 2].min(initial=box.top - thresholds.CONTACT))


def _underside(box: Solid, below: float, frame: Pose, empty: partial[Array]) -> float:
    """The greatest height, ``below`` its points, at which its outline is empty. Failing that, the table."""
    levels = np.arange(below - _RUNG, _RUNG, -_RUNG)
    spots = box.center[:2] + _UNDER * box.shape.size[:2]
    places = np.array([(*spot, level) for level in levels for spot in spots]).reshape(-1, 3)
    shares = empty(frame.apply(places)).reshape(len(levels), len(spots)).mean(axis=1)
    return float(levels[shares > _MOSTLY].max(initial=0.0))


def _from(bottom: float, box: Solid) -> Solid:
    x, y, _ = box.shape.size
    return Solid(
        Shape(Kind.BOX, (x, y, box.top - bottom)), Pose.at((*box.center[:2], (box.top + bottom) / 2))
    )
