"""Where the arm can take the hand, and how easily."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.geometry.pose import wrap
from robostream_bt.memory import World
from robostream_bt.planning.grasp import is_tilted
from robostream_bt.robot import Robot
from robostream_bt.robot.ik import can_reach, postures, solve_ik
from robostream_skills.grasping.hand import APPROACH
from robostream_skills.motion.collision import is_cramped

_ARM_ROOM = 0.015  # m between the arm and the table, as the hand feels its way a little lower than planned
_JOINT_ROOM = 0.1  # rad
_WRIST = 0.2  # m from the tool point back to the wrist, roughly
_EASIEST = 0.45  # the share of its span at which an arm's wrist is freest


def backed_off(tool: Pose, distance: float = APPROACH) -> Pose:
    """The tool drawn back along its own axis."""
    return tool.shifted(-distance * tool.rotation[:, 2])


def reaches(world: World, tool: Pose) -> bool:
    """Whether the arm can put the tool at the pose, and at where it comes in from."""
    floor = world.table_height + _ARM_ROOM
    robot = world.robot
    if not all(can_reach(robot, pose, floor) for pose in (tool, backed_off(tool))):
        return False
    return not is_tilted(tool) or any(_can_back_off(robot, tool, there) for there in postures(robot, tool))


def _can_back_off(robot: Robot, tool: Pose, positions: Array) -> bool:
    """A tilted hand often takes a joint to its limit, or the wrist up against the arm's own base."""
    if np.minimum(robot.upper - positions, positions - robot.lower).min() < _JOINT_ROOM:
        return False
    back = solve_ik(robot, backed_off(tool, APPROACH + _ARM_ROOM), positions)
    return back is not None and not any(is_cramped(robot, posture) for posture in (positions, back))


def stretch(robot: Robot, tool: Pose) -> float:
    """How far (m) the wrist is from its easiest distance. It ranks poses before any is solved."""
    wrist = backed_off(tool, _WRIST).position - robot.shoulder
    return abs(math.hypot(*wrist[:2]) - _EASIEST * robot.span)


def strain(robot: Robot, tool: Pose) -> float:
    """How far (rad) the arm is from home at the pose: by its wrist's twist alone, if the tool points down."""
    if not is_tilted(tool):
        closing = math.atan2(tool.rotation[1, 1], tool.rotation[0, 1])
        return abs(wrap(closing - math.atan2(tool.position[1], tool.position[0]) - home_heading(robot)))
    positions = next(postures(robot, tool), None)
    return math.inf if positions is None else float(np.linalg.norm(positions - robot.home))


@lru_cache(maxsize=8)
def home_heading(robot: Robot) -> float:
    """The heading along which the fingers close at home, where the wrist is in the middle of its range."""
    x, y, _ = robot.tool_pose(robot.home).rotation[:, 1]
    return math.atan2(y, x)
