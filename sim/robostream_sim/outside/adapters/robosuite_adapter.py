"""robosuite's tasks, with its Panda under its joint position controller, seen by its ``agentview`` camera."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from .mujoco_camera import HEIGHT, WIDTH, calibration

_CAMERA = "agentview"
_STIFFNESS = 300  # the most that the controller offers
_FINGER_STEP = 0.008  # m by which the gripper's set point widens in one step
_WIDEST = 0.08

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
        self._robot, self._model, self._data = env.robots[0], env.sim.model._model, env.sim.data._data
        self._base = self._data.body("robot0_base").xpos.copy()
        self._opening = _WIDEST / 2  # the gripper's set point
        return {
            "robot": "robosuite-panda.yaml",
            **(self._table(task) if task in _GOALS else self._bins()),
            "period": env.control_timestep,
            "step_limit": env.horizon,
            "settling": 0.3,
            "lag": 2 / np.sqrt(_STIFFNESS),
        }

    def state(self) -> dict[str, Any]:
        robot, data = self._robot, self._data
        wrist = data.site("gripper0_right_ft_frame").xmat.reshape(3, 3)
        return {
            "joints": data.qpos[robot._ref_joint_pos_indexes],
            "width": np.abs(data.qpos[robot._ref_gripper_joint_pos_indexes["right"]]).sum(),
            "force": wrist @ robot.ee_force["right"],
        }

    def step(self, joints: Any, width: float) -> None:
        """The gripper takes only a sign, by which its set point moves on."""
        wider = np.sign(np.round((width - self._opening) / _FINGER_STEP + 0.25))
        self._opening = np.clip(self._opening + wider * _FINGER_STEP, 0, _WIDEST)
        self._env.step(np.append(joints, -wider))

    def frame(self) -> dict[str, Any]:
        from robosuite.utils.camera_utils import get_real_depth_map

        color, depth = self._env.sim.render(WIDTH, HEIGHT, camera_name=_CAMERA, depth=True)
        seen = {"color": color[::-1], "depth": get_real_depth_map(self._env.sim, depth)[::-1]}
        return seen | calibration(self._model, self._data, _CAMERA, self._base)

    def success(self) -> bool:
        return bool(self._env._check_success())

    def _table(self, task: str) -> dict[str, Any]:
        top = self._env.table_offset - self._base
        workspace = {"min": [top[0] - 0.25, -0.3, top[2]], "max": [top[0] + 0.15, 0.3, top[2] + 0.4]}
        return {"goal": _GOALS[task], "cell": {"table_height": top[2], "workspace": workspace}}

    def _bins(self) -> dict[str, Any]:
        env = self._env
        for ghost in env.visual_objects:  # each marks a goal, and no real camera would see it
            for geom in ghost.visual_geoms:
                self._model.geom(geom).group = 3
        source, target = (np.array(at) - self._base for at in (env.bin1_pos, env.bin2_pos))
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
