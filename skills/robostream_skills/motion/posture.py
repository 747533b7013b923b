"""Which of the postures that give a pose to take, and the joint positions along a line."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import MotionRequest, Robot
from robostream_bt.robot.ik import postures, solve_ik, unwound

#: What the arm's links keep from objects along a line (m), which the calibration may be off by. Only the
#: hand is made to come closer, and it alone creeps where it does.
ARM_ROOM = 0.0075
_LINE_STEP = 0.01  # m between the solved points of a line
_TURN_STEP = 0.1  # rad between them
_JUMP = 0.35  # rad between two such points that shows a singularity or another branch
_PREVIEW = 2.0  # times those steps, where a line is only tried


def goal_postures(robot: Robot, request: MotionRequest, is_clear: Callable[[Array], bool]) -> Iterator[Array]:
    """The postures in which a free motion may end, best first.

    Those from which the arm can follow the onward lines, being clear all along, come before the others.
    Postures like home are preferred, as they stay far from limits and singularities.
    """
    if not isinstance(request.goal, Pose):
        yield request.goal
        return
    dead_ends = []
    for posture in postures(robot, request.goal):
        nearest = unwound(robot, posture, (3 * request.start + robot.home) / 4)
        if _leads_on(robot, nearest, request.onward, is_clear):
            yield nearest
        else:
            dead_ends.append(nearest)
    yield from dead_ends


def line(robot: Robot, start: Array, goal: Pose, coarseness: float = 1.0) -> Array | None:
    """Joint positions that take the tool straight to ``goal``, or None if the line leaves the arm's reach."""
    first = robot.tool_pose(start)
    steps = max(math.dist(first.position, goal.position) / _LINE_STEP, first.angle_to(goal) / _TURN_STEP)
    shares = np.linspace(0, 1, math.ceil(max(steps / coarseness, 1)) + 1)[1:]
    turns = Slerp([0, 1], Rotation.from_matrix([first.rotation, goal.rotation]))(shares).as_matrix()
    path = [start]
    for share, turn in zip(shares, turns, strict=True):
        pose = Pose(first.position + share * (goal.position - first.position), turn)
        positions = solve_ik(robot, pose, path[-1])
        if positions is None or np.abs(positions - path[-1]).max() > _JUMP * coarseness:
            return None
        path.append(positions)
    return np.array(path)


def _leads_on(
    robot: Robot, positions: Array, onward: tuple[Pose, ...], is_clear: Callable[[Array], bool]
) -> bool:
    for pose in onward:
        if (path := line(robot, positions, pose, _PREVIEW)) is None or not all(map(is_clear, path)):
            return False
        positions = path[-1]
    return True
