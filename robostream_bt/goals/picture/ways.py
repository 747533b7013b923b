"""Which way up a picture shows an object that has much the same outline on another of its sides.

A squat cylinder that was measured a little thin fills its picture better on its side. So the ways up are
compared with each allowed the size that suits it best, which leaves the faces and edges to decide. Nothing
but size tells a box's ways apart, so one of them must be clearly the best.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import DENSE, Figure, figures
from robostream_bt.goals.picture.image_file import ForeignPicture
from robostream_bt.goals.picture.physics import bears_loads, is_possible
from robostream_bt.goals.picture.pose_fit import Fitter
from robostream_bt.goals.picture.refinement import AROUND, TELLING
from robostream_bt.memory import contact

#: Two ways up can be mistaken for each other if their heights differ by less than this (m).
_ALIKE = 0.008
#: The share of its score by which a round object must fit better on another side. Its shading misleads.
_TURNED_OVER = 0.1
#: The errors (m) that are tried in each measured side; in a box, only the lesser ones.
_SIZE_ERRORS = (-0.004, -0.002, 0.002, 0.004)


def righted(canvas: Canvas) -> Canvas:
    """The arrangement with each such object the way up that fits best.

    Raises:
        ForeignPicture: if an object would have to be turned over but fits hardly better so, or if a box
            fits about as well on two of its sides.
    """
    for id, solid in list(canvas.solids.items()):
        if solid.shape.kind not in (Kind.BOX, Kind.CYLINDER, Kind.PRISM):
            continue
        if solid.shape.kind is Kind.BOX and canvas.evidence.world[id].partial:
            continue  # Its sides may differ only in what was guessed of them.
        rest = canvas.without(id)
        if (better := _best_way(rest, id, solid)) is not solid:
            canvas = rest.adding(id, better)
    return canvas


def _best_way(rest: Canvas, id: str, solid: Solid) -> Solid:
    world = rest.evidence.world
    present, *others = (way.solid for way in figures(world[id].solid))
    loaded = any(
        id in contact.supports(other, {id: solid}, world.table_height) for other in rest.solids.values()
    )
    ways = [
        way
        for way in (present, *others)
        if abs(way.height - solid.height) < _ALIKE and (bears_loads(way) or not loaded)
    ]
    if len(ways) < 2:
        return solid
    fits = [(*_fit(rest, id, way, solid), way) for way in ways]
    possible = [fit for fit in fits if is_possible(rest, fit[1])]
    if not possible:
        return solid
    most, best, _ = max(possible, key=lambda fit: fit[0])
    lead = max(TELLING, _TURNED_OVER * most * solid.shape.round)
    rivals = [way for gain, fitted, way in possible if fitted is not best and most - gain < lead]
    if any(way is present or solid.shape.kind is Kind.BOX for way in rivals):
        raise ForeignPicture(f"the picture does not make clear which way up {world.name(id)} is")
    return solid if np.allclose(best.pose.rotation[2], solid.pose.rotation[2], atol=0.1) else best


def _fit(rest: Canvas, id: str, way: Solid, near: Solid) -> tuple[float, Solid]:
    """The most that this way up explains at any likely size, and its pose there, at the measured size."""
    centers = near.center[:2] + AROUND * near.radius

    def fitter(solid: Solid) -> Fitter:
        return Fitter.among(rest, id, Figure.of(solid, DENSE), near.bottom, centers)

    def polish(own: Fitter, start: Array) -> tuple[float, Array, Solid]:
        placement = own.polish(start)
        return own.gain(placement), placement, own.figure.solid

    measured = fitter(way)
    gain, placement, sized = polish(measured, max(measured.search(centers), key=measured.gain))
    errors = _SIZE_ERRORS[1:3] if way.shape.kind is Kind.BOX else _SIZE_ERRORS
    for sides in np.array([(1, 1, 0), (0, 0, 1)]) if way.shape.round else np.eye(3):
        tried = [polish(fitter(_grown(sized, sides * error)), placement) for error in errors]
        gain, placement, sized = max([(gain, placement, sized), *tried], key=lambda fit: fit[0])
    return gain, measured.solid(placement)


def _grown(solid: Solid, extra: Array) -> Solid:
    return Solid(replace(solid.shape, size=tuple(solid.shape.size + extra)), solid.pose)
