"""One RLBench environment. Each public method is a call that the executive's side makes."""

from __future__ import annotations

import pkgutil
import random
from typing import Any

import numpy as np
import rlbench.tasks
from pyrep.objects import Shape, VisionSensor
from rlbench.environment import Environment
from rlbench.observation_config import CameraConfig, ObservationConfig
from rlbench.utils import name_to_task_class

from .scene_task import Piece, scene_task
from .streaming import Streaming

_CAMERAS = ("left_shoulder", "right_shoulder", "overhead", "wrist", "front")


class Simulator:
    def task_names(self) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(rlbench.tasks.__path__)]

    def launch(self, gui: bool, attach: bool, image_size: list[int], seed: int) -> dict[str, Any]:
        """Gives where the robot's joints and the table are."""
        random.seed(seed)
        np.random.seed(seed % 2**32)  # noqa: NPY002  # RLBench's tasks draw from the global generator
        off = {"rgb": False, "depth": False, "point_cloud": False, "mask": False}
        cameras = {f"{name}_camera": CameraConfig(**off) for name in _CAMERAS}
        # RLBench removes each camera that is off as it launches.
        self._front = cameras["front_camera"] = CameraConfig(
            point_cloud=False, mask=False, image_size=image_size
        )
        observed = ObservationConfig(**cameras, joint_forces=False, gripper_joint_positions=True)
        self._mode = Streaming(attach)
        self._pieces: dict[str, Piece] = {}
        self._environment = Environment(self._mode, obs_config=observed, headless=not gui)
        self._environment.launch()
        self._front.rgb = self._front.depth = False  # or each step would render a picture
        arm, gripper = self._mode.robot.arm, self._mode.robot.gripper
        return {
            "positions": arm.get_joint_positions(),
            "frames": [joint.get_matrix() for joint in arm.joints],
            "finger": gripper.joints[0].get_matrix(),
            "table": Shape("workspace").get_position()[2],
        }

    def build(self, objects: list[dict[str, Any]], lift: float, camera: Any, view_angle: float) -> None:
        """Start a task of these objects, raise the robot by ``lift``, and place the front camera."""
        self._task = self._environment.get_task(scene_task(objects, self._pieces))
        self._task.reset()
        arm, sensor = self._mode.robot.arm, VisionSensor("cam_front")
        arm.set_position(arm.get_position() + np.array([0, 0, lift]))
        sensor.set_matrix(np.array(camera))
        sensor.set_perspective_angle(view_angle)

    def choose(self, name: str) -> int:
        """Load one of RLBench's own tasks, and give the number of its variations."""
        self._task = self._environment.get_task(name_to_task_class(name))
        return int(self._task.variation_count())

    def begin(self, variation: int) -> list[str]:
        """Start an episode of the chosen task, and give its descriptions."""
        self._task.set_variation(variation)
        return list(self._task.reset()[0])

    def stand(self, positions: list[float]) -> None:
        self._mode.robot.arm.set_joint_positions(positions, disable_dynamics=True)

    def step(self, action: list[float]) -> dict[str, Any]:
        observation, reward, _ = self._task.step(np.array(action))
        if not self._pieces:
            self._pieces.update({shape.get_name(): Piece(shape) for shape in self._mode.graspable})
        pieces = {name: piece for name, piece in self._pieces.items() if piece.shape.still_exists()}
        names = {piece.shape.get_handle(): name for name, piece in pieces.items()}
        gripped = self._mode.gripped
        return {
            "positions": observation.joint_positions,
            "speeds": observation.joint_velocities,
            "width": float(np.sum(observation.gripper_joint_positions)),
            "force": self._mode.force,
            "poses": {name: piece.pose() for name, piece in pieces.items()},
            "gripped": None if gripped is None else names.get(gripped.get_handle()),
            "attached": [names.get(shape.get_handle()) for shape in self._mode.attached],
            "success": bool(reward),
        }

    def observe(self) -> dict[str, Any]:
        """The front camera's part of an observation, under RLBench's own names."""
        self._front.rgb = self._front.depth = True
        try:
            observation = self._task.get_observation()
        finally:
            self._front.rgb = self._front.depth = False
        return {
            **{key: value for key, value in observation.misc.items() if key.startswith("front_camera")},
            "front_rgb": np.asarray(observation.front_rgb, np.uint8),
            "front_depth": np.asarray(observation.front_depth, np.float32),
        }

    def put(self, name: str, pose: Any) -> None:
        if self._pieces[name].shape in self._mode.robot.gripper.get_grasped_objects():
            self._mode.robot.gripper.release()
            self._mode.gripped = None
        self._pieces[name].put(pose)

    def push(self, name: str, acceleration: list[float]) -> None:
        """Throughout the next step."""
        shape = self._pieces[name].shape
        if shape.is_dynamic():
            shape.add_force_and_torque(shape.get_mass() * np.array(acceleration), np.zeros(3))
