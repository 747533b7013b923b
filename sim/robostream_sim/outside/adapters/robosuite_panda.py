"""The Panda and the cameras of robosuite, for the adapters of simulators that are built on it."""

from __future__ import annotations

from typing import Any

import numpy as np

from .mujoco_camera import HEIGHT, WIDTH, calibration

_WIDEST = 0.08  # m


class RobosuitePanda:
    """``wrist`` is its force sensor's site. The gripper's set point moves by ``finger_step`` m a step."""

    def __init__(self, env: Any, wrist: str, finger_step: float) -> None:
        self._sim, self._robot, self._wrist, self._finger_step = env.sim, env.robots[0], wrist, finger_step
        self.model, self.data = env.sim.model._model, env.sim.data._data
        self.base = self.data.body("robot0_base").xpos.copy()
        self._opening = _WIDEST / 2  # the set point

    def state(self, fingers: Any, force: Any) -> dict[str, Any]:
        """From the indices of the fingers' joints, and the force in the sensor's frame."""
        return {
            "joints": self.data.qpos[self._robot._ref_joint_pos_indexes],
            "width": np.abs(self.data.qpos[fingers]).sum(),
            "force": self.data.site(self._wrist).xmat.reshape(3, 3) @ force,
        }

    def closing(self, width: float) -> float:
        """The gripper takes only a sign, by which its set point moves on. Call it once for each step."""
        wider = np.sign(np.round((width - self._opening) / self._finger_step + 0.25))
        self._opening = np.clip(self._opening + wider * self._finger_step, 0, _WIDEST)
        return float(-wider)

    def frame(self, camera: str) -> dict[str, Any]:
        color, depth = self._sim.render(WIDTH, HEIGHT, camera_name=camera, depth=True)
        near, far = self.model.stat.extent * np.array([self.model.vis.map.znear, self.model.vis.map.zfar])
        seen = {"color": color[::-1], "depth": near / (1 - depth[::-1] * (1 - near / far))}
        return seen | calibration(self.model, self.data, camera, self.base)
