"""What ros2_control's joint_trajectory_controller does with a goal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from scipy.interpolate import CubicHermiteSpline

from robostream_bt.geometry import Array
from robostream_bt.ros.messages import header, seconds
from robostream_sim.ros.actions import Job

_Result = FollowJointTrajectory.Result
_FEEDBACK_PERIOD = 0.05  # s
_STOPPED = 0.01  # rad/s


class TrajectoryController:
    """As the real one, it answers a cancel or a violated tolerance by holding the position of that instant.

    Attributes:
        active: if not, it gives up the goal that it has.
    """

    def __init__(self, names: Sequence[str], positions: Array) -> None:
        self._names, self._hold = list(names), positions
        self._job: Job | None = None
        self.active = True

    def accepts(self, goal: Any) -> bool:
        names, points = goal.trajectory.joint_names, goal.trajectory.points
        return bool(
            sorted(names) == sorted(self._names)
            and points
            and all(
                len(point.positions) == len(names) and len(point.velocities) in (0, len(names))
                for point in points
            )
            and np.all(np.diff([seconds(point.time_from_start) for point in points]) > 0)
            and not any(points[-1].velocities)
        )

    def start(self, job: Job, positions: Array) -> None:
        self.give_up("a new goal took its place", positions)
        goal = job.handle.request
        order, points = (
            [goal.trajectory.joint_names.index(name) for name in self._names],
            goal.trajectory.points,
        )
        rest = np.zeros(len(order))
        times = [seconds(point.time_from_start) for point in points]
        path = [np.array(point.positions)[order] for point in points]
        speeds = [np.array(point.velocities)[order] if point.velocities else rest for point in points]
        lead_in = (
            0.0 if times[0] > 0 else -1.0
        )  # from where the arm is, if the first point leaves time for it
        self._curve = CubicHermiteSpline([lead_in, *times], [positions, *path], [rest, *speeds])
        allowed = {entry.name: entry.position for entry in goal.path_tolerance if entry.position > 0}
        self._tolerance = np.array([allowed.get(name, np.inf) for name in self._names])
        self._grace = seconds(goal.goal_time_tolerance) or np.inf
        self._job, self._elapsed, self._duration, self._reported = job, 0.0, times[-1], 0.0

    def give_up(self, why: str, positions: Array) -> None:
        self._end(_Result.INVALID_GOAL, why, positions)

    def set_point(
        self, now: float, period: float, positions: Array, velocities: Array, share: float
    ) -> tuple[Array, Array]:
        """Positions and velocities for the period that begins now, at that ``share`` of the planned speed."""
        if self._job is not None:
            self._check(self._job, positions, velocities)
        if self._job is None:
            return self._hold, np.zeros(len(self._hold))
        time = min(self._elapsed + share * period / 2, self._duration)
        self._elapsed += share * period
        if now - self._reported >= _FEEDBACK_PERIOD:
            feedback = FollowJointTrajectory.Feedback(header=header(now), joint_names=self._names)
            feedback.desired.positions, feedback.actual.positions = (
                self._curve(time).tolist(),
                positions.tolist(),
            )
            self._job.handle.publish_feedback(feedback)
            self._reported = now
        return self._curve(time), share * self._curve(time, 1)

    def _check(self, job: Job, positions: Array, velocities: Array) -> None:
        overtime = self._elapsed - self._duration
        if job.handle.is_cancel_requested:
            self._end(_Result.SUCCESSFUL, "", positions)
        elif not self.active:
            self.give_up("the controller was deactivated", positions)
        elif overtime < 0:
            if np.any(np.abs(self._curve(self._elapsed) - positions) > self._tolerance):
                self._end(_Result.PATH_TOLERANCE_VIOLATED, "a path tolerance was violated", positions)
        elif np.abs(velocities).max() < _STOPPED:
            self._end(_Result.SUCCESSFUL, "", self._curve(self._duration))
        elif overtime > self._grace:
            self._end(_Result.GOAL_TOLERANCE_VIOLATED, "the joints did not stop in time", positions)

    def _end(self, code: int, why: str, hold: Array) -> None:
        if self._job is not None:
            self._job.end(code == _Result.SUCCESSFUL, _Result(error_code=code, error_string=why))
            self._job, self._hold = None, hold
