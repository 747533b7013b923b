"""The MotionPlanner that asks MoveIt."""

from __future__ import annotations

import sys
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.robot import MotionError, MotionRequest, Robot, Trajectory
from robostream_skills.motion.moveit.configuration import ATTEMPTS, configure
from robostream_skills.motion.moveit.move_group import watch
from robostream_skills.motion.moveit.process import Process, ProcessLost
from robostream_skills.motion.moveit.surroundings import Surroundings

_STARTUP = 120.0  # s
_OVERTIME = 20.0  # s past the planning time at which MoveIt counts as hung
_LOSSES = 3  # crashes or hangs in a row that end the run


class MoveItMotion:
    """Plans in a process of its own, as moveit_py holds the GIL and can crash. It never moves the arm.

    A crash or a hang fails that one motion, and MoveIt is started again for the next.

    Args:
        config: a file as in docs/reference/moveit.md; by default the one that ROBOSTREAM_MOVEIT_CONFIG names.
        patience: seconds to wait for a plan; by default, well past the planning time.
        move_group: as in that file, and in place of what it says.
    """

    def __init__(
        self,
        robot: Robot,
        config: Path | None = None,
        patience: float | None = None,
        move_group: bool | str | None = None,
    ) -> None:
        own = configure(robot, config)
        self._own = self._configuration = own if move_group is None else replace(own, move_group=move_group)
        planning_time = self._configuration.parameters["free.plan_request_params.planning_time"]
        self._patience = patience or ATTEMPTS * planning_time + _OVERTIME
        self._lock = threading.Lock()
        self._closed = False
        self._losses = 0
        # Whatever drives an arm over ROS has imported rclpy by now. A simulator's world is not that of a
        # robot that happens to be on the network.
        wanted = "rclpy" in sys.modules if self._own.move_group is None else self._own.move_group
        with ExitStack() as undo:
            self._move_group = undo.enter_context(closing(watch(self._own))) if wanted else None
            self._start()
            undo.callback(lambda: self._process.close())
            self._prepare()
            undo.pop_all()

    def plan(self, request: MotionRequest) -> Trajectory:
        with self._lock:
            if self._closed:
                raise MotionError("MoveIt has been closed", request)
            surroundings = self._prepare()
            self._losses += 1  # until it answers: after an interrupt, its answer would go to the next request
            try:
                answer = self._process.ask((request, surroundings), self._patience)
            except ProcessLost as lost:
                if self._losses >= _LOSSES:
                    remedy = "try 'robostream check-moveit', or --motion builtin"
                    raise ComponentError(f"{lost}, {self._losses} times in a row; {remedy}") from None
                raise MotionError(str(lost), request) from None
            self._losses = 0
            if isinstance(answer, str):
                # MoveIt drops the message that goes with a code, but the first error logged has the cause.
                raise MotionError("; it logged: ".join([answer, *self._process.errors()[:1]]), request)
        if isinstance(answer, RobostreamError):
            raise answer
        return answer

    def close(self) -> None:
        """A plan that is under way fails at once."""
        self._closed = True
        self._process.kill()
        with self._lock:
            self._process.close()
            if self._move_group:
                self._move_group.close()
                self._move_group = None

    def _prepare(self) -> Surroundings:
        """Read the move_group's scene. Start MoveIt again if it was lost, or has other limits to keep."""
        surroundings, wanted = Surroundings(), self._configuration
        if self._move_group:
            surroundings, wanted = self._move_group.surroundings(), self._own.under(self._move_group.limits)
        if self._losses or wanted.parameters != self._configuration.parameters:
            self._process.close()
            self._configuration = wanted
            self._start()
        return surroundings

    def _start(self) -> None:
        self._process = Process()
        try:
            if fault := self._process.ask(self._configuration, _STARTUP):
                raise fault
        except ProcessLost as lost:
            remedy = "check its parameters, and that all of ros-$ROS_DISTRO-moveit is installed"
            raise ComponentError(f"MoveIt did not start: {lost}; {remedy}") from None
        except BaseException:
            self._process.close()
            raise
