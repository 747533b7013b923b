"""What makes a perfect rendering look like a depth camera's frame, in any simulator."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Pose

DEPTH_NOISE = 0.002  # m, one standard deviation at the reference distance; it grows with the square
REFERENCE_DISTANCE = 0.8
CALIBRATION_SHIFT = 0.002
CALIBRATION_TURN = math.radians(0.3)
COLOR_NOISE = 2.5  # levels of 255
MAX_RANGE = 3.0
_EDGE = 0.015  # m between neighbouring pixels, from which stereo matching has trouble
_HOLES, _FLYING = 0.5, 0.1  # shares of the pixels at such an edge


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
    """Float RGB from 0 to 255 as bytes, with uniform noise."""
    noise = np.frombuffer(random.bytes(color.size), np.int8).reshape(color.shape)
    noisy = noise * np.float32(COLOR_NOISE * math.sqrt(3) / 128)
    noisy += color
    return np.clip(noisy, 0, 255, out=noisy).astype(np.uint8)
