"""Where to take a camera on the hand, so that it sees a place anew."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.memory import World
from robostream_bt.planning.motion import MotionPlan, PlanningState, plan_program
from robostream_bt.planning.program import Move
from robostream_bt.robot import MotionError, MotionPlanner
from robostream_bt.robot.hand import HandSize
from robostream_bt.robot.occlusion import occluded

_DISTANCE = 0.3  # m from the camera to the place
_CLEAR_ABOVE = 0.06  # m between the fingertips and whatever is below the hand
_ASIDE = math.radians(24)  # from its optical axis, which leaves an object within most cameras' pictures
_HEADINGS = 8
_DOWNWARDS = -0.5  # the most that the z of the optical axis may be
_DOWN = np.diag([1.0, -1.0, -1.0])


def plan_view(
    planner: MotionPlanner, state: PlanningState, mount: Pose, place: Array, eyes: Sequence[Array], label: str
) -> MotionPlan | None:
    """A motion to the best view that the arm can reach: an open one, and far from the earlier ``eyes``.

    With none, it is from the first camera's side.

    Args:
        mount: the camera's pose in the tool's frame.
    """
    world = state.world
    if (_DOWN @ mount.rotation)[2, 2] > _DOWNWARDS:
        return None
    screens = [thing.solid for thing in world.placed if thing.solid.top > place[2]]

    def merit(tool: Pose) -> tuple[int, float]:
        eye = (tool @ mount).position
        blocked = sum(bool(occluded(place[None], eye, [solid])[0]) for solid in screens)
        apart = [
            math.dist(_towards(place, eye), _towards(place, it)) for it in eyes or [world.camera.position]
        ]
        return -blocked, min(apart) if eyes else -apart[0]

    tools = [_tool_pose(world, mount, place, math.tau * n / _HEADINGS) for n in range(_HEADINGS)]
    for tool in sorted(tools, key=merit, reverse=True):
        with suppress(MotionError):
            return plan_program(planner, state, (Move(label, tool),))
    return None


def _tool_pose(world: World, mount: Pose, place: Array, heading: float) -> Pose:
    """Pointing down, with the place on the optical axis unless what stands near keeps the hand higher.

    A camera that looks straight down would see only tops, so it stands off to that side instead.
    """
    turned = Pose(np.zeros(3), Pose.at((0, 0, 0), heading).rotation @ _DOWN)
    if (sight := (turned @ mount).rotation[:, 2])[2] < -math.cos(_ASIDE / 2):
        x, y, _ = world.robot.tool_pose(world.robot.home).rotation[:, 0]
        turned = Pose.at((0, 0, 0), math.atan2(y, x)) @ Pose(np.zeros(3), _DOWN)
        sight = Pose.at((0, 0, 0), heading, _ASIDE).rotation @ (0, 0, -1)
    position = place - _DISTANCE * sight - (turned @ mount).position
    below = world.near(position, HandSize.of(world.robot).palm_reach)
    position[2] = max(position[2], *(thing.solid.top + _CLEAR_ABOVE for thing in below), world.table_height)
    return Pose(position, turned.rotation)


def _towards(place: Array, eye: Array) -> Array:
    return (eye - place) / np.linalg.norm(eye - place)
