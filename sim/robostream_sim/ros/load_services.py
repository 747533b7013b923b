"""The services by which Franka's and UR's drivers are told the arm's load."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Load, Robot
from robostream_bt.ros.packages import is_installed, require
from robostream_sim.ros.controller_manager import ControllerManager
from robostream_sim.ros.plant import Plant

_FRANKA_FLANGE = (0.0, 0.0, 0.107)


class LoadServices:
    """Each is served only where its messages are installed."""

    def __init__(
        self,
        node: Any,
        lock: threading.Lock,
        plant: Callable[[], Plant],
        robot: Robot,
        manager: ControllerManager,
    ) -> None:
        self._lock, self._plant, self._robot, self._manager = lock, plant, robot, manager
        poses = robot.link_poses(robot.home, 0.0)
        self._last_link = poses[robot.tool].inverse() @ poses[robot.arm_joints[-1].child]
        for package, kind, name, serve in (
            ("franka_msgs", "SetLoad", "service_server/set_load", self._set_load),
            ("ur_msgs", "SetPayload", "io_and_status_controller/set_payload", self._set_payload),
        ):
            if is_installed(package):
                node.create_service(getattr(require(f"{package}.srv"), kind), name, serve)

    def _set_load(self, request: Any, response: Any) -> Any:
        response.success = not self._manager.controlling
        if response.success:
            self._bear(
                request.mass, self._last_link @ Pose.at(_FRANKA_FLANGE), np.array(request.center_of_mass)
            )
        else:
            response.error = "command not possible in the current mode"
        return response

    def _set_payload(self, request: Any, response: Any) -> Any:
        """The plant bears its tool already, so only the rest is taken up."""
        later = hasattr(request, "payload")
        mass, at = (
            (request.payload.m, request.payload.com) if later else (request.mass, request.center_of_gravity)
        )
        rest = mass - self._robot.tool_mass
        self._bear(rest, self._last_link, np.array([at.x, at.y, at.z]))
        response.success = True
        return response

    def _bear(self, mass: float, flange: Pose, center: Array) -> None:
        with self._lock:
            self._plant().compensation.set_load(Load(mass, flange.apply(center), np.zeros((3, 3))))
