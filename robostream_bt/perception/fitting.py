"""Choose the primitive that explains a patch best."""

from __future__ import annotations

import math
from dataclasses import replace

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.perception.alignment import Fit, align
from robostream_bt.perception.guesses import guesses, rectangle
from robostream_bt.perception.patch import Patch
from robostream_bt.perception.residuals import residuals
from robostream_bt.perception.thresholds import CONTACT, RAISED

_TRIES = 3  # of the guesses, best first
_NOISE_LEVEL = 1.15  # a cost that no other shape could clearly beat
_CLEARLY = 0.9  # A later guess must cost less than this share of an earlier one.


def fit_shape(patch: Patch, table_height: float) -> Fit:
    """The best level primitive, which may still be a poor one: see ``Fit.explains``."""
    floor = floor_under(patch, table_height)
    starts = guesses(patch, patch.bottom - patch.pixel_size if floor is None else floor, table_height)
    best: Fit | None = None
    for start in sorted(starts, key=lambda start: residuals(start, patch).cost)[:_TRIES]:
        fit = align(start, patch, resize=True, floor=floor)
        if best is None or fit.cost < _CLEARLY * best.cost:
            best = fit
        if best.cost < _NOISE_LEVEL:
            break
    assert best is not None
    return best


def floor_under(patch: Patch, table_height: float) -> float | None:
    """The table's height if the patch reaches down to it."""
    return table_height if patch.bottom < table_height + RAISED else None


def bounding_box(patch: Patch, table_height: float) -> Solid:
    """The stand-in for an object that no primitive explains."""
    floor = floor_under(patch, table_height)
    bottom = patch.bottom if floor is None else floor
    return rectangle(patch).solid(Kind.OTHER, bottom, max(patch.top, bottom + CONTACT))


def canonical(solid: Solid) -> Solid:
    """The same level solid with its longer side first, and the smallest heading that describes it."""
    shape, (x, y, z) = solid.shape, solid.shape.size
    if solid.pose.rotation[2, 2] < 0.5:
        return solid.moved(Pose.at(solid.center, wrap(solid.yaw, math.pi), math.pi / 2))
    if shape.round:
        return solid.moved(Pose.at(solid.center))
    if y > x and shape.kind is not Kind.PRISM:
        return Solid(
            Shape(shape.kind, (y, x, z)), Pose.at(solid.center, wrap(solid.yaw + math.pi / 2, math.pi))
        )
    return replace(solid, pose=Pose.at(solid.center, wrap(solid.yaw, math.pi)))
