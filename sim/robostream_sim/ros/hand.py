"""The simulated gripper behind each kind of action that the ``ros`` backend can drive."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand

from robostream_bt.robot import Robot
from robostream_bt.robot.gripper.robotiq import GRIP_RANGE
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.fingers import Fingers
from robostream_bt.ros.packages import is_installed
from robostream_sim.embedded.drives import SimulatedTool
from robostream_sim.ros.actions import Job, serve

_NEAR = 0.002  # m from the wanted width
_FORCE = 20.0  # N, where a goal names none

#: Whether a goal succeeded, and its result, from the width at which the fingers stopped.
Completion = Callable[[float], tuple[bool, Any]]


class Hand:
    """Franka's own actions are served only where franka_msgs is installed.

    Attributes:
        blocked: the fingers cannot move. A Franka Hand's Move then never ends.
        homings: how often it has been homed.
    """

    def __init__(
        self,
        connection: Connection,
        lock: threading.Lock,
        gripper: Callable[[], SimulatedTool],
        robot: Robot,
    ) -> None:
        self._gripper, self._fingers = gripper, Fingers.of(robot, RosConfig())
        self._doing: tuple[Job, Completion] | None = None
        self._robotiq, self._homing, self._endless = robot.linkage is not None, False, False
        self.blocked, self.homings = False, 0
        parallel = f"{'robotiq_' * self._robotiq}gripper_controller/gripper_cmd"
        servers = [
            (GripperCommand, "gripper_controller/gripper_cmd", self._command),
            (FollowJointTrajectory, "gripper_controller/follow_joint_trajectory", self._follow),
        ]
        # One name cannot have two types.
        servers.append(
            (ParallelGripperCommand, parallel if self._robotiq else f"parallel_{parallel}", self._parallel)
        )
        if is_installed("franka_msgs"):
            from franka_msgs.action import Grasp, Homing, Move

            self._results = Move.Result, Grasp.Result, Homing.Result
            servers += [
                (Homing, "franka_gripper/homing", self._home),
                (Move, "franka_gripper/move", self._move),
                (Grasp, "franka_gripper/grasp", self._grasp),
            ]
        self._servers = [serve(connection, lock, *server) for server in servers]

    def control(self) -> None:
        """End the goal once the fingers rest. A cancel stops them where they are, and they press no more."""
        if self._doing is not None:
            state = self._gripper().state()
            if self._doing[0].handle.is_cancel_requested:
                self._gripper().move(state.width)
            elif state.moving or self._endless:
                return
            elif self._homing:
                self._homing, self.homings = False, self.homings + 1
                self._gripper().move(self._fingers.max_width)
                return
            self._end()

    def _move(self, job: Job) -> None:
        wanted = job.handle.request.width
        self._begin(job, wanted, _FORCE, lambda width: _franka(self._results[0], abs(width - wanted) < _NEAR))
        self._endless = self.blocked

    def _home(self, job: Job) -> None:
        self._begin(job, 0.0, _FORCE, lambda _: _franka(self._results[2], not self.blocked))
        self._homing = True

    def _parallel(self, job: Job) -> None:
        """Robotiq's driver reports no velocity, so its controller takes it for stalled at once."""
        command = job.handle.request.command
        force = next(iter(command.effort), _FORCE)
        force = float(np.interp(force, (0, GRIP_RANGE[1]), GRIP_RANGE)) if self._robotiq else force
        result = ParallelGripperCommand.Result(stalled=True)
        self._begin(job, self._fingers.width(np.array(command.position)), force, lambda _: (True, result))
        if self._robotiq:
            self._end()

    def _grasp(self, job: Job) -> None:
        goal = job.handle.request
        least, most = goal.width - goal.epsilon.inner, goal.width + goal.epsilon.outer
        self._begin(job, 0.0, goal.force, lambda width: _franka(self._results[1], least < width < most))

    def _command(self, job: Job) -> None:
        """As ros2_control's controller by default, it calls a stall a failure, and presses on."""
        command = job.handle.request.command
        wanted = self._fingers.width(np.array(command.position))

        def completion(width: float) -> tuple[bool, Any]:
            reached = abs(width - wanted) < _NEAR
            return reached, GripperCommand.Result(
                position=self._fingers.position(width), reached_goal=reached, stalled=not reached
            )

        self._begin(job, wanted, command.max_effort, completion)

    def _follow(self, job: Job) -> None:
        ends = [
            position for point in job.handle.request.trajectory.points[-1:] for position in point.positions
        ]
        wanted = self._fingers.width(np.array(ends[0])) if ends else self._gripper().state().width
        self._begin(job, wanted, _FORCE, lambda _: (bool(ends), FollowJointTrajectory.Result()))

    def _begin(self, job: Job, width: float, force: float, completion: Completion) -> None:
        self._end()
        self._doing, self._homing, self._endless = (job, completion), False, False
        if self.blocked:
            return
        if width > self._fingers.min_width:
            self._gripper().move(width)
        else:
            self._gripper().grasp(force if force > 0 else _FORCE)

    def _end(self) -> None:
        if self._doing is not None:
            (job, completion), self._doing = self._doing, None
            job.end(*completion(self._gripper().state().width))


def _franka(result: Any, succeeded: bool) -> tuple[bool, Any]:
    return succeeded, result(success=succeeded)
