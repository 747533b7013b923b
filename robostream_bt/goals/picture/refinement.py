"""The last adjustment of each pose, once it is known what bears the object and what hides it."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from robostream_bt.geometry import WALL, Array, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.symmetry import same_place, turn_between
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import DENSE, Figure
from robostream_bt.goals.picture.physics import is_possible
from robostream_bt.goals.picture.pose_fit import GRID, Fitter
from robostream_bt.memory import contact
from robostream_bt.perception.images import erode

#: An object that shows less than this share of itself was first fitted to edges that were not its own.
_IN_VIEW = 0.9
AROUND = np.array(list(product((-1, -0.5, 0, 0.5, 1), repeat=2))) * 1.5 * GRID
#: The picture tells two placements apart if their scores differ by this many pixels.
TELLING = 20.0
#: What shows must be wider than the blur, of this many pixels, at its two sides.
_BLUR = 3
#: It must tell a place on the table from these others (m, m, rad), which would miss what was meant.
_MISSES = np.array(
    [(0.008 * math.cos(way), 0.008 * math.sin(way), 0) for way in np.arange(12) * math.tau / 12]
    + [(0, 0, math.radians(turn)) for turn in (-15, 15)]
)


def polished(canvas: Canvas) -> Canvas:
    """The same arrangement, with each object set down on its supports and fitted among all the others."""
    for id in sorted(canvas.solids, key=lambda id: canvas.solids[id].bottom):
        rest = canvas.without(id)
        canvas = rest.adding(id, _refitted(rest, id, _set_down(rest, canvas.solids[id])))
    return canvas


def is_determined(rest: Canvas, id: str, solid: Solid) -> bool:
    """Whether the picture fixes a place on the table, or at least agrees with leaving the object alone."""
    world = rest.evidence.world
    if solid.bottom > world.table_height + WALL / 2 or rest.share_in_view(solid) >= _IN_VIEW:
        return True
    if same_place(solid, world[id].solid, WALL, math.radians(5)):
        return True
    fitter, placement = _fitter(rest, id, solid)
    misses = _MISSES if fitter.figure.period else _MISSES[_MISSES[:, 2] == 0]
    own, *others = np.add(*fitter.scores(np.vstack([placement, placement + misses])))
    return bool(own - max(others) > TELLING and erode(rest.adding(id, solid).mask(id), _BLUR).any())


def _fitter(rest: Canvas, id: str, solid: Solid) -> tuple[Fitter, Array]:
    centers = solid.center[:2] + AROUND * solid.radius
    return Fitter.among(rest, id, Figure.of(solid, DENSE), solid.bottom, centers), np.array(
        [*solid.center[:2], 0.0]
    )


def _refitted(rest: Canvas, id: str, solid: Solid) -> Solid:
    """A partly hidden object is sought afresh, and left where it stands now if the picture allows that."""
    fitter, placement = _fitter(rest, id, solid)
    if rest.share_in_view(solid) >= _IN_VIEW:
        return fitter.solid(fitter.polish(placement))
    found = fitter.search(placement[:2] + AROUND * solid.radius)
    options = [placement, *(other for other in found if is_possible(rest, fitter.solid(other)))]
    best = fitter.polish(max(options, key=fitter.gain))
    now = rest.evidence.world[id].solid
    if same_place(now, solid, solid.radius / 2, math.pi) and abs(now.bottom - solid.bottom) < WALL / 2:
        unmoved = np.array([*now.center[:2], turn_between(solid, now)])
        best = unmoved if fitter.gain(best) - fitter.gain(unmoved) < TELLING else best
    return fitter.solid(best)


def _set_down(canvas: Canvas, solid: Solid) -> Solid:
    """Moved along the line of sight, which leaves it where it is in the picture, until it touches."""
    world = canvas.evidence.world
    names = contact.supports(solid, canvas.solids, world.table_height)
    floors = [floor_of(canvas.solids[name]) for name in names if name in canvas.solids]
    if not floors:
        return solid
    sight = world.camera.position - solid.center
    return solid.moved(solid.pose.shifted(sight * (np.mean(floors) - solid.bottom) / sight[2]))
