"""The motion planner that needs no ROS."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import BlendRequest, MotionError, MotionRequest, Robot, Trajectory
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.collision import Collisions
from robostream_skills.motion.posture import ARM_ROOM, goal_postures, line
from robostream_skills.motion.time_parameterization import joined, overlapped, rounded, timed

MARGIN = 0.015  # m that a free motion keeps from everything, unless it starts or ends closer
_GRAZE = -0.0005  # m: a straight motion may come this close, as fitted shapes are no more exact
_POSTURES_TRIED = 2  # each that has no path costs a search by OMPL
_CUTS = (1.0, 0.4)  # shares of the margin by which a blend may leave a line early
_DETOURS = (0.08, 0.16, 0.28)  # m by which a path may arch over things before OMPL is asked


class BuiltinMotion:
    """Tries the direct path, then arches over what is in the way, then RRT-Connect."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def plan(self, request: MotionRequest) -> Trajectory:
        collisions = Collisions(self._robot, request)
        if request.straight and isinstance(request.goal, Pose):
            return self._straight(request, request.goal, collisions)
        if (leaving := collisions.clearance(request.start)) <= 0:
            raise MotionError(f"at the start, {collisions.closest(request.start)}", request)
        for goal in islice(self._goals(request, collisions), _POSTURES_TRIED):
            margin = min(MARGIN, 0.8 * leaving, 0.8 * collisions.clearance(goal))
            for path in self._paths(request.start, goal, collisions, margin):
                if all(collisions.is_free(start, end, margin) for start, end in pairwise(path)):
                    return self._smooth(_shortened(path, collisions, margin), collisions, margin)
        raise MotionError("no collision-free path was found", request)

    def blend(self, request: BlendRequest) -> Trajectory | None:
        """The free motion begins while the last millimetres of the line are still being covered."""
        line, free, collisions = request.line, request.free, Collisions(self._robot, request.free_request)
        points = self._robot.jacobians(line.positions)[0][:, :3, 3]
        left = np.linalg.norm(points - points[-1], axis=1)
        margin = min(MARGIN / 2, 0.8 * min(map(collisions.clearance, free.positions[[0, -1]])))
        for share in _CUTS:
            cut = share * min(MARGIN, left[0] / 2)
            path = overlapped(line, free, float(np.interp(-cut, -left, line.times)))
            straight = left[0] - cut
            whole = timed(path, self._robot, limit=partial(_limit_until, straight, request.speed))
            come = np.linalg.norm(self._robot.jacobians(whole.positions)[0][:, :3, 3] - points[0], axis=1)
            leaves_line = int(np.argmax(come >= straight))
            if whole.duration <= line.duration + free.duration and all(
                collisions.clearance(positions) >= margin for positions in whole.positions[leaves_line:]
            ):
                return whole
        return None

    def close(self) -> None:
        """It holds nothing."""

    def _straight(self, request: MotionRequest, goal: Pose, collisions: Collisions) -> Trajectory:
        if (path := line(self._robot, request.start, goal)) is None:
            raise MotionError("the line leaves the arm's reach", request)
        room = min(ARM_ROOM, collisions.nearest_to_arm(request.start)[0] + _GRAZE)
        for positions in path[1:]:
            if collisions.clearance(positions) < _GRAZE:
                raise MotionError(collisions.closest(positions), request)
            gap, name = collisions.nearest_to_arm(positions)
            if gap < room:
                raise MotionError(f"the arm would come within {ARM_ROOM * 1000:g} mm of {name}", request)

        def limit(come: Array) -> Array:
            shares = [
                abs(gap) / ramp
                for gap, ramp in zip((come, come[-1] - come), request.ramps, strict=True)
                if ramp
            ]
            return request.speed * np.sqrt(np.min([np.ones_like(come), *shares], axis=0))

        return timed(path, self._robot, limit=limit)

    def _goals(self, request: MotionRequest, collisions: Collisions) -> Iterator[Array]:
        """The goal's postures that collide with nothing; MotionError if there is none."""
        reasons, found = [], False
        for positions in goal_postures(self._robot, request, collisions.arm_is_clear):
            if collisions.clearance(positions) > 0:
                found = True
                yield positions
            else:
                reasons.append(collisions.closest(positions))
        if not found:
            raise MotionError(reasons[0] if reasons else "the pose is out of the arm's reach", request)

    def _paths(self, start: Array, goal: Array, collisions: Collisions, margin: float) -> Iterator[Array]:
        yield np.array([start, goal])
        ends = [(positions, self._robot.tool_pose(positions)) for positions in (start, goal)]
        for rise in _DETOURS:
            level = max(pose.position[2] for _, pose in ends) + rise - _DETOURS[0] / 2
            above = [
                solve_ik(self._robot, pose.shifted((0, 0, level - pose.position[2])), q) for q, pose in ends
            ]
            yield np.array([start, *(positions for positions in above if positions is not None), goal])
        from robostream_skills.motion.rrt_connect import connect  # OMPL is slow to import and seldom needed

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


def _limit_until(distance: float, speed: float, come: Array) -> Array:
    return np.where(come <= distance, speed, np.inf)


def _shortened(path: Array, collisions: Collisions, margin: float) -> Array:
    kept = [0]
    while kept[-1] < len(path) - 1:
        ahead = range(len(path) - 1, kept[-1] + 1, -1)
        kept.append(
            next((i for i in ahead if collisions.is_free(path[kept[-1]], path[i], margin)), kept[-1] + 1)
        )
    return path[kept]
