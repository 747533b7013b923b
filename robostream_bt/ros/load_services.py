"""How each maker's driver is told what the arm carries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Load, Robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.controller_manager import ControllerManager
from robostream_bt.ros.driver_service import DriverService
from robostream_bt.ros.packages import require

_FRANKA_FLANGE = Pose.at((0, 0, 0.107))  # in the last link; a UR's last link has its flange's frame
_NOTHING = Load(0.0, np.zeros(3), np.zeros((3, 3)))
_PURPOSE = "tell the arm its load"


class LoadService(Protocol):
    def problem(self) -> str | None: ...

    def tell(self, load: Load | None) -> Iterator[None]:
        """Yields until the driver has it. Raises ComponentError."""


def open_load_service(connection: Connection, config: RosConfig, robot: Robot) -> LoadService | None:
    poses = robot.link_poses(robot.home, 0.0)
    tool = poses[robot.arm_joints[-1].child].inverse() @ poses[robot.tool]
    if config.load == "franka":
        return _Franka(connection, config, _FRANKA_FLANGE.inverse() @ tool)
    return _UniversalRobots(connection, config, tool) if config.load == "ur" else None


class _Franka:
    """The load is besides the end effector. The arm takes it only while no controller commands it."""

    def __init__(self, connection: Connection, config: RosConfig, tool: Pose) -> None:
        self._tool, self._manager = tool, ControllerManager(connection, config)
        name, kind = config.load_service or "service_server/set_load", require("franka_msgs.srv").SetLoad
        self._service = DriverService(connection, kind, name, "load_service")

    def problem(self) -> str | None:
        return self._service.problem() or self._manager.problem()

    def tell(self, load: Load | None) -> Iterator[None]:
        load = _moved(load, self._tool)
        request = self._service.kind.Request(
            mass=load.mass, center_of_mass=load.center.tolist(), load_inertia=load.inertia.T.ravel().tolist()
        )
        return self._manager.while_idle(self._service, request, _PURPOSE)


class _UniversalRobots:
    """The payload is all that is on the flange, the tool included."""

    def __init__(self, connection: Connection, config: RosConfig, tool: Pose) -> None:
        assert config.tool_mass is not None
        self._tool, self._empty = tool, Load(config.tool_mass, np.array(config.tool_center), _NOTHING.inertia)
        name = config.load_service or "io_and_status_controller/set_payload"
        self._service = DriverService(connection, require("ur_msgs.srv").SetPayload, name, "load_service")

    def problem(self) -> str | None:
        return self._service.problem()

    def tell(self, load: Load | None) -> Iterator[None]:
        whole, request = _together(self._empty, _moved(load, self._tool)), self._service.kind.Request()
        if hasattr(request, "payload"):  # Later releases have a geometry_msgs/Inertia.
            request.payload.m, center = whole.mass, request.payload.com
            for first, second in zip(*np.triu_indices(3), strict=True):
                setattr(
                    request.payload, f"i{'xyz'[first]}{'xyz'[second]}", float(whole.inertia[first, second])
                )
        else:
            request.mass, center = whole.mass, request.center_of_gravity
        center.x, center.y, center.z = whole.center.tolist()
        return self._service.call(request, _PURPOSE)


def _moved(load: Load | None, tool: Pose) -> Load:
    """In the frame in which the tool has that pose."""
    if load is None:
        return _NOTHING
    return Load(float(load.mass), tool.apply(load.center), tool.rotation @ load.inertia @ tool.rotation.T)


def _together(*loads: Load) -> Load:
    mass = sum(load.mass for load in loads)
    center = np.sum([load.mass * load.center for load in loads], axis=0) / mass

    def about_center(load: Load) -> Array:
        lever = load.center - center
        return load.inertia + load.mass * (lever @ lever * np.eye(3) - np.outer(lever, lever))

    return Load(mass, center, np.sum([about_center(load) for load in loads], axis=0))
