"""RLBench's robot and objects, in the robot's base frame and our joint angles."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from robostream_bt.errors import InputError, choices
from robostream_bt.geometry import Array, Frame, Pose, Shape, Solid
from robostream_bt.robot import Robot
from robostream_sim.bridge.process import SimulatorProcess
from robostream_sim.drives import FINGER_STIFFNESS
from robostream_sim.layout import INTRINSICS
from robostream_sim.rlbench.base_frame import fit_mounting
from robostream_sim.rlbench.observation import HALF_TURN, decode
from robostream_sim.rlbench.settings import RLBenchSettings
from robostream_sim.rlbench.shapes import described
from robostream_sim.scene import Scene

STEP = 0.05  # s in each of RLBench's steps
_LEAST_FORCE = 10.0  # N with which a finger holds its place
_PRESSING = 0.001  # m by which a finger's set point lies inside what it presses on


class Plant:
    """Serves the drives as ArmServos, and the Disturber as TrueWorld.

    Attributes:
        descriptions: of RLBench's own task, if that is what it runs.
        state: the worker's answer to the latest step.
    """

    def __init__(
        self, process: SimulatorProcess, robot: Robot, scene: Scene, own: RLBenchSettings, seed: int
    ) -> None:
        self._process, self._steps = process, 0
        self._shapes: dict[str, Shape] = {item.name: item.solid.shape for item in scene.objects}
        if own.task and own.task not in (names := process.call("task_names")):
            raise InputError(f"RLBench has no task '{own.task}'; {choices(own.task, names)}")
        # RLBench's own camera sees its whole workspace only in a square picture.
        size = (INTRINSICS.width, INTRINSICS.width if own.task else INTRINSICS.height)
        found = process.call("launch", gui=own.gui, attach=own.attaches, image_size=size, seed=seed)
        self.mounting = fit_mounting(robot, *(np.array(found[k]) for k in ("positions", "frames", "finger")))
        self.descriptions: list[str] = []
        if own.task:
            self._begin(own.task, own.variation)
        else:
            self._build(scene, found["table"])
        process.call("stand", positions=robot.home - self.mounting.zeros)
        self._targets, self.fingers = robot.home, _Fingers(self, robot)
        self.state: dict[str, Any] = {"width": robot.max_width}
        self.step()

    def step(self) -> None:
        action = [*(self._targets - self.mounting.zeros), *self.fingers.action()]
        self.state = self._process.call("step", action=action)
        self._steps += 1

    def render(self) -> Frame:
        """What RLBench's front camera shows, without noise."""
        seen = self._process.call("observe")
        return decode(seen["front_rgb"], seen["front_depth"], seen, self.mounting.base)

    def time(self) -> float:
        return self._steps * STEP

    def positions(self) -> Array:
        return np.array(self.state["positions"]) + self.mounting.zeros

    def speeds(self) -> Array:
        return np.array(self.state["speeds"])

    def effort(self) -> None:
        """RLBench gives its joint forces the sign of a target speed, which position control does not set."""

    def force(self) -> Array:
        """Only its size is known."""
        return np.array([0.0, 0.0, self.state["force"]])

    def command(self, positions: Array, speeds: Array) -> None:
        self._targets = positions + speeds * STEP / 2  # where the step should end

    def poses(self) -> dict[str, Pose]:
        to_base = self.mounting.base.inverse()
        return {name: to_base @ Pose.from_matrix(matrix) for name, matrix in self.state["poses"].items()}

    def solids(self) -> dict[str, Solid]:
        poses = self.poses()
        return {name: Solid(shape, poses[name]) for name, shape in self._shapes.items()}

    def gripped(self) -> str | None:
        return self.state["gripped"]

    def put(self, name: str, pose: Pose) -> None:
        self.state["poses"][name] = (self.mounting.base @ pose).matrix
        self._process.call("put", name=name, pose=self.state["poses"][name])

    def push(self, name: str, velocity: tuple[float, float, float]) -> None:
        self._process.call("push", name=name, acceleration=np.array(velocity) / STEP)

    def _begin(self, task: str, variation: int) -> None:
        if variation >= (count := self._process.call("choose", name=task)):
            raise InputError(f"'{task}' has the variations 0 to {count - 1}, and not {variation}")
        self.descriptions = self._process.call("begin", variation=variation)

    def _build(self, scene: Scene, table: float) -> None:
        """A scene file's table is at z = 0, so the robot is stood exactly on RLBench's."""
        lift = table - self.mounting.base.position[2]
        base = self.mounting.base.shifted((0, 0, lift))
        self.mounting = replace(self.mounting, base=base)
        self._process.call(
            "build",
            objects=[described(item, base) for item in scene.objects],
            lift=lift,
            camera=(base @ scene.camera @ HALF_TURN).matrix,
            view_angle=math.degrees(2 * math.atan(INTRINSICS.width / 2 / INTRINSICS.fx)),
        )


class _Fingers:
    """FingerServos. CoppeliaSim's joints use all the force they may, so they may use only the spring's."""

    def __init__(self, plant: Plant, robot: Robot) -> None:
        self._plant, self._set_point = plant, robot.max_width / 2

    def time(self) -> float:
        return self._plant.time()

    def width(self) -> float:
        return self._plant.state["width"]

    def command(self, position: float) -> None:
        self._set_point = position

    def action(self) -> tuple[float, float, float]:
        """Each finger's target and force, and whether they press."""
        inside = self.width() / 2 - self._set_point
        force = max(FINGER_STIFFNESS * abs(inside), _LEAST_FORCE)
        return max(self._set_point, 0.0), force, float(inside > _PRESSING)
