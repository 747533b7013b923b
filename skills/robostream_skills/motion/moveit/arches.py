"""Plain routes for a free motion. Left to itself, RRT-Connect may swing the arm far out and upside down."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.robot.ik import solve_ik

_HEADROOM = (0.04, 0.12, 0.24)  # m above the higher end at which the tool crosses


def routes(robot: Robot, start: Array, goal: Array) -> Iterator[Array]:
    """The corners of the direct route, and then of ever higher ones that go up, across and down."""
    yield np.array([start, goal])
    first, last = robot.tool_pose(start), robot.tool_pose(goal)
    for headroom in _HEADROOM:
        height = max(first.position[2], last.position[2]) + headroom
        up = solve_ik(robot, first.shifted((0, 0, height - first.position[2])), start)
        down = solve_ik(robot, last.shifted((0, 0, height - last.position[2])), goal)
        if up is not None and down is not None:
            yield np.array([start, up, down, goal])
