"""An RGB-D camera on the robot's hand."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Frame, Intrinsics, Pose
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.layout import WRIST_INTRINSICS, WRIST_POSE
from robostream_sim.sensor import Imager, miscalibrated


class WristCamera:
    """It sees the ``fixed`` camera's room. Its noise is its own, so it changes none of that one's frames.

    Attributes:
        mount: its pose on the link, as a good calibration gives it.
    """

    def __init__(
        self,
        fixed: RayCamera,
        link: str,
        seed: int,
        pose: Pose = WRIST_POSE,
        lens: Intrinsics = WRIST_INTRINSICS,
    ) -> None:
        self._fixed, self._link, random = fixed, link, np.random.default_rng([seed, 7])
        self._pose, self._lens, self.mount = pose, lens, miscalibrated(pose, random)
        self._imager = Imager(lens, fixed.sensor.flaws, random)

    def capture(self) -> Frame:
        exact, link, time = self._fixed.render_from(self._link, self._pose, self._lens)
        color, depth = self._imager.color(exact.color), self._imager.depth(exact)
        return Frame(color, depth, self._lens, link @ self.mount, time)
