"""The calibration of a MuJoCo camera, for the adapters of simulators that are built on MuJoCo."""

from __future__ import annotations

from typing import Any

import numpy as np

WIDTH, HEIGHT = 640, 480


def calibration(model: Any, data: Any, name: str, base: Any) -> dict[str, Any]:
    """``base`` is where the robot stands, with its axes along the world's."""
    focal = HEIGHT / 2 / np.tan(np.radians(model.camera(name).fovy[0]) / 2)
    pose = np.eye(4)
    pose[:3, :3] = data.camera(name).xmat.reshape(3, 3) * (1, -1, -1)  # MuJoCo's cameras look along -z
    pose[:3, 3] = data.camera(name).xpos - base
    return {"intrinsics": [focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2], "camera_to_base": pose}
