"""The room that the hand takes at a grasp, at any tilt."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, pairwise, product

import numpy as np
import shapely

from robostream_bt.geometry import Array, Solid
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot import Robot

FINGER_ROOM = 0.003  # m that the hand keeps from whatever else is there
SPARE_OPENING = 0.006  # m by which the fingers must open wider than the object
OPENINGS = (0.024, 0.012)  # m wider than the object that the fingers come in, if there is room
BUMP = 20.0  # N at which a finger has met something on its way in
APPROACH = 0.06  # m along its own axis from which a tilted hand comes in, and to which it backs off
_WRIST = 0.25  # m above the tool point up to which the arm is taken to follow an upright hand
_SLICES, _SQUARE = 5, 0.999  # of a part that slants; the cosine from which it does not
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_RECTANGLE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass(frozen=True, eq=False)
class Hand:
    """What the hand sweeps as it comes in along its axis and its fingers move, with ``room`` around it."""

    robot: Robot
    grasp: Grasp
    room: float = FINGER_ROOM

    @cached_property
    def boxes(self) -> Array:
        """The least and the greatest corner of each part in the tool frame, as (parts, 2, 3)."""
        return _boxes(self.robot, round(self.grasp.width, 3), round(self.grasp.opening, 3))[0]

    @property
    def palm(self) -> Array:
        """Which of the parts are no fingers."""
        return _boxes(self.robot, 0.0, 0.0)[1]

    @cached_property
    def corners(self) -> Array:
        """Of each part in the world, as (parts, 8, 3)."""
        return self.grasp.pose.apply(self.boxes[:, _CORNERS, range(3)])

    @cached_property
    def bottoms(self) -> Array:
        return self.corners[..., 2].min(axis=1)

    @property
    def radius(self) -> float:
        """Of the circle about the tool point that holds it, seen from above."""
        offsets = self.corners[..., :2] - self.grasp.pose.position[:2]
        return float(np.linalg.norm(offsets, axis=2).max()) + self.room

    def meets(self, solids: Iterable[Solid]) -> bool:
        """Whether it comes too close to the convex hull of any of them."""
        return any(map(self._meets_tilted if self.grasp.tilted else self._meets_upright, solids))

    def _meets_upright(self, solid: Solid) -> bool:
        if solid.bottom > self.grasp.pose.position[2] + _WRIST:
            return False
        low = self._outlines[self.bottoms - self.room < solid.top]
        return bool(np.any(shapely.distance(low, solid.footprint) < self.room))

    def _meets_tilted(self, solid: Solid) -> bool:
        """A part is clear of the solid if there is a gap between them as seen along any axis of the tool."""
        local = self.grasp.pose.local(solid.vertices)
        apart = np.maximum(local.min(axis=0) - self.boxes[:, 1], self.boxes[:, 0] - local.max(axis=0))
        boxes = self.boxes[(self.bottoms - self.room < solid.top) & (apart.max(axis=1) < self.room)]
        for seen in ([0, 2], [1, 2], [0, 1]):
            if not len(boxes):
                break
            outline = shapely.convex_hull(shapely.linestrings(local[:, seen]))
            parts = shapely.polygons(boxes[:, _RECTANGLE, seen])
            boxes = boxes[shapely.distance(parts, outline) < self.room]
        return bool(len(boxes))

    @cached_property
    def _outlines(self) -> Array:
        if not self.robot.fingers:  # Nothing sweeps sideways, and a round tool's box is far too wide.
            tool = self.grasp.pose
            return np.array([part.moved(tool @ part.pose).footprint for part in _rigid_parts(self.robot)])
        return shapely.polygons(self.corners[:, [0, 4, 6, 2], :2])


@lru_cache(maxsize=8)
def _rigid_parts(robot: Robot) -> tuple[Solid, ...]:
    return robot.hand(0.0)


@lru_cache(maxsize=256)
def _boxes(robot: Robot, width: float, opening: float) -> tuple[Array, Array]:
    """And which of them are no fingers."""
    boxes, travel = closed_boxes(robot)
    ends = np.sort(np.outer(travel, [max(it, robot.min_width) - robot.min_width for it in (width, opening)]))
    return boxes + ends[..., None] * (0, 1, 0) - [(0, 0, APPROACH), (0, 0, 0)], travel == 0


@lru_cache(maxsize=8)
def closed_boxes(robot: Robot) -> tuple[Array, Array]:
    """The boxes around a closed hand's parts, and how each moves along y as the fingers open by a unit."""
    boxes, travel, stroke = [], [], robot.max_width - robot.min_width
    for shut, wide in zip(robot.hand(0.0), robot.hand(robot.max_width), strict=True):
        moves = round(float(wide.center[1] - shut.center[1]) / stroke, 6) if stroke else 0.0
        slants = moves and np.abs(shut.pose.rotation).max(axis=0).min() < _SQUARE
        slices = _slices(shut.vertices, _SLICES if slants else 1)
        boxes += [(points.min(axis=0), points.max(axis=0)) for points in slices]
        travel += [moves] * len(slices)
    return np.array(boxes), np.array(travel)


def _slices(corners: Array, count: int) -> list[Array]:
    """Of a convex part, along z. One box around a finger that slants would be far too thick at its tip."""
    if count == 1:
        return [corners]
    first, second = np.array([it for it in combinations(corners, 2) if it[0][2] != it[1][2]]).swapaxes(0, 1)
    cuts = []
    for level in np.linspace(corners[:, 2].min(), corners[:, 2].max(), count + 1):
        shares = (level - first[:, 2]) / (second[:, 2] - first[:, 2])
        cuts.append((first + shares[:, None] * (second - first))[np.abs(shares - 0.5) < 0.5 + 1e-9])
    between = (
        corners[(corners[:, 2] > low[0, 2]) & (corners[:, 2] < high[0, 2])] for low, high in pairwise(cuts)
    )
    return [np.vstack([*ends, inner]) for ends, inner in zip(pairwise(cuts), between, strict=True)]
