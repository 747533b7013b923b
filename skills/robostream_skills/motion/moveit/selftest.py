"""Motions whose right outcome is known, judged with our own kinematics and collision checks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot import MotionError, MotionPlanner, MotionRequest, Robot, Trajectory
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.collision import Collisions

_ACCURACY = 0.001  # m


@dataclass(frozen=True)
class Trial:
    """``refusal`` is what the reason must say, or None if the motion must be planned."""

    claim: str
    request: MotionRequest
    refusal: str | None = None


def trials(robot: Robot) -> Iterator[Trial]:
    left, right = (Pose.at((0.5, y, 0.15), roll=math.pi) for y in (0.25, -0.25))
    if (start := solve_ik(robot, left, robot.home)) is None:
        raise InputError(
            f"the self-test works 0.5 m in front of the base, out of the reach of '{robot.name}'"
        )
    across = MotionRequest(start, right, {}, 0.0, 0.04)
    down = replace(across, goal=left.shifted((0, 0, -0.13)), straight=True, speed=0.05)
    stick = Solid(Shape(Kind.BOX, (0.03, 0.03, 0.12)), Pose.at((0, 0, 0.05)))
    cup = Solid(Shape(Kind.CUP, (0.06, 0.06, 0.07), round=True), Pose.at((0, 0, 0.02), roll=math.pi))
    cube = _standing("cube", Kind.BOX, (0.03, 0.03, 0.03), 0.25)
    on_cube = replace(down, obstacles=cube, width=0.01)
    covering = replace(on_cube, goal=left.shifted((0, 0, -0.09)), held=cup, width=0.06)

    yield Trial("a free motion goes home", replace(across, goal=robot.home))
    tall, low = (_standing("wall", Kind.BOX, (0.3, 0.02, height), 0.0) for height in (0.25, 0.1))
    yield Trial("a free motion goes round a wall", replace(across, obstacles=tall))
    yield Trial("the held object goes round it too", replace(across, obstacles=low, held=stick))
    yield Trial("a straight motion keeps to its line and speed", down)
    yield Trial("open fingers pass an object", replace(on_cube, width=0.06))
    yield Trial("closed fingers do not", on_cube, "the arm would hit cube")
    yield Trial("unless they may touch it", replace(on_cube, touching=frozenset(cube)))
    roof = _standing("roof", Kind.PRISM, (0.04, 0.04, 0.04), 0.25)
    yield Trial("a prism is in the way", replace(on_cube, obstacles=roof), "the arm would hit roof")
    yield Trial("a held object meets the table", replace(down, held=stick), "held object would hit the table")
    yield Trial("a held cup goes over an object", covering)
    tray = _standing("tray", Kind.TRAY, (0.12, 0.12, 0.04), 0.25)
    yield Trial("the fingers reach into a tray", replace(down, obstacles=tray))
    yield Trial("a line out of reach is refused", replace(down, goal=left.shifted((2, 0, 0))), "reach")


def fault(planner: MotionPlanner, robot: Robot, trial: Trial) -> str | None:
    """What is wrong with the planner's answer, if anything."""
    try:
        trajectory = planner.plan(trial.request)
    except MotionError as error:
        return None if trial.refusal and trial.refusal in str(error) else f"it was refused: {error}"
    if trial.refusal:
        return "it was planned, and should have been refused"
    return next(_flaws(robot, trial.request, trajectory), None)


def _flaws(robot: Robot, request: MotionRequest, trajectory: Trajectory) -> Iterator[str]:
    path = trajectory.positions
    tool = np.array([robot.tool_pose(positions).position for positions in path])
    goal = request.goal if isinstance(request.goal, Pose) else robot.tool_pose(request.goal)
    if not np.allclose(path[0], request.start, atol=1e-3) or math.dist(tool[-1], goal.position) > _ACCURACY:
        yield "it does not lead from the start to the goal"
    if not np.allclose(trajectory.velocities[[0, -1]], 0):
        yield "it does not start and end at rest"
    if request.straight:
        direction = (tool[-1] - tool[0]) / math.dist(tool[-1], tool[0])
        if (stray := np.linalg.norm(np.cross(tool - tool[0], direction), axis=1).max()) > _ACCURACY:
            yield f"the tool strays {stray * 1000:.1f} mm from the line"
        speed = (np.linalg.norm(np.diff(tool, axis=0), axis=1) / np.diff(trajectory.times)).max()
        if speed > request.speed:
            yield f"the tool moves at {speed:.3f} m/s, and may at {request.speed:g}"
    else:
        collisions = Collisions(robot, request)
        if collisions.clearance(nearest := min(path, key=collisions.clearance)) < 0:
            yield collisions.closest(nearest)


def _standing(name: str, kind: Kind, size: tuple[float, float, float], y: float) -> dict[str, Solid]:
    return {name: Solid(Shape(kind, size), Pose.at((0.5, y, size[2] / 2)))}
