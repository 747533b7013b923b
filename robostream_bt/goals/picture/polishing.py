"""The last adjustment of each pose, once it is known what bears the object and what hides it."""

from __future__ import annotations

from itertools import product

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import Figure
from robostream_bt.goals.picture.fitting import GRID, Fitter
from robostream_bt.goals.picture.physics import is_possible
from robostream_bt.memory import contact

#: An object that shows less than this share of itself was first fitted to edges that were not its own.
_IN_VIEW = 0.9
_AROUND = np.array(list(product((-1, -0.5, 0, 0.5, 1), repeat=2))) * 1.5 * GRID


def polished(canvas: Canvas) -> Canvas:
    """The same arrangement, with each object set down on its supports and fitted among all the others."""
    for id in sorted(canvas.solids, key=lambda id: canvas.solids[id].bottom):
        rest = canvas.without(id)
        solid = _set_down(rest, canvas.solids[id])
        figure, placement = Figure.of(solid), np.array([*solid.center[:2], 0.0])
        centers = placement[:2] + _AROUND * solid.radius
        fitter = Fitter.among(rest, id, figure, solid.bottom, centers)
        if rest.share_in_view(solid) < _IN_VIEW:
            placement = _best(fitter, [placement, *fitter.search(centers)])
        canvas = rest.adding(id, fitter.solid(fitter.polish(placement)))
    return canvas


def _set_down(canvas: Canvas, solid: Solid) -> Solid:
    """Moved along the line of sight, which leaves it where it is in the picture, until it touches."""
    world = canvas.evidence.world
    names = contact.supports(solid, canvas.solids, world.table_height)
    floors = [contact.floor_of(canvas.solids[name]) for name in names if name in canvas.solids]
    if not floors:
        return solid
    sight = world.camera.position - solid.center
    return solid.moved(solid.pose.shifted(sight * (np.mean(floors) - solid.bottom) / sight[2]))


def _best(fitter: Fitter, placements: list[Array]) -> Array:
    possible = placements[:1] + [p for p in placements[1:] if is_possible(fitter.canvas, fitter.solid(p))]
    return possible[int(np.argmax(np.add(*fitter.scores(np.array(possible)))))]
