"""The kinds of action that open and close a gripper."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np

from robostream_bt.robot import Robot, Trajectory
from robostream_bt.robot.gripper.robotiq import GRIP_RANGE
from robostream_bt.ros.action_goal import ActionGoal, RemoteAction
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.fingers import Fingers
from robostream_bt.ros.messages import joint_trajectory
from robostream_bt.ros.packages import require

_KEY = "gripper_action"
_NO_TOLERANCE = -1.0
_FIRST_FORCE = 20.0  # N until the first grasp; some drivers do not move at all with 0
_SHORTEST = 0.1  # s


class GripperActions(Protocol):
    servers: tuple[RemoteAction, ...]

    def move(self, start: float, width: float) -> ActionGoal: ...

    def grasp(self, start: float, force: float) -> ActionGoal: ...


class FrankaActions:
    """franka_gripper's Move and Grasp, which take the whole width."""

    def __init__(self, connection: Connection, config: RosConfig, fingers: Fingers) -> None:
        kinds, node = require("franka_msgs.action"), config.gripper_action or "franka_gripper"
        self._move = RemoteAction(connection, kinds.Move, f"{node}/move", _KEY)
        self._grasp = RemoteAction(connection, kinds.Grasp, f"{node}/grasp", _KEY)
        self.homing = RemoteAction(connection, kinds.Homing, f"{node}/homing", _KEY)
        self.servers: tuple[RemoteAction, ...] = self._move, self._grasp
        self._speed, self._widest = config.gripper_speed, fingers.max_width

    def move(self, start: float, width: float) -> ActionGoal:
        return ActionGoal(self._move, self._move.kind.Goal(width=width, speed=self._speed))

    def grasp(self, start: float, force: float) -> ActionGoal:
        """Any width counts as a grasp, so that the hand keeps pressing. The executive judges the width."""
        goal = self._grasp.kind.Goal(width=0.0, speed=self._speed, force=force)
        goal.epsilon.inner = goal.epsilon.outer = self._widest
        return ActionGoal(self._grasp, goal)


class _PositionActions(ABC):
    """One action that takes a position and a force. A grasp goes to closed, and stalls on its object."""

    _force = _FIRST_FORCE

    @abstractmethod
    def move(self, start: float, width: float) -> ActionGoal: ...

    def grasp(self, start: float, force: float) -> ActionGoal:
        self._force = force
        return self.move(start, 0.0)


class CommandActions(_PositionActions):
    """control_msgs' GripperCommand, which takes a joint's position: of sliding fingers, half the width."""

    def __init__(self, connection: Connection, config: RosConfig, fingers: Fingers) -> None:
        name = config.gripper_action or "gripper_controller/gripper_cmd"
        self.servers: tuple[RemoteAction, ...] = (
            RemoteAction(connection, require("control_msgs.action").GripperCommand, name, _KEY),
        )
        self._fingers = fingers

    def move(self, start: float, width: float) -> ActionGoal:
        goal = self.servers[0].kind.Goal()
        goal.command.position, goal.command.max_effort = self._fingers.position(width), self._force
        return ActionGoal(self.servers[0], goal)


class ParallelActions(_PositionActions):
    """control_msgs' ParallelGripperCommand.

    Robotiq's driver takes the fingers' speed in m/s, and a share of its greatest force for the way up to that
    from its least.
    """

    def __init__(self, connection: Connection, config: RosConfig, fingers: Fingers, robot: Robot) -> None:
        name = config.gripper_action or f"{'robotiq_' * bool(robot.linkage)}gripper_controller/gripper_cmd"
        kind = require("control_msgs.action").ParallelGripperCommand
        self.servers: tuple[RemoteAction, ...] = (RemoteAction(connection, kind, name, _KEY),)
        self._fingers, self._robotiq = fingers, robot.linkage is not None
        self._speed = config.gripper_speed / (1 if self._robotiq else 2)

    def move(self, start: float, width: float) -> ActionGoal:
        goal = self.servers[0].kind.Goal()
        effort = np.interp(self._force, GRIP_RANGE, (0, GRIP_RANGE[1])) if self._robotiq else self._force
        goal.command.name, goal.command.position = self._fingers.joints[:1], [self._fingers.position(width)]
        goal.command.velocity, goal.command.effort = [self._speed], [float(effort)]
        return ActionGoal(self.servers[0], goal)


class TrajectoryActions:
    """A joint_trajectory_controller of the fingers. Its gains and effort limits set the force."""

    def __init__(self, connection: Connection, config: RosConfig, fingers: Fingers) -> None:
        name = config.gripper_action or "gripper_controller/follow_joint_trajectory"
        kind = require("control_msgs.action").FollowJointTrajectory
        self.servers: tuple[RemoteAction, ...] = (RemoteAction(connection, kind, name, _KEY),)
        self._fingers, self._speed = fingers, config.gripper_speed

    def move(self, start: float, width: float) -> ActionGoal:
        """Without tolerances: on a violation the controller would hold where it is, and press no more."""
        names, tolerance = self._fingers.joints, require("control_msgs.msg").JointTolerance
        time = np.array([max(abs(width - start) / self._speed, _SHORTEST)])
        end = np.full((1, len(names)), self._fingers.position(width))
        free = [tolerance(name=name, position=_NO_TOLERANCE) for name in names]
        trajectory = joint_trajectory(names, Trajectory(time, end, np.zeros_like(end)))
        goal = self.servers[0].kind.Goal(trajectory=trajectory, path_tolerance=free, goal_tolerance=free)
        return ActionGoal(self.servers[0], goal)

    def grasp(self, start: float, force: float) -> ActionGoal:
        return self.move(start, 0.0)


def open_actions(connection: Connection, config: RosConfig, fingers: Fingers, robot: Robot) -> GripperActions:
    if config.gripper == "parallel":
        return ParallelActions(connection, config, fingers, robot)
    if config.gripper == "franka":
        return FrankaActions(connection, config, fingers)
    return (CommandActions if config.gripper == "command" else TrajectoryActions)(connection, config, fingers)
