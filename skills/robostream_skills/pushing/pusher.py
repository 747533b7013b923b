"""Where the closed hand goes to push an object along one leg."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.memory import World
from robostream_bt.robot import Robot
from robostream_skills.grasping.sampler import downward
from robostream_skills.pushing.routes import Leg, level

RUN_UP = 0.012  # m behind the object at which the hand comes down: more than the calibration errs
_OFF_TABLE = 0.005  # m under the fingertips
_DOUBT = 0.004  # m by which the object's top may be misjudged
_STEP = 0.005  # m by which a part of the hand may stand out and still be one face with the fingertips
#: The hand leans back, so that only its fingertips meet the object. Upright, it needs less room and reach.
_LEANS = (math.radians(35), 0.0)
#: An object tips if it is pushed higher than this many times the way from its centre to its front edge.
_TIPPING = 1.1


@dataclass(frozen=True, eq=False)
class Push:
    """The tool as it comes down behind the object, and as it leaves it at the end of the leg."""

    leg: Leg
    start: Pose
    end: Pose


def pushes_along(world: World, leg: Leg) -> Iterator[Push]:
    """The pushes for this leg that are low enough not to tip the object over, best first."""
    solid, ahead = leg.start, leg.shift / leg.length
    for lean in _LEANS:
        tool, height = _hold(world.robot, lean, round(solid.top - world.table_height, 3))
        if lean and _nose(world.robot, lean) > solid.top - world.table_height - _DOUBT:
            continue  # The slope under the fingertips would jam it against the table, or ride over it.
        if height <= _TIPPING * _to_edge(solid, ahead):
            back = solid.center - _to_edge(solid, -ahead) * ahead
            touch = Pose.at((back[0], back[1], world.table_height), leg.facing) @ tool
            end = leg.end.pose @ solid.pose.inverse() @ touch
            yield Push(leg, touch.shifted(-RUN_UP * level(leg.facing)), end)


@lru_cache(maxsize=8)
def closed_hand(robot: Robot) -> tuple[Array, ...]:
    """The corners of each of its parts, in the tool frame."""
    return tuple(part.vertices for part in robot.hand(0.0))


def _leaning(robot: Robot, lean: float) -> tuple[Pose, Array, Array]:
    """The tool just off the table, and how far ahead and how high each corner of the hand then is."""
    turned = Pose.at((0, 0, 0), pitch=-lean) @ downward(np.zeros(3), math.pi / 2)
    ahead, _, heights = turned.apply(np.vstack(closed_hand(robot))).T
    return turned.shifted((0, 0, _OFF_TABLE - heights.min())), ahead, heights - heights.min() + _OFF_TABLE


@lru_cache(maxsize=16)
def _nose(robot: Robot, lean: float) -> float:
    """How high the foremost corner of the leaning hand is."""
    _, ahead, heights = _leaning(robot, lean)
    return float(heights[ahead.argmax()])


@lru_cache(maxsize=256)
def _hold(robot: Robot, lean: float, top: float) -> tuple[Pose, float]:
    """The tool against an object of that height whose back is at x = 0, and how high the two touch."""
    turned, ahead, heights = _leaning(robot, lean)
    juts = ahead > ahead[heights < 2 * _OFF_TABLE].max() + _STEP
    # A palm that is level with the top might ride up on it, so it is raised clear.
    raised = 2 * _DOUBT if juts.any() and abs(heights[juts].min() - top) < _DOUBT else 0.0
    low = heights + raised <= max(top, 2 * _OFF_TABLE + raised)
    front = ahead[low].max()
    touch = heights[low & (ahead > front - _STEP)].min() + raised
    return turned.shifted((-front, 0, raised)), float(touch)


def _to_edge(solid: Solid, direction: Array) -> float:
    """How far its outline is from its centre, that way."""
    ray = shapely.linestrings([solid.center[:2], (solid.center + 2 * solid.radius * direction)[:2]])
    return float(solid.footprint.intersection(ray).length)
