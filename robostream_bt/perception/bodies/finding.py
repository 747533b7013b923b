"""Decide which touching pieces of one paint are one body, and which are objects of their own."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.cloud import Cloud
from robostream_bt.perception.bodies.lidded import pot_and_lid
from robostream_bt.perception.bodies.masks import as_plain, is_mottled, united
from robostream_bt.perception.bodies.recall import as_turned, missing_like
from robostream_bt.perception.bodies.shaping import GOOD, fit_body
from robostream_bt.perception.fitting.residuals import residuals
from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match
from robostream_bt.perception.objects.specialists import unanswered, without
from robostream_bt.perception.objects.support import surface_of

_LEFT_OUT = 2  # how many of a group's blocks are left out in turn, if the whole is no body
_EXACT = 1.1  # the cost of a fit that leaves nothing but noise
_ASTRAY, _STRAYS = 3.0, 0.005  # pixels off an outline, and the share of evidence that noise puts so far
_FULL = 0.85  # of a box
_BETTER = 0.85  # the share of a primitive's cost that a body must stay under


def with_bodies(matches: list[Match], items: list[Item], expected: Expected) -> list[Match]:
    """With one match in place of those that make up each body. Some ``items`` are too slight for one."""
    pieces = {as_plain(match.item): match for match in matches if _may_be_a_piece(match)}
    scraps = [as_plain(item) for item in without(items, matches) if _is_raised(item)] if pieces else []
    for group in groups([*pieces, *scraps]) if pieces else ():
        members = [pieces[item] for item in group if item in pieces]
        loose = [item for item in group if item not in pieces]
        for parts in _choices(members):
            others = [match for match in matches if match not in parts]
            missing = missing_like(parts[0].item, unanswered(expected, others))
            suspect = loose or (missing and parts[0].key is None)
            if (suspect or _is_doubtful(parts)) and (found := _bodies(parts, loose, others, missing)):
                matches = [*others, *found]
                break
    return matches


def _is_raised(item: Item) -> bool:
    """Whether it is higher than a marker or a shadow, and plain or so thin that its edges mottle it."""
    return (item.plain or is_mottled(item)) and item.patch.top > item.view.table.height + WALL


def _may_be_a_piece(match: Match) -> bool:
    """What was expected stays itself, unless it was shapeless, or round and may now show a handle."""
    item, shape = match.item, match.fit.solid.shape
    bulky = min(shape.size[:2]) > thresholds.BULKY and shape.size[2] > thresholds.SLENDER
    if not _is_raised(item) or item.extent > thresholds.BODY_SIZE or bulky or shape.noun:
        return False
    return not shape.pieces and (match.key is None or shape.round or shape.kind is Kind.OTHER)


def _choices(members: list[Match]) -> list[list[Match]]:
    """The sets of matches that may be one body, the whole group first."""
    blocks = sorted(filter(_is_block, members), key=lambda match: -len(match.item.pixels))
    sets = [members, *([m for m in members if m is not block] for block in blocks[:_LEFT_OUT])]
    plain = (
        parts
        for parts in sets
        if any(part.item.plain or part.fit.solid.height < thresholds.SLENDER for part in parts)
    )
    return [parts for parts in plain if sum(part.key is not None for part in parts) < 2]


def _is_doubtful(parts: list[Match]) -> bool:
    """Whether the primitives leave enough unexplained to be worth the search for a body."""
    if len(parts) > 1:
        return not all(map(_is_block, parts)) or sum(part.fit.solid.shape.round for part in parts) > 1
    fit, patch = parts[0].fit, parts[0].item.patch
    shape, (_, width, length) = fit.solid.shape, sorted(fit.solid.shape.size)
    if parts[0].item.area < thresholds.FRAGMENT**2 or fit.cost < _EXACT:
        return False
    roof = shape.kind is Kind.PRISM and min(shape.size) > thresholds.MIN_WIDTH
    if roof or (length > 2 * width and width < thresholds.KNOB and not fit.explains):
        return True
    found = residuals(fit.solid, patch)
    depths, outline = np.split(found.gaps * found.used, [found.depth_count])
    outline = np.abs(outline[found.used[found.depth_count :]]) / patch.pixel_size
    astray = np.mean(depths > thresholds.RAISED) + np.count_nonzero(outline > _ASTRAY) / len(patch.outline)
    # A real camera's outline strays all round, where a handle or a neck is a departure from a close fit.
    ragged = min(float(np.median(outline)), 1.2) if len(outline) else 0.0
    return bool(astray > _STRAYS + thresholds.MAX_MISFIT * ragged**2)


def _is_block(match: Match) -> bool:
    """Whether it is plainly a primitive, and wide enough to be handled by itself."""
    fit = match.fit
    known = fit.measured.sides or match.key is not None
    return fit.explains and known and min(fit.solid.shape.size[:2]) > thresholds.SLENDER


def _bodies(parts: list[Match], scraps: list[Item], others: list[Match], missing: list[Solid]) -> list[Match]:
    union = united([*(part.item for part in parts), *scraps], [other.item for other in others])
    cloud = Cloud(union, _floor(union, [other.fit.solid for other in others]))
    fit, rival = fit_body(cloud), _cost_apart(parts)
    keyed = next((part for part in parts if part.key is not None), None)
    key, primitive = keyed and keyed.key, keyed and keyed.fit.solid.shape.kind is not Kind.OTHER
    known = None if primitive else as_turned(cloud, fit, missing)
    if known and known.cost < thresholds.PLAINLY_BETTER * rival:
        return [Match(union, known, key, remembered=True)]
    # A body must beat a single primitive, and nearly match several.
    if fit is None or fit.cost > rival * (thresholds.PLAINLY_BETTER if len(parts) > 1 else _BETTER):
        return []
    if not fit.solid.shape.pieces:
        return [] if primitive else [Match(union, fit, key, remembered=True)]
    if key is None and (both := pot_and_lid(union, fit)):
        return both
    if fit.solid.shape.noun or not (primitive or _is_one_box(fit.solid) or all(map(_stands_alone, parts))):
        return [Match(union, fit, key, remembered=True)]
    return []


def _cost_apart(parts: list[Match]) -> float:
    """The cost of the primitives' fits; infinite unless they explain their masks."""
    costs, sizes = zip(*((part.fit.cost, len(part.item.pixels)) for part in parts), strict=True)
    explained = all(part.fit.explains for part in parts)
    return (
        max(float(np.average(costs, weights=sizes)), GOOD if len(parts) > 1 else 0) if explained else math.inf
    )


