"""Building the arrangement that best explains a picture, from the front of the picture to its back.

What is lowest in the picture is nearest or undermost, so it can be placed before what it hides or bears.
Where the result has flaws, the choices made near them are revisited.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Kind
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.evidence import WRONG, PixelEvidence, opened
from robostream_bt.goals.picture.figure import figures
from robostream_bt.goals.picture.flaws import Flaw, find_flaws
from robostream_bt.goals.picture.proposals import PoseGuess, propose
from robostream_bt.goals.picture.refinement import polished
from robostream_bt.perception.images import components, dilate

#: The fewest pixels of one albedo that are worth explaining, and the least gain that places an object.
_LEAST_PATCH, _LEAST_GAIN = 20, 60.0
#: An object is tried on a patch if its albedo fits this share of it.
_ALBEDO_SHARE = 0.4
#: A proposal is worth revisiting if it gains this share of what the chosen one does.
_RIVAL = 0.6
#: How many other arrangements are built to mend a flawed or incomplete one, and to test a doubtful one.
_RETRIES, _RETRIES_IN_DOUBT = 12, 6
#: With more flaws than this, the picture is of something else.
_HOPELESS = 8
#: A choice may have caused a flaw within this many pixels of its patch.
_NEAR = 6
#: In comparing arrangements, a flaw weighs as much as this many unexplained pixels.
_FLAW = 30.0


@dataclass(frozen=True, eq=False)
class _Draft:
    """An arrangement in the making.

    Attributes:
        shelved: pixels that nothing could explain when their turn came.
        rivals: the drafts that other choices along the way would have led to.
    """

    canvas: Canvas
    shelved: Array
    rivals: tuple[_Rival, ...] = ()

    def choosing(self, proposal: PoseGuess) -> _Draft:
        return replace(self, canvas=self.canvas.adding(proposal.id, proposal.solid))


@dataclass(frozen=True, eq=False)
class _Rival:
    """Another answer to a patch, or None to leave it for later. Its merit is its share of the best gain."""

    before: _Draft
    patch: Array
    proposal: PoseGuess | None
    merit: float

    def draft(self) -> _Draft:
        if self.proposal is None:
            return replace(self.before, shelved=self.before.shelved | self.patch)
        return self.before.choosing(self.proposal)


def explain(evidence: PixelEvidence, shadows_last: bool = False) -> tuple[Canvas, list[Flaw]]:
    """The best arrangement found, and what is still wrong with it.

    With ``shadows_last``, what may be a shadow gets only the objects that are left over. On a grey table, a
    shadow looks like the side of something white.
    """
    draft = _complete(_Draft(Canvas.of(evidence, {}), dilate(evidence.shadowed, 2) & shadows_last))
    best = polished(draft.canvas)
    found, rivals = find_flaws(best), list(draft.rivals)
    for retry in range(_RETRIES):
        if len(found) > _HOPELESS or (retry >= _RETRIES_IN_DOUBT and not found and not _unplaced(best)):
            break
        if not (worthy := _implicated(rivals, best, found)):
            break
        rivals.remove(rival := max(worthy, key=lambda rival: rival.merit))
        other = _complete(replace(rival.draft(), rivals=()))
        if other.canvas.cost < draft.canvas.cost + _FLAW * (1 + len(found)):
            others = find_flaws(canvas := polished(other.canvas))
            if canvas.cost + _FLAW * len(others) < best.cost + _FLAW * len(found):
                draft, best, found, rivals = other, canvas, others, [*rivals, *other.rivals]
    return best, found


def _implicated(rivals: list[_Rival], canvas: Canvas, found: list[Flaw]) -> list[_Rival]:
    """The rivals that would change a flawed or doubtful part, or take the object there elsewhere."""
    where = np.any([flaw.where for flaw in found] or [_doubts(canvas)], axis=0)
    near, ids = dilate(where, _NEAR), {id for id in canvas.solids if (canvas.mask(id) & where).any()}
    return [r for r in rivals if (r.patch & near).any() or (r.proposal is not None and r.proposal.id in ids)]


def _doubts(canvas: Canvas) -> Array:
    """Where a flawless arrangement may still be wrong: stray edges, and the albedo of a missing object."""
    albedos = [canvas.evidence.albedos[id].misfit < WRONG for id in _unplaced(canvas)]
    return np.any([canvas.stray_edges, *(opened(albedo & (canvas.labels > 0)) for albedo in albedos)], axis=0)


def _complete(draft: _Draft) -> _Draft:
    """Place whatever else the picture shows: first by its albedo, then by any trace that is left."""
    while (patch := _next_patch(draft)) is not None:
        draft = _answer(draft, patch)
    while True:
        for patch in _traces(draft.canvas):
            if (answered := _answer(draft, patch)).canvas is not draft.canvas:
                draft = answered
                break
        else:
            return draft


def _answer(draft: _Draft, patch: Array) -> _Draft:
    canvas, world = draft.canvas, draft.canvas.evidence.world
    proposals = [
        proposal
        for id in _unplaced(canvas)
        if np.mean(canvas.evidence.albedos[id].misfit[patch] < WRONG) > _ALBEDO_SHARE
        for proposal in propose(canvas, id, figures(world[id].solid), patch)
        if proposal.gain > _LEAST_GAIN
    ]
    later = _Rival(draft, patch, None, _RIVAL)
    if not proposals:
        return later.draft()
    best, *others = ranked = sorted(proposals, key=lambda proposal: -proposal.gain)
    rivals = [later]
    for rank, other in enumerate(others, 1):
        if (merit := other.gain / best.gain) >= _RIVAL:
            novel = not any(other.is_variant_of(better) for better in ranked[:rank])
            rivals.append(_Rival(draft, patch, other, merit if novel else merit / 2))
    return replace(draft.choosing(best), rivals=(*draft.rivals, *rivals))


def _next_patch(draft: _Draft) -> Array | None:
    """The lowest patch in the picture that is unexplained and has the albedo of an unplaced object."""
    canvas, lowest, patch = draft.canvas, -1, None
    open_ = canvas.wrong & ~draft.shelved
    for id in _unplaced(canvas):
        labels, count = components(opened(open_ & (canvas.evidence.albedos[id].misfit < WRONG)), _LEAST_PATCH)
        if count and (last := int(np.flatnonzero(labels)[-1])) > lowest:
            lowest, patch = last, labels == labels.flat[last]
    return patch


def _traces(canvas: Canvas) -> Iterator[Array]:
    """Shelved patches, and edges across a face, which are all that a cube shows in a tray of its colour."""
    if _unplaced(canvas):
        labels, count = components(canvas.wrong | dilate(canvas.stray_edges, 2), 3 * _LEAST_PATCH)
        yield from (labels == number for number in range(count, 0, -1))
        world = canvas.evidence.world
        missing = {world[id].color for id in _unplaced(canvas)}
        trays = [id for id, solid in canvas.solids.items() if solid.shape.kind is Kind.TRAY]
        yield from (canvas.mask(id) for id in trays if world[id].color in missing)


def _unplaced(canvas: Canvas) -> list[str]:
    return [id for id in canvas.evidence.albedos if id not in canvas.solids]
