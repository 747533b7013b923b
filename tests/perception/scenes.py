"""Simulated frames for perception's tests, with the truth as perception should report it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from robostream_bt.geometry import Frame, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import Expectation, Observation, Perceiver, Token, describe
from robostream_bt.robot import load_robot
from robostream_bt.robot.ik import solve_ik
from robostream_bt.robot.trajectory import Trajectory
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene, SceneObject
from robostream_sim.sensor import FLAWS

CUBE = (0.04, 0.04, 0.04)
robot = cache(lambda: load_robot("panda"))


def thing(color, kind=Kind.BOX, size=CUBE, at=(0.5, 0.0), bottom=0.0, yaw=25.0, pitch=0.0, round=False):
    """An object whose underside is at ``bottom``. Angles are in degrees."""
    solid = Solid(Shape(kind, size, round), Pose.at((*at, 0), math.radians(yaw), math.radians(pitch)))
    return Expectation(solid.moved(solid.pose.shifted((0, 0, bottom - solid.bottom))), PALETTE[color])


def tower(*colors, **placement):
    return [thing(color, bottom=0.04 * level, **placement) for level, color in enumerate(colors)]


def moved(known, by=(0, 0, 0), yaw=0.0):
    return replace(known, solid=known.solid.moved(known.solid.pose.shifted(by).turned(math.radians(yaw))))


@dataclass(frozen=True)
class Shot:
    """A noisy frame with the camera's true pose, the same with its calibration, and the arm in it."""

    frame: Frame
    miscalibrated: Frame
    arm: tuple[Solid, ...]

    def observe(self, **expected) -> Observation:
        return Perceiver().observe(self.frame, self.arm, expected)


def shoot(*things, seed=1, tool_at=None, flaws=FLAWS) -> Shot:
    """Capture the objects, with the arm at home or with its open hand pointing down at ``tool_at``."""
    objects = tuple(SceneObject(f"o{n}", known.solid, known.rgb) for n, known in enumerate(things))
    sim = EmbeddedBackend(Scene(objects, flaws=flaws), robot(), seed=seed)
    if tool_at is not None:
        start = sim.arm.state().positions
        goal = solve_ik(robot(), Pose(np.array(tool_at), robot().tool_pose(start).rotation), start)
        sim.arm.execute(_glide(start, goal, seconds=1.5))
        sim.advance(1.7)
    frame = sim.camera.capture()
    arm = robot().solids(sim.arm.state().positions, sim.gripper.state().width)
    return Shot(replace(frame, camera_to_base=CAMERA_POSE), frame, arm)


def _glide(start, goal, seconds):
    times = np.linspace(0, seconds, 50)
    positions = start + (goal - start) * (1 - np.cos(times / seconds * math.pi))[:, None] / 2
    return Trajectory(times, positions, np.gradient(positions, times, axis=0))


def names(observation: Observation) -> list[str]:
    return sorted(describe(token.color, token.solid.shape) for token in observation.tokens)


def token_at(observation: Observation, known: Expectation) -> Token:
    return min(observation.tokens, key=lambda token: distance(token.solid, known.solid))


def distance(first: Solid, second: Solid) -> float:
    return float(np.linalg.norm(first.center - second.center))
