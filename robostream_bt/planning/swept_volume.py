"""The space that the hand and its load pass through, as points on their surfaces."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from robostream_bt.geometry import Array, Pose, Shape, Solid
from robostream_bt.geometry.surfaces import least_distance, signed_distance
from robostream_bt.memory import World
from robostream_bt.robot import Robot, Trajectory

#: Metres between the points of a surface, and between the postures of a motion.
SPACING = 0.01
#: How deep (m) the hand may reach into unknown space and not be in it: the map is no more exact.
GRAZE = 0.002


def surface_points(solids: Iterable[Solid]) -> Array:
    return np.vstack([solid.pose.apply(_surface(solid.shape)) for solid in solids])


def hand_points(robot: Robot, width: float, load: Solid | None = None) -> Array:
    """In the tool frame."""
    hand = _hand(robot, round(width, 3))
    return hand if load is None else np.vstack([hand, surface_points([load])])


def postures_along(robot: Robot, trajectory: Trajectory) -> Array:
    """Close together on its outline, which is all that a replay has of it."""
    knots = trajectory.outline.positions
    tools = robot.jacobians(knots)[0][:, :3]
    steps = np.linalg.norm(np.diff(tools[..., 3] + 0.1 * tools[..., 1], axis=0), axis=1)
    steps = np.maximum(steps, np.linalg.norm(np.diff(tools[..., 3], axis=0), axis=1))
    counts = np.maximum(np.ceil(steps / SPACING), 1).astype(int)
    legs = (np.linspace(knots[n], knots[n + 1], count, endpoint=False) for n, count in enumerate(counts))
    return np.vstack([*legs, knots[-1:]])


def unknown_depths(world: World, points: Array, tools: Array) -> Array:
    """How deep in unknown space the tool's points reach at each of its (N, 4, 4) frames in the world."""
    depths = np.full(len(tools), -np.inf)
    heights = points @ tools[:, 2, :3].T + tools[:, 2, 3]
    for index in np.flatnonzero(heights.min(axis=0) < world.unknown.top):
        low = points[heights[:, index] < world.unknown.top]
        depths[index] = world.unknown.depth(Pose.from_matrix(tools[index]).apply(low)).max()
    return depths


def tool_frames(world: World, postures: Array) -> Array:
    """In the world's frame, as (N, 4, 4)."""
    frames = world.robot.jacobians(postures)[0]
    frames[:, :3, 3] += world.offset
    return frames


@lru_cache(maxsize=128)
def _hand(robot: Robot, width: float) -> Array:
    """Without the points that lie well inside, where its shapes overlap."""
    points = surface_points(solids := robot.hand(width))
    return points[least_distance(solids, points, 0.0) > -SPACING / 2]


@lru_cache(maxsize=256)
def _surface(shape: Shape) -> Array:
    clouds = []
    for part in shape.parts:
        half = np.array(part.shape.size) / 2
        axes = (np.linspace(-side, side, math.ceil(2 * side / SPACING) + 1) for side in half)
        points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
        if part.shape.round:
            points[:, :2] *= half[0] / np.maximum(np.hypot(*points[:, :2].T), half[0])[:, None]
        distances = signed_distance(part.moved(Pose()), points)
        clouds.append(part.pose.apply(points[(distances < 1e-6) & (distances > -SPACING / 2)]))
    return np.vstack(clouds)
