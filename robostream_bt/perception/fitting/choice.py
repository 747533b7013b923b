"""Choose the primitive that explains a patch best."""

from __future__ import annotations

import math
from dataclasses import replace
from operator import itemgetter

import numpy as np

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.perception.fitting.alignment import Fit, align
from robostream_bt.perception.fitting.guesses import (
    fallen_guesses,
    is_flat,
    marker_guesses,
    other_guesses,
    rectangle,
    turned_markers,
    upright_guesses,
)
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.fitting.residuals import residuals
from robostream_bt.perception.thresholds import BLOCK_SIZE, CONTACT, MAX_MISFIT, RAISED

_TRIES = 3  # of the guesses, best first
_PROMISING = 3.0  # the cost of a guess that is worth refining before others are made
_HOPELESS = 4.0  # Refining does not lower a cost by more than this factor,
_HOPELESS_PRINTED = 1.5  # or this one where the tolerances are so wide that a guess is nearly as good.
_USELESS = 7.0  # A guess that costs more is tried only if it is the best.
_NOISE_LEVEL = 1.05  # a cost that no other shape could clearly beat
_IN_VIEW = 0.85  # the share of a free outline from which nothing hides much of a patch
_CLEARLY = 0.9  # A later guess must cost less than this share of an earlier one.


def fit_shape(patch: Patch, table_height: float) -> Fit:
    """The best level primitive, which may still be a poor one: see ``Fit.explains``."""
    floor = floor_under(patch, table_height)
    if is_flat(patch, table_height):
        fit = _best(_ranked(marker_guesses(patch, table_height), patch), patch, floor)
        if fit.explains or patch.free.mean() > _IN_VIEW or not patch.plain:
            return fit
        return _best(_ranked(list(turned_markers(patch, table_height)), patch), patch, floor, fit)
    fit = _standing_or_closed(patch, table_height, floor)
    if fit.misfit < MAX_MISFIT / 2 or floor is None or not patch.plain:
        return fit
    fallen = _best(_ranked(fallen_guesses(patch, floor), patch), patch, floor, fit)
    return fallen if fallen.explains else fit


def _standing_or_closed(patch: Patch, table_height: float, floor: float | None) -> Fit:
    common = upright_guesses(patch, patch.bottom - patch.pixel_size if floor is None else floor)
    starts = _ranked(common, patch)
    if starts[0][0] < _PROMISING:
        first = align(starts[0][1], patch, resize=True, floor=floor)
        if first.cost < _NOISE_LEVEL and (first.measured.sides or not first.solid.shape.round):
            return first
        if first.solid.shape.round and not first.measured.sides:
            # A glimpse fits many shapes, and of those the box is the likeliest.
            box = align(common[0], patch, resize=True, floor=floor)
            first = first if first.cost < _CLEARLY * box.cost else box
        if first.explains and not patch.plain and _is_large(patch):
            return first
        return _best(
            starts[1:] + _ranked(other_guesses(patch, common[0], table_height), patch), patch, floor, first
        )
    best = _best(starts + _ranked(other_guesses(patch, common[0], table_height), patch), patch, floor)
    if best.explains or not patch.plain or best.solid.shape.kind is Kind.BOX:
        return best
    # In sharp depth, a box that is guessed a few millimetres off costs as much as a wrong shape.
    return min(best, align(common[0], patch, resize=True, floor=floor), key=lambda fit: fit.cost)


def _is_large(patch: Patch) -> bool:
    """Whether enough is in view for a shape that explains it to be the only one that does."""
    return len(patch.pixels) * patch.pixel_size**2 > (BLOCK_SIZE / 2) ** 2


def _ranked(starts: list[Solid], patch: Patch) -> list[tuple[float, Solid]]:
    """The guesses with their costs, best first. Nothing is taken for hollow unless its inside is seen."""
    blunt = patch.blunt()
    scored = ((residuals(start, blunt), start) for start in starts)
    hollow = (Kind.TRAY, Kind.CUP)
    costs = [(found.cost, start) for found, start in scored if start.shape.kind not in hollow or found.hollow]
    return sorted(costs, key=itemgetter(0))


def _best(
    starts: list[tuple[float, Solid]], patch: Patch, floor: float | None, best: Fit | None = None
) -> Fit:
    gain = _HOPELESS if patch.plain else _HOPELESS_PRINTED
    for cost, start in sorted(starts, key=itemgetter(0))[:_TRIES]:
        if best is not None and (best.cost < _NOISE_LEVEL or cost > min(gain * best.cost, _USELESS)):
            break
        fit = align(start, patch, resize=True, floor=floor)
        collapsed = fit.solid.shape.kind is Kind.PRISM and min(fit.solid.shape.size) < RAISED
        if best is None or (fit.cost < _CLEARLY * best.cost and not collapsed):
            best = fit
    assert best is not None
    return best


def floor_under(patch: Patch, table_height: float) -> float | None:
    """The table's height if the patch reaches down to it."""
    return table_height if patch.bottom < table_height + RAISED + CONTACT else None


def bounding_box(patch: Patch, table_height: float) -> Solid:
    """The stand-in for an object that no primitive explains."""
    floor = floor_under(patch, table_height)
    bottom = patch.bottom if floor is None else floor
    return rectangle(patch).solid(Kind.OTHER, bottom, max(patch.top, bottom + CONTACT))


def canonical(solid: Solid) -> Solid:
    """The same primitive with its longer side first, and the smallest heading that describes it.

    A box has no top of its own, so whichever side is up becomes its z. What has a way up keeps it.
    """
    shape, rise = solid.shape, solid.pose.rotation[2]
    if shape.pieces or shape.framed or (rise[2] < 0.5 and shape.kind not in (Kind.BOX, Kind.CYLINDER)):
        return solid
    if shape.round:
        lying = Pose.at(solid.center, wrap(solid.yaw, math.pi), math.pi / 2)
        return solid.moved(lying if abs(rise[2]) < 0.5 else Pose.at(solid.center))
    order = np.roll((0, 1, 2), 2 - int(np.abs(rise).argmax()))
    x, y, z = np.take(shape.size, order)
    solid = Solid(replace(shape, size=(x, y, z)), Pose(solid.center, solid.pose.rotation[:, order]))
    if y > x and shape.kind is not Kind.PRISM:
        return Solid(
            replace(shape, size=(y, x, z)), Pose.at(solid.center, wrap(solid.yaw + math.pi / 2, math.pi))
        )
    return replace(solid, pose=Pose.at(solid.center, wrap(solid.yaw, math.pi)))
