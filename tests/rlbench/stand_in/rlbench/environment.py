from types import SimpleNamespace

import numpy as np
from pyrep import PyRep
from pyrep.objects import Shape, VisionSensor
from pyrep.robots import Panda, PandaGripper

from rlbench.backend.exceptions import TaskEnvironmentError


class Environment:
    def __init__(self, action_mode, dataset_root="", obs_config=None, headless=False):
        self._action_mode, self._config, self._headless, self._scene = action_mode, obs_config, headless, None

    def launch(self):
        if self._scene is not None:
            raise RuntimeError("Already called launch!")
        pyrep = PyRep()
        pyrep.launch(headless=self._headless)
        robot = SimpleNamespace(arm=Panda(), gripper=PandaGripper())
        self._scene = _Scene(pyrep, robot, self._config)
        self._action_mode.arm_action_mode.set_control_mode(robot)

    def get_task(self, task_class):
        scene = self._scene
        scene.task = task_class(scene.pyrep, scene.robot)
        scene.task.load()
        scene.task.get_base().set_position(Shape("workspace").get_position())
        scene.pyrep.start()
        return _TaskEnvironment(scene, self._action_mode)


class _Scene:
    def __init__(self, pyrep, robot, config):
        self.pyrep, self.robot, self.task, self._config = pyrep, robot, None, config
        camera, front = VisionSensor("cam_front"), config.front_camera
        camera.set_resolution(front.image_size)
        if not (front.rgb or front.depth or front.point_cloud):
            camera.remove()

    def step(self):
        self.pyrep.step()

    def get_observation(self):
        arm, front, camera = self.robot.arm, self._config.front_camera, VisionSensor("cam_front")
        if front.rgb or front.depth:
            camera.handle_explicitly()
        fingers = np.array(self.robot.gripper.get_joint_positions())
        return SimpleNamespace(
            front_rgb=(camera.capture_rgb() * 255).astype(np.uint8) if front.rgb else None,
            front_depth=camera.capture_depth(front.depth_in_meters) if front.depth else None,
            joint_positions=np.array(arm.get_joint_positions()),
            joint_velocities=np.array(arm.get_joint_velocities()),
            gripper_joint_positions=fingers if self._config.gripper_joint_positions else None,
            misc={
                "front_camera_extrinsics": camera.get_matrix(),
                "front_camera_intrinsics": camera.get_intrinsic_matrix(),
                "front_camera_near": camera.get_near_clipping_plane(),
                "front_camera_far": camera.get_far_clipping_plane(),
            },
        )


class _TaskEnvironment:
    def __init__(self, scene, action_mode):
        self._scene, self._action_mode, self._variation, self._was_reset = scene, action_mode, 0, False

    def variation_count(self):
        return self._scene.task.variation_count()

    def set_variation(self, v):
        if v >= self.variation_count():
            raise TaskEnvironmentError(f"there is no variation {v}")
        self._variation = v

    def reset(self):
        task = self._scene.task
        task.init_task()
        descriptions = task.init_episode(self._variation)
        if not task.is_static_workspace():
            shift = np.random.uniform(-0.03, 0.03, 2)  # noqa: NPY002
            task.get_base().set_position(task.get_base().get_position() + np.append(shift, 0))
        for _ in range(10):
            self._scene.step()
        self._was_reset = True
        return descriptions, self.get_observation()

    def get_observation(self):
        return self._scene.get_observation()

    def step(self, action):
        if not self._was_reset:
            raise RuntimeError("Call 'reset' before calling 'step' on a task.")
        self._action_mode.action(self._scene, action)
        success, terminate = self._scene.task.success()
        return self.get_observation(), float(success), terminate
