"""Which primitives may be pieces of a body. The search for one is costly, and most frames need none."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import WALL, Kind
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.body_fit import POOR
from robostream_bt.perception.bodies.masks import is_mottled
from robostream_bt.perception.fitting.residuals import residuals
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.objects.stacks import interpenetrate

_LEFT_OUT = 2  # how many of a group's blocks are left out in turn, if the whole is no body
_EXACT = 1.1  # the cost of a fit that leaves nothing but noise
_ASTRAY, _STRAYS = 2.5, 0.005  # pixels off an outline, and the share of evidence that noise puts so far
_RAGGED = 1.2  # pixels by which a real camera's outline strays at most, as a median


def is_raised(item: Item) -> bool:
    """Whether it is higher than a marker or a shadow, and plain or so thin that its edges mottle it."""
    return (item.plain or is_mottled(item)) and item.patch.top > item.view.table.height + WALL


def may_be_a_piece(match: Match) -> bool:
    """What was expected stays itself, unless it was shapeless, or round and may now show a handle."""
    item, shape = match.item, match.fit.solid.shape
    if shape.pieces or shape.framed or item.extent > thresholds.BODY_SIZE or not is_raised(item):
        return False
    return match.key is None or shape.round or shape.kind is Kind.OTHER


def choices(members: list[Match]) -> list[list[Match]]:
    """The sets of touching matches that may be one body, the whole group first."""
    blocks = sorted(filter(is_block, members), key=lambda match: -len(match.item.pixels))
    sets = [members, *([m for m in members if m is not block] for block in blocks[:_LEFT_OUT])]
    return [
        parts
        for parts in sets
        if any(part.item.plain or part.fit.solid.height < thresholds.SLENDER for part in parts)
        and sum(part.key is not None for part in parts) < 2
    ]


def is_doubtful(parts: list[Match]) -> bool:
    """Whether the primitives leave enough unexplained to be worth the search."""
    if len(parts) > 1:
        rounds = [part for part in parts if part.fit.solid.shape.round]
        if not all(map(is_block, parts)) or len(rounds) > 1 or any(map(_departs, rounds)):
            return True
        return interpenetrate([part.fit.solid for part in parts])
    item, fit = parts[0].item, parts[0].fit
    shape, (_, width, length) = fit.solid.shape, sorted(fit.solid.shape.size)
    if item.area < thresholds.FRAGMENT**2 or (fit.cost < _EXACT and not shape.round):
        return False
    roof = shape.kind is Kind.PRISM and item.patch.top > item.view.table.height + thresholds.MIN_WIDTH
    slender = length > 2 * width and width < thresholds.KNOB
    return roof or (slender and not fit.explains) or _departs(parts[0])


def is_bulky(match: Match) -> bool:
    """Whether it is too wide, and not flat enough, for any piece of a body that is searched for."""
    shape = match.fit.solid.shape
    dish = shape.kind is Kind.TRAY and shape.size[2] > thresholds.RAISED
    return min(shape.size[:2]) > thresholds.BULKY and (dish or shape.size[2] > thresholds.SLENDER)


def is_block(match: Match) -> bool:
    """Whether it is plainly a primitive, and wide enough to be handled by itself."""
    fit = match.fit
    known = fit.measured.sides or match.key is not None
    return fit.explains and fit.cost < POOR and known and min(fit.solid.shape.size[:2]) > thresholds.SLENDER


def _departs(match: Match) -> bool:
    """A handle or a neck is a departure from a close fit, where a real camera's outline strays all round."""
    patch = match.item.patch
    found = residuals(match.fit.solid, patch)
    depths, outline = np.split(found.gaps * found.used, [found.depth_count])
    outline = np.abs(outline[found.used[found.depth_count :]]) / patch.pixel_size
    astray = np.mean(depths > thresholds.RAISED) + np.count_nonzero(outline > _ASTRAY) / len(patch.outline)
    ragged = min(float(np.median(outline)), _RAGGED) if len(outline) else 0.0
    return bool(astray > _STRAYS + thresholds.MAX_MISFIT * ragged**2)
