"""The motion planner that needs no ROS."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import MotionError, MotionRequest, Robot, Trajectory
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.collision import Collisions
from robostream_skills.motion.timing import PEAK_OVER_MEAN, joined, rounded, timed

MARGIN = 0.015  # m that a free motion keeps from everything, unless it starts or ends closer
_GRAZE = -0.0005  # m: a straight motion may come this close, as fitted shapes are no more exact
_LINE_STEP = 0.01  # m between the solved points of a line
_JUMP = 0.35  # rad between two such points that shows a singularity or another branch
_DETOURS = (0.08, 0.16, 0.28)  # m by which a path may arch over things before OMPL is asked


class BuiltinMotion:
    """Tries the direct path, then arches over what is in the way, then RRT-Connect."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def plan(self, request: MotionRequest) -> Trajectory:
        collisions = Collisions(self._robot, request)
        if request.straight and isinstance(request.goal, Pose):
            return self._straight(request, request.goal, collisions)
        goal = self._goal_positions(request, collisions)
        if (leaving := collisions.clearance(request.start)) <= 0:
            raise MotionError(f"at the start, {collisions.closest(request.start)}", request)
        margin = min(MARGIN, 0.8 * leaving, 0.8 * collisions.clearance(goal))
        for path in self._paths(request.start, goal, collisions, margin):
            if all(collisions.is_free(start, end, margin) for start, end in pairwise(path)):
                return self._smooth(_shortened(path, collisions, margin), collisions, margin)
        raise MotionError("no collision-free path was found", request)

    def close(self) -> None:
        """It holds nothing."""

    def _straight(self, request: MotionRequest, goal: Pose, collisions: Collisions) -> Trajectory:
        start = self._robot.tool_pose(request.start)
        length = math.dist(start.position, goal.position)
        shares = np.linspace(0, 1, math.ceil(max(length / _LINE_STEP, start.angle_to(goal) / 0.1, 1)) + 1)[1:]
        turns = Slerp([0, 1], Rotation.from_matrix([start.rotation, goal.rotation]))(shares).as_matrix()
        path = [request.start]
        for share, turn in zip(shares, turns, strict=True):
            pose = Pose(start.position + share * (goal.position - start.position), turn)
            positions = solve_ik(self._robot, pose, path[-1])
            if positions is None or np.abs(positions - path[-1]).max() > _JUMP:
                raise MotionError("the line leaves the arm's reach", request)
            if collisions.clearance(positions) < _GRAZE:
                raise MotionError(collisions.closest(positions), request)
            path.append(positions)
        return timed(np.array(path), self._robot, PEAK_OVER_MEAN * length / request.speed)

    def _goal_positions(self, request: MotionRequest, collisions: Collisions) -> Array:
        reason = "the pose is out of the arm's reach"
        for positions in self._solutions(request):
            if collisions.clearance(positions) > 0:
                return positions
            reason = collisions.closest(positions)
        raise MotionError(reason, request)

    def _solutions(self, request: MotionRequest) -> Iterator[Array]:
        """Postures for the goal: nearest to home first, as those stay far from limits and singularities."""
        robot = self._robot
        if not isinstance(request.goal, Pose):
            yield request.goal
            return
        nudges = np.random.default_rng(0).normal(0, 0.4, (4, len(robot.home)))
        for seed in (robot.home, request.start, *np.clip(robot.home + nudges, robot.lower, robot.upper)):
            if (positions := solve_ik(robot, request.goal, seed)) is not None:
                yield positions

    def _paths(self, start: Array, goal: Array, collisions: Collisions, margin: float) -> Iterator[Array]:
        yield np.array([start, goal])
        ends = [(positions, self._robot.tool_pose(positions)) for positions in (start, goal)]
        for rise in _DETOURS:
            level = max(pose.position[2] for _, pose in ends) + rise - _DETOURS[0] / 2
            above = [
                solve_ik(self._robot, pose.shifted((0, 0, level - pose.position[2])), q) for q, pose in ends
            ]
            yield np.array([start, *(positions for positions in above if positions is not None), goal])
        from robostream_skills.motion.sampling import connect  # OMPL is slow to import and seldom needed

        for _ in range(2):
            # Its checks are coarser than ours, so it is asked for more room than we need.
            roomy = min(1.2 * margin, collisions.clearance(start), collisions.clearance(goal))
            if (path := connect(self._robot, collisions, start, goal, roomy)) is None:
                return
            yield path

    def _smooth(self, path: Array, collisions: Collisions, margin: float) -> Trajectory:
        """Sweep through the corners where there is room, and otherwise stop at each."""
        if len(path) > 2:
            trajectory = timed(rounded(path), self._robot)
            if all(collisions.clearance(positions) >= margin / 2 for positions in trajectory.positions):
                return trajectory
        return joined([timed(np.array(leg), self._robot) for leg in pairwise(path)])


def _shortened(path: Array, collisions: Collisions, margin: float) -> Array:
    kept = [0]
    while kept[-1] < len(path) - 1:
        ahead = range(len(path) - 1, kept[-1] + 1, -1)
        kept.append(
            next((i for i in ahead if collisions.is_free(path[kept[-1]], path[i], margin)), kept[-1] + 1)
        )
    return path[kept]
