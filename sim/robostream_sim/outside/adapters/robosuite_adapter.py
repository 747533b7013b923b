"""robosuite's tasks, with its Panda under its joint position controller, seen by its ``agentview`` camera."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from .robosuite_panda import RobosuitePanda

_CAMERA = "agentview"
_STIFFNESS = 300  # the most that the controller offers
_FINGER_STEP = 0.008  # m by which the gripper's set point widens in one step

_GOALS = {"Lift": "held(red cube)", "Stack": "on(red cube, green cube)"}
#: What a person would call the things to sort, in the order of their compartments.
_GROCERIES = {
    "milk": "white object",
    "bread": "smallest object",
    "cereal": "largest box",
    "can": "red can",
}


class Simulator:
    def reset(self, task: str, seed: int) -> dict[str, Any]:
        os.environ.setdefault("MUJOCO_GL", "egl")
        import robosuite

        self._env = env = robosuite.make(
            task,
            robots="Panda",
            controller_configs=_controller(),
            use_camera_obs=False,
            use_object_obs=False,
            ignore_done=True,
            hard_reset=False,
            seed=seed,
        )
        env.reset()
        self._panda = RobosuitePanda(env, "gripper0_right_ft_frame", _FINGER_STEP)
        return {
            "robot": "robosuite-panda.yaml",
            **(self._table(task) if task in _GOALS else self._bins()),
            "period": env.control_timestep,
            "step_limit": env.horizon,
            "settling": 0.3,
            "lag": 2 / np.sqrt(_STIFFNESS),
        }

    def state(self) -> dict[str, Any]:
        robot = self._env.robots[0]
        return self._panda.state(robot._ref_gripper_joint_pos_indexes["right"], robot.ee_force["right"])

    def step(self, joints: Any, width: float) -> None:
        self._env.step(np.append(joints, self._panda.closing(width)))

    def frame(self) -> dict[str, Any]:
        return self._panda.frame(_CAMERA)

    def success(self) -> bool:
        return bool(self._env._check_success())

    def _table(self, task: str) -> dict[str, Any]:
        top = self._env.table_offset - self._panda.base
        workspace = {"min": [top[0] - 0.25, -0.3, top[2]], "max": [top[0] + 0.15, 0.3, top[2] + 0.4]}
        return {"goal": _GOALS[task], "cell": {"table_height": top[2], "workspace": workspace}}

    def _bins(self) -> dict[str, Any]:
        env = self._env
        for ghost in env.visual_objects:  # each marks a goal, and no real camera would see it
            for geom in ghost.visual_geoms:
                self._panda.model.geom(geom).group = 3
        source, target = (np.array(at) - self._panda.base for at in (env.bin1_pos, env.bin2_pos))
        floor, half = source[2] + 0.02, env.table_full_size[:2] * np.array(0.5)
        corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        places = [
            {
                "name": f"{kind} compartment",
                "at": (target[:2] + half / 2 * corner).tolist(),
                "size": half.tolist(),
            }
            for kind, corner in zip(_GROCERIES, corners, strict=True)
        ]
        kinds = [list(_GROCERIES)[env.object_id]] if env.single_object_mode else _GROCERIES
        workspace = {"min": [*(source[:2] - half), floor], "max": [*(target[:2] + half), floor + 0.5]}
        return {
            "goal": " and ".join(f"on({_GROCERIES[kind]}, {kind} compartment)" for kind in kinds),
            "cell": {"table_height": floor, "workspace": workspace, "places": places},
        }


def _controller() -> dict[str, Any]:
    from robosuite.controllers import load_composite_controller_config, load_part_controller_config

    arm = load_part_controller_config(default_controller="JOINT_POSITION")
    arm |= {"input_type": "absolute", "kp": _STIFFNESS, "gripper": {"type": "GRIP"}}
    return load_composite_controller_config(robot="Panda") | {"body_parts": {"right": arm}}
