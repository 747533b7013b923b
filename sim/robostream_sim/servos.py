"""How stiff and strong a simulated arm's joints are, whatever its size, and whatever its URDF leaves out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.robot import Robot

_EFFORTS, _STIFFNESSES = (12, 87), (2000, 4500)  # N·m and N·m/rad: what suits a Panda's wrist and shoulder
_BRISKNESS = 600.0  # 1/s², the least stiffness over inertia: at 5 rad/s², a joint then lags by 0.008 rad
_ACCELERATION = 10.0  # rad/s² that a joint can give its load, which is twice what motions ask
_PUSH = 30.0  # N that the tool can exert


@dataclass(frozen=True)
class Servo:
    stiffness: float
    effort: float


def servos(robot: Robot) -> list[Servo]:
    """For each arm joint: its rated effort, or as much more as it needs with the arm stretched out."""
    lengths = [float(np.linalg.norm(joint.origin.position)) for joint in robot.chain]
    starts = [sum(lengths[: robot.chain.index(joint) + 1]) for joint in robot.arm_joints]
    middles = (np.array(starts) + np.array([*starts[1:], sum(lengths)])) / 2
    masses = np.bincount(
        [robot.depths[link.name] for link in robot.links], [link.mass for link in robot.links]
    )
    found = []
    for number, joint in enumerate(robot.arm_joints):
        levers, reach = middles[number:] - starts[number], sum(lengths) - starts[number]
        if joint.kind == "prismatic":
            levers, reach = np.ones(len(levers)), 1.0
        inertia = float(masses[number + 1 :] @ levers**2)
        effort = max(joint.effort, _ACCELERATION * inertia, _PUSH * reach)
        found.append(
            Servo(max(float(np.interp(effort, _EFFORTS, _STIFFNESSES)), _BRISKNESS * inertia), effort)
        )
    return found
