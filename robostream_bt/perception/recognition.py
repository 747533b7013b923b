"""Let memory condition perception: find the expected objects among the masks, and fit their known shapes.

An expectation is only ever a starting point for a fit. It is accepted if the pixels bear it out.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.alignment import Fit, align
from robostream_bt.perception.assembly import lies_on
from robostream_bt.perception.fitting import floor_under
from robostream_bt.perception.items import Item
from robostream_bt.perception.paint import could_be
from robostream_bt.perception.sightings import compare
from robostream_bt.perception.tokens import Expectation

_LIKE_SIZE = 1.35  # the factor by which a size that was first guessed from part of an object may be off


@dataclass(frozen=True, eq=False)
class Match:
    """An item with the fit to report, and the key of the expectation that it answers, if any."""

    item: Item
    fit: Fit
    key: str | None = None


def recognize(items: list[Item], expected: Mapping[str, Expectation]) -> list[Match]:
    """One match for each object. No key is used twice."""
    nearby = {item: [key for key, known in expected.items() if _is_near(item, known)] for item in items}
    offers = [
        match for item in items for key in nearby[item] if (match := _as_known(item, key, expected[key]))
    ]
    matches: list[Match] = []
    left = list(items)

    def open_keys(item: Item) -> dict[str, Expectation]:
        return {key: expected[key] for key in nearby[item] if all(match.key != key for match in matches)}

    for offer in sorted(offers, key=lambda offer: _rank(offer, expected)):
        if offer.item in left and offer.key in open_keys(offer.item):
            left.remove(offer.item)
            matches.append(offer)
    for item in list(left):
        if parts := _split(item, open_keys(item)):
            left.remove(item)
            matches += parts
    for index, match in enumerate(matches):
        if pieces := [item for item in left if match.key in nearby[item] and lies_on(item, match.fit.solid)]:
            left = [item for item in left if item not in pieces]
            matches[index] = _rejoined(match, pieces, expected)
    matches = [_remeasured(match) for match in matches]
    for item in left:
        alike = (key for key, known in open_keys(item).items() if _resembles(item.fit, known.solid))
        matches.append(Match(item, item.fit, next(alike, None)))
    return matches


def _is_near(item: Item, known: Expectation) -> bool:
    close = signed_distance(known.solid, item.patch.points[::3]) < thresholds.NEAR
    return bool(close.mean() > 0.1 and could_be(np.array(item.rgb, np.float32), known.rgb))


def _rank(offer: Match, expected: Mapping[str, Expectation]) -> tuple[int, float]:
    """Large masks first, so that a piece does not take its object's key; then good fits near their place."""
    moved = np.linalg.norm(offer.fit.solid.center - expected[str(offer.key)].solid.center)
    return -len(offer.item.pixels), offer.fit.cost + float(moved) / thresholds.NEAR


def _as_known(item: Item, key: str, known: Expectation, start: Solid | None = None) -> Match | None:
    """The known shape fitted to the mask, if it explains it, stays near, and stands in no empty space."""
    view = item.view
    on_table = abs(known.solid.bottom - view.table.height) < thresholds.CONTACT
    floor = floor_under(item.patch, view.table.height) if on_table else None
    fit = align(start or known.solid, item.patch, resize=False, floor=floor)
    if not fit.explains or np.linalg.norm(fit.solid.center - known.solid.center) > thresholds.NEAR:
        return None
    seen = compare(view.frame, view.camera_pose, replace(known, solid=fit.solid), view.arm, view.table.noise)
    if seen.absent.sum() > 0.5 * seen.present.sum() + thresholds.MAX_MISFIT * len(seen.pixels):
        return None
    return Match(item, fit, key)


def _split(item: Item, candidates: Mapping[str, Expectation]) -> list[Match]:
    """Share a mask out among several expected objects, if each explains its part. Twins look like one."""
    solids = {key: known.solid for key, known in candidates.items()}
    while len(solids) > 1:
        parts = dict(zip(solids, item.shared_out(list(solids.values())), strict=True))
        fits = {key: part and align(solids[key], part.patch, resize=False) for key, part in parts.items()}
        moved = [fit.solid if fit else solids[key] for key, fit in fits.items()]
        found = {
            key: part and _as_known(part, key, candidates[key], start)
            for key, part, start in zip(solids, item.shared_out(moved), moved, strict=True)
        }
        matches = [match for match in found.values() if match]
        if len(matches) == len(solids) and not _interpenetrate([match.fit.solid for match in matches]):
            return [replace(match, fit=replace(match.fit, measured=_UNMEASURABLE)) for match in matches]
        del solids[
            min(
                solids,
                key=lambda key: (found[key] is not None, len(part.pixels) if (part := parts[key]) else 0),
            )
        ]
    return []


_UNMEASURABLE = (False, False, True)


def _interpenetrate(solids: list[Solid]) -> bool:
    """Whether one reaches well into another, as two places of the same object may."""
    inner = [(solid.vertices + solid.center) / 2 for solid in solids]
    return any(
        signed_distance(solid, points).min() < 0
        for index, solid in enumerate(solids)
        for other, points in enumerate(inner)
        if other != index
    )


def _rejoined(match: Match, pieces: list[Item], expected: Mapping[str, Expectation]) -> Match:
    union, key = match.item.joined(pieces), str(match.key)
    return _as_known(union, key, expected[key], match.fit.solid) or replace(match, item=union)


def _remeasured(match: Match) -> Match:
    """With the size as measured now, if this view shows all of it."""
    if match.fit.measured == _UNMEASURABLE:
        return match
    patch, known = match.item.patch, match.fit.solid
    if known.shape.kind is Kind.OTHER:
        return match
    fresh = align(known, patch, resize=True, floor=floor_under(patch, match.item.view.table.height))
    return replace(match, fit=fresh) if fresh.whole and fresh.explains else match


def _resembles(fit: Fit, known: Solid) -> bool:
    """Whether a well seen object is at the place and of about the size of one whose shape does not fit it."""
    if not (fit.whole or known.shape.kind is Kind.OTHER):
        return False
    ratios = _extents(fit.solid) / _extents(known)
    near = np.linalg.norm(fit.solid.center - known.center) <= thresholds.NEAR
    return bool(near and ratios.max() < _LIKE_SIZE and ratios.min() > 1 / _LIKE_SIZE)


def _extents(solid: Solid) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
    return np.array([solid.height, *sorted(solid.shape.size)])
