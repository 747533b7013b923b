"""What makes a perfect rendering look like a depth camera's frame, in any simulator."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Frame, Pose
from robostream_sim.layout import CAMERA_POSE, INTRINSICS

DEPTH_NOISE = 0.002  # m, one standard deviation at the reference distance; it grows with the square
REFERENCE_DISTANCE = 0.8
CALIBRATION_SHIFT = 0.002
CALIBRATION_TURN = math.radians(0.3)
COLOR_NOISE = 2.5  # levels of 255
MAX_RANGE = 3.0
_EDGE = 0.015  # m between neighbouring pixels, from which stereo matching has trouble
_HOLES, _FLYING = 0.5, 0.1  # shares of the pixels at such an edge
_TABLES = ((205, 175, 135), (170, 135, 100), (190, 190, 185), (150, 155, 165), (215, 200, 175), (95, 95, 100))
_BLOCKER = (200, 160, 140)  # an arm in front of the lens
FLOOR_COLOR = (70, 70, 75)


@dataclass(frozen=True, eq=False)
class Room:
    """The light and the table of one episode.

    Attributes:
        light: the unit vector towards the lamp.
        ambient: the share of the light on a level face that does not come straight from the lamp.
        lamp: the gain of red, green and blue; at 1 a level face shows its own paint.
        table: its paint, from 0 to 255.
        grain: the share by which that paint varies.
    """

    light: Array
    ambient: float
    lamp: Array
    table: Array
    grain: float


class Sensor:
    """The seed sets the room and the calibration error, and each frame's noise.

    Attributes:
        blocked_frames: how many of the next frames show only something close to the lens.
    """

    def __init__(self, seed: int, pose: Pose = CAMERA_POSE) -> None:
        self._random = np.random.default_rng([seed, 1])
        self._calibration = miscalibrated(pose, self._random)
        self.room = _some_room(self._random)
        self.blocked_frames = 0

    def frame(self, color: Array, depth: Array, time: float) -> Frame:
        """Of a rendering with the layout's intrinsics: RGB from 0 to 255, and float32 metres."""
        if self.blocked_frames:
            self.blocked_frames -= 1
            color, depth = np.full_like(color, _BLOCKER), np.full_like(depth, 0.3)
        return Frame(
            self.picture(color), noisy_depth(depth, self._random), INTRINSICS, self._calibration, time
        )

    def picture(self, color: Array) -> Array:
        return noisy_color(color, self._random)


def _some_room(random: np.random.Generator) -> Room:
    azimuth, elevation = random.uniform(0, math.tau), random.uniform(0.8, 1.3)
    return Room(
        light=np.array([math.cos(azimuth), math.sin(azimuth), math.tan(elevation)]) * math.cos(elevation),
        ambient=random.uniform(0.55, 0.7),
        lamp=random.uniform(0.85, 1.08) * random.uniform(0.96, 1.04, 3),
        table=np.array(_TABLES[random.integers(len(_TABLES))]) * random.uniform(0.95, 1.05, 3),
        grain=random.uniform(0.0, 0.03),
    )


def miscalibrated(pose: Pose, random: np.random.Generator) -> Pose:
    """The camera pose that a good calibration would report."""
    shift, axis = (vector / np.linalg.norm(vector) for vector in random.normal(size=(2, 3)))
    return pose @ Pose(shift * CALIBRATION_SHIFT, Rotation.from_rotvec(axis * CALIBRATION_TURN).as_matrix())


def noisy_depth(depth: Array, random: np.random.Generator) -> Array:
    """Depth in whole millimetres with noise, and with holes and flying pixels at edges."""
    spread = np.square(depth) * np.float32(DEPTH_NOISE / REFERENCE_DISTANCE**2)
    result = depth + spread * random.standard_normal(depth.shape, dtype=np.float32)
    exact, flat = depth.ravel(), result.ravel()
    for stride in (1, depth.shape[1]):
        edges = np.flatnonzero(np.abs(exact[stride:] - exact[:-stride]) > _EDGE)
        for own, other in ((edges, edges + stride), (edges + stride, edges)):
            luck, mix = random.random((2, len(edges)))
            flying = luck > 1 - _FLYING
            flat[own[flying]] = (exact[own] * mix + exact[other] * (1 - mix))[flying]
            flat[own[luck < _HOLES]] = 0
    result[depth > MAX_RANGE] = 0
    return np.round(result, 3)


def noisy_color(color: Array, random: np.random.Generator) -> Array:
    """RGB from 0 to 255 as bytes, with uniform noise."""
    noise = np.frombuffer(random.bytes(color.size), np.int8).reshape(color.shape)
    noisy = noise * np.float32(COLOR_NOISE * math.sqrt(3) / 128)
    noisy += color
    return np.clip(noisy, 0, 255, out=noisy).astype(np.uint8)
