"""The physically possible places of one object that would explain one patch of the picture."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import shapely

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_bt.geometry.symmetry import SAME_SIDE, is_upright, same_place
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import Figure
from robostream_bt.goals.picture.fitting import GRID, Fitter
from robostream_bt.memory import contact
from robostream_bt.perception.images import Window

#: Fitted solids may seem to intersect by this much (m).
_INTERSECTION = 0.004
#: An object's centre is sought up to this share of its radius beyond the patch, and beyond its support.
_REACH = 0.6
#: A gain counts for this share if the object would have to be turned over, or would tip as things stand.
_UNLIKELY = 0.9
#: Placements closer than this (m) are one proposal.
_SAME = 0.006


@dataclass(frozen=True, eq=False)
class Proposal:
    """An object at a place, and how many more pixels it explains there."""

    id: str
    figure: Figure
    placement: Array
    level: float
    gain: float

    @property
    def solid(self) -> Solid:
        return self.figure.at(self.placement, self.level)


def propose(canvas: Canvas, id: str, ways: list[Figure], patch: Array) -> list[Proposal]:
    """For each way up and each height at which the object could stand, its best places on the patch."""
    found: list[Proposal] = []
    pixels = np.argwhere(patch)[:, ::-1]
    for figure in ways:
        for level, ground in _levels(canvas, figure):
            centers = _centers(canvas, figure, level, pixels)
            if ground is not None:
                centers = centers[shapely.contains_xy(ground, *centers.T)]
            if not len(centers):
                continue
            fitter = Fitter.among(canvas, id, figure, level, window_around(canvas, figure, level, centers))
            for placement in fitter.search(centers):
                solid = fitter.solid(placement)
                if not is_possible(canvas, solid) or any(_repeats(solid, other.solid) for other in found):
                    continue
                gain = canvas.gain(id, solid) + float(fitter.scores(placement[None])[1][0])
                doubts = (figure is not ways[0]) + (not is_balanced(canvas, solid))
                found.append(Proposal(id, figure, placement, level, gain * _UNLIKELY**doubts))
    return found


def window_around(canvas: Canvas, figure: Figure, level: float, centers: Array) -> Window:
    """The part of the picture that the figure can cover near these (N, 2) centres."""
    reach = (1 + 2 * GRID) * figure.solid.radius
    xs, ys = zip(centers.min(axis=0) - reach, centers.max(axis=0) + reach, strict=True)
    corners = np.array([(x, y, z) for x in xs for y in ys for z in (level, level + figure.solid.height)])
    return canvas.evidence.camera.window(canvas.evidence.world.camera.local(corners), margin=3)


def is_possible(canvas: Canvas, solid: Solid) -> bool:
    """Whether the solid rests on something, and takes up no other's space."""
    supported = contact.supports(solid, canvas.solids, canvas.evidence.world.table_height)
    return bool(supported) and not any(collide(solid, other) for other in canvas.solids.values())


def is_balanced(canvas: Canvas, solid: Solid) -> bool:
    """Whether its centre is over what it rests on."""
    names = contact.supports(solid, canvas.solids, canvas.evidence.world.table_height)
    if names == (contact.TABLE,):
        return True
    contacts = [canvas.solids[name].footprint.intersection(solid.footprint) for name in names]
    return bool(shapely.union_all(contacts).convex_hull.dwithin(shapely.Point(solid.center), _INTERSECTION))


def collide(first: Solid, second: Solid) -> bool:
    """Whether two level solids take up the same space, beyond the error of their fits."""
    if min(first.top, second.top) - max(first.bottom, second.bottom) < SAME_SIDE:
        return False
    for tray, load in ((first, second), (second, first)):
        if contact.contains(tray, load):
            return not tray.footprint.buffer(_INTERSECTION - WALL).contains(load.footprint)
    return bool(first.footprint.buffer(-_INTERSECTION).intersects(second.footprint))


def _levels(canvas: Canvas, figure: Figure) -> Iterator[tuple[float, shapely.Geometry | None]]:
    """Each height at which something can stand, and where its centre can be there; None is anywhere."""
    yield canvas.evidence.world.table_height, None
    if figure.solid.shape.kind is Kind.MARKER:
        return
    for floors in _by_height(canvas.solids):
        ground = shapely.union_all([solid.footprint for solid in floors])
        # A beam may be found before its second pier.
        yield contact.floor_of(floors[0]), ground.buffer(_REACH * figure.solid.radius)


def _by_height(solids: Mapping[str, Solid]) -> list[list[Solid]]:
    groups: list[list[Solid]] = []
    for solid in sorted(filter(_bears_loads, solids.values()), key=contact.floor_of, reverse=True):
        if not groups or contact.floor_of(groups[-1][0]) - contact.floor_of(solid) > SAME_SIDE / 2:
            groups.append([])
        groups[-1].append(solid)
    return groups


def _bears_loads(solid: Solid) -> bool:
    """A marker is left out: it is so thin that what stands on it stands at the table's height."""
    if solid.shape.kind is Kind.PRISM:
        return not is_upright(solid)
    return solid.shape.kind is not Kind.MARKER and (is_upright(solid) or not solid.shape.round)


def _centers(canvas: Canvas, figure: Figure, level: float, pixels: Array) -> Array:
    """A grid of places at which the figure's centre would appear on or near the (column, row) pixels."""
    camera: Pose = canvas.evidence.world.camera
    rays = canvas.evidence.camera.rays[pixels[:, 1], pixels[:, 0]] @ camera.rotation.T
    drop = level + figure.solid.height / 2 - camera.position[2]
    rays = rays[rays[:, 2] * drop > 0]
    step, reach = GRID * figure.solid.radius, round(_REACH / GRID)
    cells = np.unique(np.round((camera.position + rays * (drop / rays[:, 2:])) @ (1, 1j, 0) / step))
    span = np.arange(-reach, reach + 1)
    around = (span + 1j * span[:, None]).ravel()
    cells = np.unique(cells[:, None] + around[np.abs(around) <= reach])
    return np.column_stack([cells.real, cells.imag]) * step


def _repeats(first: Solid, second: Solid) -> bool:
    return same_place(first, second, _SAME, _SAME / first.radius)
