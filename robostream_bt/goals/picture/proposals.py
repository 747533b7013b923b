"""The physically possible places of one object that would explain one patch of the picture."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import shapely

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.symmetry import SAME_SIDE, same_place
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.figure import Figure
from robostream_bt.goals.picture.physics import bears_loads, is_balanced, is_possible
from robostream_bt.goals.picture.pose_fit import GRID, Fitter

#: An object's centre is sought up to this share of its radius beyond the patch, and beyond its support.
_REACH = 0.6
#: A patch of fewer cells of the search grid than this may be the object's very rim.
_SLIVER = 25
#: A gain counts for these shares if the object would have to be turned over, or would tip as things stand.
_TURNED_OVER, _UNBALANCED = 0.8, 0.95
#: Placements closer than this (m) are one proposal.
_SAME = 0.006


@dataclass(frozen=True, eq=False)
class PoseGuess:
    """An object at a place, and how many more pixels it explains there."""

    id: str
    solid: Solid
    gain: float

    def is_variant_of(self, other: PoseGuess) -> bool:
        """Whether it only slides or turns the other."""
        return self.id == other.id and abs(self.solid.center[2] - other.solid.center[2]) < SAME_SIDE


def propose(canvas: Canvas, id: str, ways: list[Figure], patch: Array) -> list[PoseGuess]:
    """For each way up and each height at which the object could stand, its best places on the patch."""
    found: list[PoseGuess] = []
    pixels = np.argwhere(patch)[:, ::-1]
    for figure in ways:
        for level, ground in _levels(canvas, figure):
            centers = _centers(canvas, figure, level, pixels)
            if ground is not None:
                centers = centers[shapely.contains_xy(ground, *centers.T)]
            if not len(centers):
                continue
            fitter = Fitter.among(canvas, id, figure, level, centers)
            for placement in fitter.search(centers):
                solid = fitter.solid(placement)
                if not is_possible(canvas, solid) or any(_repeats(solid, other.solid) for other in found):
                    continue
                gain = fitter.gain(placement)
                gain *= 1.0 if figure is ways[0] else _TURNED_OVER
                gain *= 1.0 if is_balanced(canvas, solid) else _UNBALANCED
                found.append(PoseGuess(id, solid, gain))
    return found


def _levels(canvas: Canvas, figure: Figure) -> Iterator[tuple[float, shapely.Geometry | None]]:
    """Each height at which something can stand, and where its centre can be there; None is anywhere."""
    yield canvas.evidence.world.table_height, None
    if figure.solid.shape.kind is Kind.MARKER:
        return
    for floors in _by_height(canvas.solids):
        ground = shapely.union_all([solid.footprint for solid in floors])
        # A beam may be found before its second pier.
        yield floor_of(floors[0]), ground.buffer(_REACH * figure.solid.radius)


def _by_height(solids: Mapping[str, Solid]) -> list[list[Solid]]:
    groups: list[list[Solid]] = []
    for solid in sorted(filter(bears_loads, solids.values()), key=floor_of, reverse=True):
        if not groups or floor_of(groups[-1][0]) - floor_of(solid) > SAME_SIDE / 2:
            groups.append([])
        groups[-1].append(solid)
    return groups


def _centers(canvas: Canvas, figure: Figure, level: float, pixels: Array) -> Array:
    """A grid of places at which the figure's centre would appear on or near the (column, row) pixels."""
    camera: Pose = canvas.evidence.world.camera
    rays = canvas.evidence.camera.rays[pixels[:, 1], pixels[:, 0]] @ camera.rotation.T
    drop = level + figure.solid.height / 2 - camera.position[2]
    rays = rays[rays[:, 2] * drop > 0]
    step = GRID * figure.solid.radius
    cells = np.unique(np.round((camera.position + rays * (drop / rays[:, 2:])) @ (1, 1j, 0) / step))
    reach = round((_REACH if len(cells) > _SLIVER else 1) / GRID)
    span = np.arange(-reach, reach + 1)
    around = (span + 1j * span[:, None]).ravel()
    cells = np.unique(cells[:, None] + around[np.abs(around) <= reach])
    return np.column_stack([cells.real, cells.imag]) * step


def _repeats(first: Solid, second: Solid) -> bool:
    return same_place(first, second, _SAME, _SAME / first.radius)
