"""An arrangement drawn over a picture, and how well it explains that picture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.surfaces import render_depth
from robostream_bt.goals.picture.backdrop import heights
from robostream_bt.goals.picture.evidence import DEPTH_TOLERANCE, WRONG, PixelEvidence, opened
from robostream_bt.perception.images import Window, components, dilate

#: One pixel's length of edge counts as much as this many pixels of albedo.
EDGE_WEIGHT = 3.0
#: An edge of this strength is surely there.
STRONG_EDGE = 0.55
#: A drawn surface has a crease where its slope changes by this much from one pixel to the next.
_CREASE = 0.35
#: An edge is more than noise if it takes up this many pixels with its neighbours: about eight in length.
_LEAST_STRAY = 30
_LEVEL = 0.0005  # m from the height of a top
_NOTHING = 100.0  # m: the depth of a pixel with no object


@dataclass(frozen=True, eq=False)
class Canvas:
    """Some objects, each at a pose.

    Attributes:
        labels: at each pixel, the nearest object's position in ``solids`` counted from 1, or 0.
        depth: of that object.
        misfit: how badly each pixel fits what is drawn there, from 0 to 1.
        creases: the pixels on or beside a drawn edge.
    """

    evidence: PixelEvidence
    solids: Mapping[str, Solid]
    labels: Array
    depth: Array
    misfit: Array
    creases: Array

    @classmethod
    def of(cls, evidence: PixelEvidence, solids: Mapping[str, Solid]) -> Canvas:
        size = evidence.backdrop.shape
        depth = np.full(size, _NOTHING, np.float32)
        canvas = cls(evidence, {}, np.zeros(size, np.int16), depth, evidence.backdrop, np.zeros(size, bool))
        for id, solid in solids.items():
            canvas = canvas.adding(id, solid)
        return canvas

    def adding(self, id: str, solid: Solid) -> Canvas:
        window, own, front, misfit = self._layer(id, solid)
        labels, depth, fit, creases = (a.copy() for a in (self.labels, self.depth, self.misfit, self.creases))
        labels[window][front] = len(self.solids) + 1
        depth[window][front] = own[front]
        fit[window][front] = misfit[front]
        near = dilate(front)
        creases[window][near] = _creases(depth[window], labels[window], self.evidence.camera.fx)[near]
        return Canvas(self.evidence, {**self.solids, id: solid}, labels, depth, fit, creases)

    def without(self, *ids: str) -> Canvas:
        return Canvas.of(self.evidence, {id: solid for id, solid in self.solids.items() if id not in ids})

    def gain(self, id: str, solid: Solid) -> float:
        """How many more pixels' albedo and depth would be explained with this object added."""
        window, _, front, misfit = self._layer(id, solid)
        return float((self.misfit[window] - misfit)[front].sum())

    def mask(self, id: str) -> Array:
        """Where the object shows."""
        return self.labels == list(self.solids).index(id) + 1

    def exposure(self, solid: Solid) -> int:
        """How many pixels of the solid would show if it were added."""
        window, depth = render_depth(solid, self.evidence.camera, self.evidence.world.camera)
        return int(np.sum(depth < self.depth[window]))

    def share_in_view(self, solid: Solid) -> float:
        return self.exposure(solid) / max(Canvas.of(self.evidence, {}).exposure(solid), 1)

    @cached_property
    def wrong(self) -> Array:
        """The patches that show something other than what is drawn."""
        return opened(self.misfit > WRONG)

    @cached_property
    def stray_edges(self) -> Array:
        """The edges in the picture that run across a drawn face."""
        strays = (np.abs(self.evidence.edges) > STRONG_EDGE) & (self.labels > 0) & ~dilate(self.creases)
        return strays & (components(dilate(strays), _LEAST_STRAY)[0] > 0)

    @cached_property
    def cost(self) -> float:
        """What is left unexplained, in pixels."""
        unmet = np.abs(self.evidence.edges[~self.creases]).sum()
        return float(self.misfit.sum() + EDGE_WEIGHT / 2 * unmet)

    def _layer(self, id: str, solid: Solid) -> tuple[Window, Array, Array, Array]:
        """The object's window, and in that its depth, where it is in front, and its misfit."""
        evidence, world, albedo = self.evidence, self.evidence.world, self.evidence.albedos[id]
        window, depth = render_depth(solid, evidence.camera, world.camera)
        depth = np.minimum(depth, _NOTHING).astype(np.float32)
        height = heights(world, evidence.camera.rays[window], depth) + world.table_height
        level = (np.abs(height - solid.top) < _LEVEL) | (np.abs(height - floor_of(solid)) < _LEVEL)
        misfit = np.where(level, albedo.top[window], albedo.side[window])
        if solid.shape.kind is Kind.OTHER:  # It fills only some of the box around it.
            misfit = np.minimum(albedo.misfit[window], evidence.backdrop[window])
        else:
            measured = evidence.depth[window]
            misfit[(measured > 0) & (np.abs(measured - depth) > DEPTH_TOLERANCE)] = 1
        return window, depth, depth < self.depth[window], misfit


def _creases(depth: Array, labels: Array, focal_length: float) -> Array:
    """Over a plane, the inverse of depth is linear in the pixel's position."""
    found = np.zeros(depth.shape, bool)
    for marks, inverse, label in ((found, 1 / depth, labels), (found.T, 1 / depth.T, labels.T)):
        marks[1:-1] |= np.abs(np.diff(inverse, 2, axis=0)) * focal_length > _CREASE * inverse[1:-1]
        border = label[1:] != label[:-1]
        marks[1:] |= border
        marks[:-1] |= border
    return found
