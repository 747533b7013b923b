"""Films the steps of a run from the fixed camera and from a second one on the wrist."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from robostream_bt.errors import ComponentError
from robostream_sim.benchmark.chrono.film import save_shot
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.embedded.physics import Physics
from robostream_sim.embedded.wrist_camera import WristCamera

PERIOD = 0.5  # s between shots: RoboChrono shows a model two frames a second
_STILL = 0.001  # m or rad, in any joint


class Filming:
    """It is given cameras of its own, so that the executive's frames are the same with and without it."""

    def __init__(self, physics: Physics, camera: RayCamera, wrist: WristCamera, directory: Path) -> None:
        self._data, self._camera, self._wrist, self._directory = physics.data, camera, wrist, directory
        self._filmed = physics.data.qpos.copy()
        self._step: int | None = None
        self._start = self._due = 0.0

    def step_started(self, number: int) -> None:
        self._step, self._start, self._due = number, self._data.time, PERIOD

    def step_finished(self) -> None:
        self._step = None

    def advanced(self) -> None:
        """Take a shot if one is due, unless nothing has moved since the last, as in a pause."""
        if self._step is None or (seconds := round(self._data.time - self._start, 3)) < self._due:
            return
        self._due += PERIOD
        if np.abs(self._data.qpos - self._filmed).max() < _STILL:
            return
        self._filmed = self._data.qpos.copy()
        head, wrist = self._camera.picture(), self._wrist.capture().color
        try:
            save_shot(self._directory, self._step, seconds, head, wrist)
        except OSError as error:
            raise ComponentError(f"the film in {self._directory} cannot be written: {error}") from None
