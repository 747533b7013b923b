"""Grasps on the rim of a vessel, with one finger inside it, for a bowl that is wider than the hand."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.planning.grasp import Grasp
from robostream_bt.robot import Robot
from robostream_skills.grasping.hand import OPENINGS

_DEPTH = 0.012  # m below the rim that the tool point goes. The fingertips go 9 mm further.
_SHALLOWEST, _THICKEST = 0.025, 0.025  # m: of the hollow, and of the wall
_WIDEST = 0.2  # m: a wider vessel would twist out of the fingers
_FLARE = 0.7  # share of the wall's mean slope that it has at the rim
_UPRIGHT, _STEEPEST = math.radians(8), math.radians(30)


def rim_grasps(solid: Solid, robot: Robot) -> Iterator[Grasp]:
    """The hand leans as the wall does, so that the vessel hangs level. The least turns come first."""
    hollows = cavities(solid)
    if len(hollows) != 1 or hollows[0].rim - hollows[0].floor < _SHALLOWEST or solid.radius > _WIDEST / 2:
        return
    middle = np.array([*hollows[0].opening.centroid.coords[0], 0.0])
    walls = [it for it in solid.parts if it.shape.kind is Kind.BOX and min(it.shape.size[:2]) < _THICKEST]
    crest = [wall for wall in walls if wall.top > solid.top - WALL]
    for extra in OPENINGS:
        for wall in sorted(crest, key=lambda wall: abs((wall.center - middle) @ middle)):
            width, outward = min(wall.shape.size[:2]), wall.pose.rotation[:, np.argmin(wall.shape.size[:2])]
            outward = outward * np.sign(outward @ (wall.center - middle))
            lean = _lean(wall, walls, outward)
            up = np.array([0.0, 0.0, math.cos(lean)]) + outward * math.sin(lean)
            closing = outward * math.cos(lean) - (0.0, 0.0, math.sin(lean))
            position = wall.center + up * (wall.height / 2 - _DEPTH)
            pose = Pose(position, np.column_stack([np.cross(up, closing), closing, -up]))
            yield Grasp(pose, width, min(width + extra, robot.max_width), width - WALL / 2)


def _lean(wall: Solid, walls: list[Solid], outward: Array) -> float:
    """Outwards, in radians, from the piece of wall that is next below."""
    lower = (it for it in walls if it.top < wall.bottom + WALL)
    if (below := min(lower, key=lambda it: math.dist(it.center, wall.center), default=None)) is None:
        return 0.0
    rise = wall.center - below.center
    lean = min(_FLARE * math.atan2(rise @ outward, rise[2]), _STEEPEST)
    return lean if lean > _UPRIGHT else 0.0
