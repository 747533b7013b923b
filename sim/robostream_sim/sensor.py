"""What makes a perfect rendering look like a depth camera's frame, in any simulator."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy import ndimage, special
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from robostream_bt.perception.images import shifted
from robostream_sim.finishes import Motif, Print
from robostream_sim.layout import CAMERA_POSE, INTRINSICS

#: What a real camera and a real room add to noise and calibration error.
Flaw = Literal["shadows", "waves", "dropouts", "offset", "pattern"]
FLAWS: tuple[Flaw, ...] = get_args(Flaw)

DEPTH_NOISE = 0.002  # m, one standard deviation at the reference distance; it grows with the square
REFERENCE_DISTANCE = 0.8
CALIBRATION_SHIFT = 0.002
CALIBRATION_TURN = math.radians(0.3)
COLOR_NOISE = 2.5  # levels of 255
MAX_RANGE = 3.0
_EDGE = 0.015  # m between neighbouring pixels, from which stereo matching has trouble
_HOLES, _FLYING = 0.5, 0.1  # shares of the pixels at such an edge
_WAVES = (0.0005, 0.002)  # m: the least and the most that their deviation is at the reference distance
_WAVE_ANGLE = 0.04  # rad over which they stay alike
_OFFSET = (0.002, 0.006)  # rad between colour and depth: 1 to 3 pixels of the fixed camera
_BLOTCH = 1.5  # pixels over which depth drops out together
_PATTERNED = 0.5  # share of the tables
_CLOTHS: tuple[Motif, ...] = ("stripes", "checks", "spots", "blotches")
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
        cloth: the table's pattern, if it has one.
    """

    light: Array
    ambient: float
    lamp: Array
    table: Array
    grain: float
    cloth: Print | None = None


class Rendering(NamedTuple):
    """A perfect picture: RGB from 0 to 255, float32 metres, and the chance that a pixel gives no depth."""

    color: Array
    depth: Array
    loss: Array | None = None


class Imager:
    """One camera's own errors. Its waves and the offset of its colour stay the same from frame to frame."""

    def __init__(self, lens: Intrinsics, flaws: Collection[str], random: np.random.Generator) -> None:
        self._random, (own,) = random, random.spawn(1)
        size, focus = (lens.height, lens.width), abs(lens.fx)
        heading, length = own.uniform(0, math.tau), own.uniform(*_OFFSET) * focus * ("offset" in flaws)
        self.offset = round(length * math.sin(heading)), round(length * math.cos(heading))
        height = own.uniform(*_WAVES) / REFERENCE_DISTANCE**2
        self._waves = _smooth_noise(size, _WAVE_ANGLE * focus, own) * height if "waves" in flaws else None
        self._luck = special.ndtr(_smooth_noise(size, _BLOTCH, own)) if "dropouts" in flaws else None

    def color(self, exact: Array) -> Array:
        """As bytes, with uniform noise."""
        noise = np.frombuffer(self._random.bytes(exact.size), np.int8).reshape(exact.shape)
        noisy = noise * np.float32(COLOR_NOISE * math.sqrt(3) / 128)
        noisy += exact
        return shifted(np.clip(noisy, 0, 255, out=noisy).astype(np.uint8), self.offset)

    def depth(self, exact: Rendering) -> Array:
        bent = exact.depth if self._waves is None else exact.depth + self._waves * np.square(exact.depth)
        depth = noisy_depth(bent, self._random)
        if self._luck is not None and exact.loss is not None:
            weak = np.flatnonzero(exact.loss > 0)
            luck = self._luck.take(weak + self._random.integers(self._luck.size), mode="wrap")
            depth.put(weak[luck < exact.loss.take(weak)], 0)
        return depth


class Sensor:
    """The seed sets the room and the calibration error, and each frame's noise.

    Attributes:
        blocked_frames: how many of the next frames show only something close to the lens.
    """

    def __init__(self, seed: int, pose: Pose = CAMERA_POSE, flaws: Collection[str] = ()) -> None:
        random = np.random.default_rng([seed, 1])
        self._calibration = miscalibrated(pose, random)
        self.room, self.flaws = _some_room(random), flaws
        if "pattern" in flaws:
            self.room = replace(self.room, cloth=_some_cloth(self.room, np.random.default_rng([seed, 8])))
        self._imager = Imager(INTRINSICS, flaws, random)
        self.blocked_frames = 0

    def frame(self, exact: Rendering, time: float) -> Frame:
        """Of a rendering with the layout's intrinsics."""
        if self.blocked_frames:
            self.blocked_frames -= 1
            exact = Rendering(np.full_like(exact.color, _BLOCKER), np.full_like(exact.depth, 0.3))
        return Frame(
            self.picture(exact.color), self._imager.depth(exact), INTRINSICS, self._calibration, time
        )

    def picture(self, color: Array) -> Array:
        return self._imager.color(color)


def _smooth_noise(size: tuple[int, int], reach: float, random: np.random.Generator) -> Array:
    """With a deviation of 1, and alike over so many pixels."""
    spectrum = ndimage.fourier_gaussian(np.fft.rfft2(random.standard_normal(size)), reach, n=size[1])
    field = np.fft.irfft2(spectrum, size)
    return ((field - field.mean()) / field.std()).astype(np.float32)


def _some_cloth(room: Room, random: np.random.Generator) -> Print | None:
    """Its second colour is a darker shade of the table's, or that of another table."""
    if random.random() > _PATTERNED:
        return None
    ink = room.table * random.uniform(0.6, 0.85) if random.random() < 0.5 else random.choice(_TABLES)
    red, green, blue = (int(level) for level in ink)
    motif = _CLOTHS[random.integers(len(_CLOTHS))]
    return Print(motif, ((red, green, blue),), random.uniform(0.03, 0.12), random.uniform(0, math.pi))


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
    result = np.square(depth)
    result *= np.float32(DEPTH_NOISE / REFERENCE_DISTANCE**2)
    result *= random.standard_normal(depth.shape, dtype=np.float32)
    result += depth
    exact, flat = depth.ravel(), result.ravel()
    for stride in (1, depth.shape[1]):
        edges = np.flatnonzero(np.abs(exact[stride:] - exact[:-stride]) > _EDGE)
        for own, other in ((edges, edges + stride), (edges + stride, edges)):
            luck, mix = random.random((2, len(edges)))
            flying = np.flatnonzero(luck > 1 - _FLYING)
            here, there, mix = own[flying], other[flying], mix[flying]
            flat[here] = exact[here] * mix + exact[there] * (1 - mix)
            flat[own.compress(luck < _HOLES)] = 0
    result[depth > MAX_RANGE] = 0
    return np.round(result, 3, out=result)