def _stands_alone(match: Match) -> bool:
    """Whether it could be an object of its own, if perhaps a partly hidden one."""
    fit = match.fit
    unseen = {int(np.abs(side).argmax()) for side in fit.unseen_sides}
    slender = any(fit.solid.shape.size[axis] < thresholds.SLENDER for axis in {0, 1} - unseen)
    return match.item.is_speck or (fit.explains and not slender)


def _is_one_box(body: Solid) -> bool:
    """Whether the pieces all but fill the box around them, and so only mend a poor fit of that box."""
    boxes = [piece.shape.size for piece in body.pieces if piece.shape.kind is Kind.BOX]
    return sum(map(math.prod, boxes)) > _FULL * math.prod(body.shape.size)


def _floor(item: Item, others: Sequence[Solid]) -> float | None:
    """The height of what it stands on: the table, a tray's floor or a top. None if that is in doubt."""
    middle, bottom = np.median(item.patch.points[:, :2], axis=0), item.patch.bottom
    under = [
        solid
        for solid in others
        if surface_of(solid) < bottom + thresholds.CONTACT and shapely.contains_xy(solid.footprint, *middle)
    ]
    support = max(under, key=surface_of, default=None)
    level = item.view.table.height if support is None else surface_of(support)
    if support is not None and support.shape.kind not in (Kind.TRAY, Kind.MARKER):
        return None  # Its top is hidden, and is better told from the body's bottom.
    return None if item.touches_arm and bottom > level + thresholds.NEAR else level
