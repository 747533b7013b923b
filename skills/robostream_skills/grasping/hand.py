"""The room that the hand takes at a grasp, at any tilt."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
import shapely

from robostream_bt.geometry import Array, Solid
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot import Robot
from robostream_skills.grasping.hand_boxes import HandBoxes

FINGER_ROOM = 0.003  # m that the hand keeps from whatever else is there
SPARE_OPENING = 0.006  # m by which the fingers must open wider than the object
OPENINGS = (0.024, 0.012)  # m wider than the object that the fingers come in, if there is room
BUMP = 20.0  # N at which a finger has met something on its way in
APPROACH = 0.06  # m along its own axis from which a tilted hand comes in, and to which it backs off
_WRIST = 0.25  # m above the tool point up to which the arm is taken to follow an upright hand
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
        return _boxes(self.robot, round(self.grasp.width, 3), round(self.grasp.opening, 3))

    @property
    def palm(self) -> Array:
        """Which of the parts are no fingers."""
        return HandBoxes.of(self.robot).sides == 0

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
def _boxes(robot: Robot, width: float, opening: float) -> Array:
    return HandBoxes.of(robot).swept(width, opening) - [(0, 0, APPROACH), (0, 0, 0)]
