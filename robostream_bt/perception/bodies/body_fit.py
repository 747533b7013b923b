"""Choose the body that explains a mask best."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

import numpy as np

from robostream_bt.geometry import Solid
from robostream_bt.perception.bodies.body_frames import body_of
from robostream_bt.perception.bodies.built import built_fits
from robostream_bt.perception.bodies.cloud import Cloud
from robostream_bt.perception.bodies.handled import handled_forms
from robostream_bt.perception.bodies.toppled import toppled_forms
from robostream_bt.perception.bodies.turned import lying_forms, standing_forms
from robostream_bt.perception.fitting.alignment import Fit, Measured
from robostream_bt.perception.fitting.forms import Form, refined
from robostream_bt.perception.fitting.residuals import Residuals, residuals
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.sightings import compare
from robostream_bt.perception.thresholds import CONTACT, MAX_MISFIT, PLAINLY_BETTER, SLENDER
from robostream_bt.perception.tokens import Expectation

#: A fit of this cost leaves little but noise, and ends the search. One of the second is no fit.
GOOD, POOR = 1.35, 2.0
_TRIES = 3  # of the guesses, best first
_SPARSITY = 3  # of the samples by which guesses are ranked
_PROMISING = 3.5  # the cost of a guess that is refined before any more are ranked
_EXACT = 1.0  # the cost of a fit that no other family would better
_USELESS = 8.0  # the cost of a guess that refining will not save
_HOPELESS = 3.5  # Nor does it lower a cost by more than this factor.
_LEAST_SHOWN = 5  # samples that a body must get right where any one of its pieces is wrong
_PER_PIECE = 1.03  # the factor by which each further piece must lower the cost


def fit_body(cloud: Cloud, any_form: bool = True) -> Fit | None:
    """The body of several pieces that explains the mask, if any does. A framed one is preferred.

    Args:
        any_form: whether to build one of boxes and cylinders if no known form fits, which costs most.
    """
    # What is flat shows little but its outline, which boxes and discs follow best.
    flat = cloud.patch.top - cloud.base < SLENDER
    searches = (_built, _guessed) if flat else (_guessed, _built) if any_form else (_guessed,)
    fits: list[Fit] = []
    for search in searches:
        fits = fits if _is_settled(fits) else search(cloud, fits)
    best = min(fits, key=_handicapped, default=None)
    return best and in_view(best, cloud.item)


def _guessed(cloud: Cloud, fits: list[Fit]) -> list[Fit]:
    """With the fits that the families of first guesses lead to."""
    for cost, start in _guesses(cloud):
        if cost < _limit(fits):
            fits = fits + _explaining(*refined(start, cloud.patch, cloud.floor), cloud)
        if _is_settled(fits, _EXACT if cost < _PROMISING else GOOD):
            break
    return fits


def _built(cloud: Cloud, fits: list[Fit]) -> list[Fit]:
    """With fits of ever more boxes and cylinders."""
    for form, found in built_fits(cloud, _limit(fits)):
        fits = fits + _explaining(form, found, cloud)
        if found.cost < GOOD:
            break
    return fits


def as_assembled(pieces: list[Solid], item: Item) -> Fit:
    """The body that these primitives make as they are."""
    body = body_of(pieces)
    found = residuals(body, item.patch)
    return in_view(Fit(body, found.misfit, found.cost, Measured()), item)


def in_view(fit: Fit, item: Item) -> Fit:
    """The fit of a body, taken for measured all round if little of it is hidden."""
    seen = compare(item.view, Expectation(fit.solid, item.rgb)).sighting()
    whole = fit.explains and seen.blocked + seen.absent < 2 * MAX_MISFIT
    return replace(fit, measured=Measured(whole, whole, whole))


def _guesses(cloud: Cloud) -> Iterator[tuple[float, Form]]:
    """The best few with their costs, and not all of one family. Ranking them is most of the work.

    So a family's best comes at once if it is promising, and the later families may never be needed.
    """
    later, patch, tries = [], cloud.patch.blunt().sparse(_SPARSITY), _TRIES
    for family in (standing_forms, lying_forms, handled_forms, toppled_forms):
        costed = sorted(((form.against(patch).cost, form) for form in family(cloud)), key=itemgetter(0))
        later += costed[: _TRIES - 1]
        if costed and costed[0][0] < _PROMISING:
            later.remove(costed[0])
            tries -= 1
            yield costed[0]
    yield from sorted(later, key=itemgetter(0))[: max(tries, 0)]


def _explaining(form: Form, found: Residuals, cloud: Cloud) -> list[Fit]:
    """The fit, unless it is poor, floats, or adds to one primitive only what the camera does not see."""
    pieces, floor = form.pieces, cloud.floor
    grounded = floor is None or abs(min(piece.bottom for piece in pieces) - floor) < CONTACT
    if not (grounded and found.misfit <= MAX_MISFIT and found.cost < POOR):
        return []
    mended = (np.count_nonzero(residuals(piece, cloud.patch).wrong & ~found.wrong) for piece in pieces)
    shown = len(pieces) == 1 or min(mended) >= _LEAST_SHOWN
    return [Fit(body_of(pieces), found.misfit, found.cost, Measured())] if shown else []


def _limit(fits: list[Fit]) -> float:
    """The cost from which a guess will not beat these."""
    return min([_USELESS, *(_HOPELESS * fit.cost for fit in fits)])


def _is_settled(fits: list[Fit], cost: float = GOOD) -> bool:
    return any(fit.cost < cost and _is_framed(fit) for fit in fits)


def _handicapped(fit: Fit) -> float:
    return fit.cost * _PER_PIECE ** len(fit.solid.pieces) / (PLAINLY_BETTER if _is_framed(fit) else 1)


def _is_framed(fit: Fit) -> bool:
    return fit.solid.shape.framed or not fit.solid.shape.pieces
