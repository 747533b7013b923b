"""Holding a finished arrangement against the picture. A goal is made only from one that has no flaw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skimage.segmentation import find_boundaries

from robostream_bt.geometry import Array, Kind
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.evidence import WRONG, opened
from robostream_bt.goals.picture.physics import is_balanced, is_possible
from robostream_bt.goals.picture.refinement import is_determined
from robostream_bt.perception.chromaticity import color_name, color_of, could_be
from robostream_bt.perception.images import components, dilate, erode

#: An unexplained patch of this many pixels is something. The smallest object takes up six times as many.
_SOMETHING = 30
#: An edge of this many pixels across a face belongs to something.
_STRAY_EDGE = 20
#: An object must show this many pixels to be placed by them.
_LEAST_SHOWN = 50
#: The picture must have an edge of this strength along an object's outline,
_FAINT_EDGE = 0.45
#: but for this share of it, or on a short outline this many pixels.
_GAPS, _GAP = 0.08, 6


@dataclass(frozen=True, eq=False)
class Flaw:
    """What is wrong, in words for the user, and the pixels that show it."""

    cause: str
    where: Array


def find_flaws(canvas: Canvas, slack: int = 0) -> list[Flaw]:
    """Whatever the arrangement leaves unexplained, or claims without ground.

    With ``slack``, an outline may lie so many more pixels from its edge, but must then have one all round.
    """
    return [
        *_unexplained(canvas),
        *(flaw for id in canvas.solids for flaw in _ungrounded(canvas, id, slack)),
    ]


def _unexplained(canvas: Canvas) -> Iterator[Flaw]:
    labels, count = components(opened(canvas.wrong & ~_shadows(canvas) & ~_fringes(canvas)), _SOMETHING)
    patches, lit = (labels == number + 1 for number in range(count)), ~canvas.evidence.shaded
    for patch in sorted(patches, key=lambda patch: (np.sum(patch & lit), patch.sum()), reverse=True):
        own = erode(patch) & lit  # without its shadow
        albedo = color_of(
            canvas.evidence.color[:, own if own.sum() >= _SOMETHING else erode(patch)].T.clip(0, 255)
        )
        word = color_name(albedo)
        known = any(thing.color == word for thing in canvas.evidence.world.things.values())
        verdict = f"no {word} object on the table accounts for" if known else "is not on the table now"
        if (dilate(patch, 2) & ~canvas.evidence.on_table).any():
            verdict += "; was it taken with this camera where it stands now, and with the arm at home?"
        yield Flaw(f"the picture shows something {word} {_whereabouts(canvas, patch)} that {verdict}", patch)


def _fringes(canvas: Canvas) -> Array:
    """Two pixels to either side of each outline, across which blur and compression smear colours."""
    return dilate(find_boundaries(canvas.labels))


def _shadows(canvas: Canvas) -> Array:
    """Darker table that something may have cast, unless a missing object has that very colour.

    It adjoins an object, the robot, the table's edge, or a shadow that lies there now too.
    """
    evidence = canvas.evidence
    shaded = canvas.wrong & evidence.shaded & (canvas.labels == 0)
    for id in evidence.albedos.keys() - canvas.solids.keys():
        shaded &= evidence.albedos[id].misfit > WRONG
    if evidence.patterned:  # which cuts a shadow into pieces
        return shaded
    labels, _ = components(shaded, 1)
    sources = (canvas.labels > 0) | ~evidence.on_table | (evidence.shadowed & (evidence.backdrop < WRONG))
    return shaded & np.isin(labels, labels[dilate(sources, 3)])


def _ungrounded(canvas: Canvas, id: str, slack: int) -> Iterator[Flaw]:
    solid, shown, rest = canvas.solids[id], canvas.mask(id), canvas.without(id)
    name = canvas.evidence.world.name(id)
    if shown.sum() < _LEAST_SHOWN or not is_determined(rest, id, solid):
        yield Flaw(f"too little of {name} shows in the picture to tell where it stands", shown)
    elif not (is_possible(rest, solid) and is_balanced(rest, solid)):
        yield Flaw(f"nothing on the table could hold {name} where the picture shows it", shown)
    elif solid.shape.kind is not Kind.OTHER and not _has_its_shape(canvas, id, slack):
        there = _whereabouts(canvas, shown)
        yield Flaw(f"what the picture shows {there} has the colour of {name}, but not its shape", shown)


def _has_its_shape(canvas: Canvas, id: str, slack: int) -> bool:
    """Whether the picture has edges along its outline, where it meets another albedo, and none across it."""
    evidence, shown, things = canvas.evidence, canvas.mask(id), canvas.evidence.world.things
    alike = [
        bool(could_be(np.array(things[other].rgb, np.float32), things[id].rgb)) for other in canvas.solids
    ]
    other_albedo = np.where(canvas.labels > 0, ~np.array([False, *alike])[canvas.labels], evidence.on_table)
    camouflaged = (evidence.backdrop < WRONG) & (canvas.misfit < WRONG)
    outline = shown & dilate(other_albedo) & ~camouflaged
    # A white side in shade makes hardly an edge on a grey table, but the table's own colour ends there.
    table_ends = find_boundaries(opened(evidence.backdrop < WRONG), mode="outer")
    gaps = np.sum(outline & ~dilate((np.abs(evidence.edges) > _FAINT_EDGE) | table_ends, 1 + slack))
    strays = canvas.stray_edges & shown
    if strays.any() and _touches_its_like(canvas, id):
        return False  # Edges alone say which of the two is in front, so none may be left over.
    strays &= ~_shadow_edges(canvas, id) & (erode(shown, 2 + slack) if slack else shown)
    allowed = _GAP / 2 if slack else max(_GAPS * outline.sum(), _GAP)
    return bool(gaps <= allowed and strays.sum() < _STRAY_EDGE)


def _shadow_edges(canvas: Canvas, id: str) -> Array:
    """Where light and shade may meet on an object. In a tray of a colour of its own, that is anywhere."""
    world, shown = canvas.evidence.world, canvas.mask(id)
    alone = sum(thing.color == world[id].color for thing in world.things.values()) == 1
    if alone and canvas.solids[id].shape.kind is Kind.TRAY:
        return shown
    return dilate(canvas.evidence.albedos[id].shadowed & shown, 2)


def _touches_its_like(canvas: Canvas, id: str) -> bool:
    """Whether, trays aside, it meets an object of its own colour in the picture."""
    world, around = canvas.evidence.world, dilate(canvas.mask(id))
    blocks = [other for other, solid in canvas.solids.items() if solid.shape.kind is not Kind.TRAY]
    alike = [other for other in blocks if other != id and world[other].color == world[id].color]
    return id in blocks and any((canvas.mask(other) & around).any() for other in alike)


def _whereabouts(canvas: Canvas, patch: Array) -> str:
    part, full = canvas.evidence.camera, canvas.evidence.world.intrinsics
    row, column = np.add(np.argwhere(patch).mean(axis=0), (full.cy - part.cy, full.cx - part.cx))
    return f"at pixel ({column:.0f}, {row:.0f})"
