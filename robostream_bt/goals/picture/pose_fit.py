"""Sliding and turning one object, at one height, to where it best explains the picture."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Solid
from robostream_bt.goals.picture.backdrop import heights
from robostream_bt.goals.picture.canvas import EDGE_WEIGHT, Canvas
from robostream_bt.goals.picture.evidence import DEPTH_TOLERANCE
from robostream_bt.goals.picture.figure import Figure
from robostream_bt.perception.images import Window, box_sum, dilate

#: The first search tries centres this share of the object's radius apart, and headings this far (rad) apart.
GRID, _TURN = 0.2, math.radians(15)
#: So many of its best placements are refined, each at least two steps of the grid from the others.
_STARTS = 3
#: The steps of a rough and of a final refinement, as shares of the grid.
_ROUGH, _FINE = (0.5, 0.35, 0.2), (0.3, 0.2, 0.12, 0.08, 0.05, 0.03)
_MOVES = np.array(sorted(product((0, -1, 1), repeat=3), key=np.count_nonzero))
_ABOVE = 0.004  # m above an object's underside, from where a drawn surface may be in front of it


@dataclass(frozen=True, eq=False)
class Fitter:
    """Scores placements of a figure among the objects on a canvas, within one window of the picture.

    Attributes:
        level: the height of its underside.
        albedo: what covering each pixel would gain. Nothing is lost where the object may be hidden.
        edges: the picture's edges, less those that are not the object's to explain.
    """

    canvas: Canvas
    id: str
    figure: Figure
    level: float
    window: Window
    albedo: Array
    edges: Array

    @classmethod
    def among(cls, canvas: Canvas, id: str, figure: Figure, level: float, centers: Array) -> Fitter:
        """For placements near the (N, 2) centres, of an object that is not on the canvas."""
        evidence, world = canvas.evidence, canvas.evidence.world
        window = _window(canvas, figure, level, centers)
        misfit, bottom = evidence.albedos[id].misfit[window], level - world.table_height
        beyond = np.abs(evidence.height[window] - bottom - figure.solid.height / 2) - figure.solid.height / 2
        misfit = np.maximum(misfit, (evidence.depth[window] > 0) & (beyond > DEPTH_TOLERANCE))
        higher = heights(world, evidence.camera.rays[window], canvas.depth[window]) > bottom + _ABOVE
        higher &= canvas.labels[window] > 0
        gain = canvas.misfit[window] - misfit
        # An edge is spoken for by what may be in the way, and by an object of this colour that explains it.
        kin = np.array([False, *(world[other].color == world[id].color for other in canvas.solids)])
        explained = dilate(kin[canvas.labels[window]]) & ~dilate(canvas.wrong[window], 2)
        gain *= ~explained  # a shadow on a tray looks as much like a side of a cube of its colour
        taken = dilate(canvas.creases[window]) & (dilate(higher) | explained)
        edges = evidence.edges[window] * ~taken
        return cls(canvas, id, figure, level, window, np.where(higher, np.maximum(gain, 0), gain), edges)

    def search(self, centers: Array) -> list[Array]:
        """A few good placements, roughly refined, from among the (N, 2) centres at every heading."""
        yaws = np.arange(0, self.figure.period - 1e-6, _TURN) if self.figure.period else np.zeros(1)
        placements = np.column_stack([centers.repeat(len(yaws), axis=0), np.tile(yaws, len(centers))])
        scores, starts = sum(self.scores(placements, rough=True)), []
        for _ in range(_STARTS):
            starts.append(placements[np.argmax(scores)])
            apart = np.abs(placements - starts[-1])
            apart[:, 2] = np.minimum(apart[:, 2], self.figure.period - apart[:, 2])
            scores = np.where((apart < 1.5 * self._grid).all(axis=1), -np.inf, scores)
        return list(self._refine(np.array(starts), _ROUGH))

    def polish(self, placement: Array) -> Array:
        return self._refine(placement[None], _FINE)[0]

    def scores(self, placements: Array, rough: bool = False) -> tuple[Array, Array]:
        """What each placement gains in albedo and in edges. Rough scores forgive a miss of a pixel or two."""
        evidence = self.canvas.evidence
        seen = self.figure.project(placements, self.level, evidence.camera, evidence.world.camera)
        edges = box_sum(box_sum(self.edges)) / 40 if rough else self.edges
        albedo = self._sample(self.albedo, seen.face_pixels, seen.areas > 0, rough)
        met = (self._sample(edges, seen.edge_pixels, seen.lengths > 0, rough) * seen.normals.conj()).real
        return (albedo * seen.areas).sum(axis=1), EDGE_WEIGHT * (np.maximum(met, 0) * seen.lengths).sum(
            axis=1
        )

    def gain(self, placement: Array) -> float:
        """The score of one placement, with its albedo and depth judged from a full rendering."""
        return self.canvas.gain(self.id, self.solid(placement)) + float(self.scores(placement[None])[1][0])

    def solid(self, placement: Array) -> Solid:
        return self.figure.at(placement, self.level)

    @property
    def _grid(self) -> Array:
        return np.array([GRID * self.figure.solid.radius] * 2 + [_TURN])

    def _refine(self, placements: Array, steps: tuple[float, ...]) -> Array:
        moves = (_MOVES if self.figure.period else _MOVES[_MOVES[:, 2] == 0]) * self._grid
        for step in steps:
            tried = placements[:, None] + step * moves
            scores = np.add(*self.scores(tried.reshape(-1, 3))).reshape(tried.shape[:2])
            placements = tried[np.arange(len(tried)), scores.argmax(axis=1)]
        return placements

    def _sample(self, image: Array, pixels: Array, wanted: Array, rough: bool) -> Array:
        rows, columns = pixels[1] - self.window[0].start, pixels[0] - self.window[1].start
        if rough:
            row, column = (
                np.clip(index + 0.5, 0, size - 1).astype(np.int32)
                for index, size in zip((rows, columns), image.shape, strict=True)
            )
            return image.take(row * image.shape[1] + column)
        values = np.zeros(wanted.shape, image.dtype)
        values[wanted] = ndimage.map_coordinates(image, (rows[wanted], columns[wanted]), order=1)
        return values


def _window(canvas: Canvas, figure: Figure, level: float, centers: Array) -> Window:
    """The part of the picture that the figure can cover near these centres."""
    reach = (1 + 2 * GRID) * figure.solid.radius
    xs, ys = zip(centers.min(axis=0) - reach, centers.max(axis=0) + reach, strict=True)
    corners = np.array([(x, y, z) for x in xs for y in ys for z in (level, level + figure.solid.height)])
    return canvas.evidence.camera.window(canvas.evidence.world.camera.local(corners), margin=3)
