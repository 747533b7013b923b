"""What is in the server, as the drives, the disturber and the camera need it."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import Robot
from robostream_sim.drives import CONTROL_PERIOD, FINGER_STIFFNESS
from robostream_sim.gazebo.server import Server
from robostream_sim.gazebo.world import TIMESTEP
from robostream_sim.layout import INTRINSICS
from robostream_sim.scene import Scene
from robostream_sim.sensor import MAX_RANGE

_STARTING = 120.0  # s that the start may always take, as the renderer compiles its shaders
_CORRECTION = 0.5  # share of a joint's error that is made good in one control period
_PRESSING = 2.0  # N with which a finger counts as gripping
_REACH = 0.015  # m from a fingertip's middle within which it can touch something


class Joints:
    """The arm's servos: a position loop around Gazebo's velocity controllers."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._arm = robot, slice(len(robot.arm_joints))
        self._target, self._pace = robot.home, np.zeros(len(robot.home))
        self.periods = 0
        self.start = dict(zip(robot.arm_joints, robot.home.tolist(), strict=True))
        self.start |= robot.hand_positions(robot.max_width)
        self.measure([*self.start.values()], [*self._pace], [0, 0, 0])

    def measure(self, positions: list[float], speeds: list[float], force: list[float]) -> None:
        self._positions, self._speeds, self._force = positions, speeds, force

    def time(self) -> float:
        return self.periods * CONTROL_PERIOD

    def positions(self) -> Array:
        return np.array(self._positions[self._arm])

    def finger_positions(self) -> list[float]:
        return self._positions[self._arm.stop :][: len(self._robot.fingers)]

    def speeds(self) -> Array:
        return np.array(self._speeds[self._arm])

    def effort(self) -> None:
        """Gazebo does not report what its velocity controllers exert."""

    def force(self) -> Array:
        wrist = self._robot.link_poses(self.positions(), 0.0)[self._robot.arm_joints[-1].child]
        return wrist.rotation @ self._force

    def command(self, positions: Array, speeds: Array) -> None:
        self._target, self._pace = positions, speeds

    def wanted_speeds(self) -> list[float]:
        """Of the arm's joints, and then of those that follow the fingers."""
        error = self._target - self._pace * CONTROL_PERIOD / 2 - self.positions()
        due = self._robot.hand_positions(sum(self.finger_positions()))
        now = dict(zip(self.start, self._positions, strict=True))
        following = [(due[it] - now[it]) * _CORRECTION / CONTROL_PERIOD for it in self._robot.followers]
        return [*(self._pace + error * _CORRECTION / CONTROL_PERIOD).tolist(), *following]


class Fingers:
    """Each has a position controller of Gazebo's. They are not coupled, but centre what they hold."""

    def __init__(self, joints: Joints) -> None:
        self._joints, self.time = joints, joints.time
        self.set_point = self.width() / 2

    def width(self) -> float:
        return sum(self._joints.finger_positions())

    def command(self, position: float) -> None:
        self.set_point = position

    def pressing(self) -> bool:
        return (min(self._joints.finger_positions()) - self.set_point) * FINGER_STIFFNESS > _PRESSING


class Plant:
    """The true state of the world, by scene name. For one thread at a time."""

    def __init__(self, server: Server, world: Path, scene: Scene, robot: Robot) -> None:
        self._robot, self._call = robot, server.call
        self.joints = Joints(robot)
        self.fingers = Fingers(self.joints)
        self._solids = {item.name: item.solid for item in scene.objects}
        self._numbers = {name: number for number, name in enumerate(self._solids)}
        self._known = False
        self._rendering: tuple[Array, Array] | None = None
        self._borrowed = 0  # steps that frames have taken from the periods to come
        start = {joint.name: position for joint, position in self.joints.start.items()}
        patience, server.patience = server.patience, max(server.patience, _STARTING)
        server.call("load", str(world), start, len(scene.objects))
        server.patience = patience

    def step(self) -> None:
        """One control period."""
        steps = round(CONTROL_PERIOD / TIMESTEP) - self._borrowed
        self._borrowed = max(-steps, 0)
        if steps > 0:
            speeds = self.joints.wanted_speeds()
            self.joints.measure(*self._call("drive", speeds, float(self.fingers.set_point), steps))
        self.joints.periods += 1
        self._known, self._rendering = False, None

    def render(self) -> tuple[Array, Array]:
        """Exact colour and depth. Gazebo draws only as it steps, so the next period is one step shorter."""
        if self._rendering is None:
            color, depth = self._call("render")
            size = INTRINSICS.height, INTRINSICS.width
            metres = np.frombuffer(depth, np.float32).reshape(size)
            self._rendering = (
                np.frombuffer(color, np.uint8).reshape(*size, 3),
                np.nan_to_num(metres, nan=0.0, posinf=2 * MAX_RANGE, neginf=0.0),
            )
            self._borrowed += 1
        return self._rendering

    def solids(self) -> dict[str, Solid]:
        if not self._known:
            poses = zip(self._solids.items(), self._call("poses"), strict=True)
            self._solids = {name: solid.moved(Pose.from_list(pose)) for (name, solid), pose in poses}
            self._known = True
        return dict(self._solids)

    def gripped(self) -> str | None:
        """The object that holds the closing fingers apart."""
        if not self.fingers.pressing():
            return None
        tool, width = self._robot.tool_pose(self.joints.positions()), self.fingers.width()
        tips = tool.apply(np.array([[0, width / 2, 0], [0, -width / 2, 0]]))
        gaps = {name: np.abs(signed_distance(solid, tips)).max() for name, solid in self.solids().items()}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest and gaps[nearest] < _REACH else None

    def put(self, name: str, pose: Pose) -> None:
        self._solids[name] = self.solids()[name].moved(pose)
        self._rendering = None
        self._call("put", self._numbers[name], [*pose.position.tolist(), *pose.quaternion.tolist()])
        self.push(name, (0.0, 0.0, 0.0))

    def push(self, name: str, velocity: tuple[float, float, float]) -> None:
        if (solid := self.solids()[name]).shape.kind is not Kind.MARKER:
            self._call("push", self._numbers[name], (velocity @ solid.pose.rotation).tolist())
