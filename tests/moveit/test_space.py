"""Occupied and unknown space, from the remembered world to MoveIt's path."""

import math
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Pose
from robostream_bt.geometry.space import OccupiedSpace
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.unknown_space import UnknownSpace
from robostream_bt.planning.motion import PlanningState, plan_program
from robostream_bt.planning.program import Move
from robostream_bt.planning.swept_volume import GRAZE, hand_points
from robostream_bt.robot.ik import solve_ik
from worlds import PANDA, world_of

LEFT, RIGHT = (Pose.at((0.5, y, 0.08), roll=math.pi) for y in (0.25, -0.25))


def swept(planner, **space):
    """The points that the hand passes through on its way across."""
    state = PlanningState(replace(world_of(), **space), solve_ik(PANDA, LEFT, PANDA.home), 0.04)
    plan, points = plan_program(planner, state, (Move("cross", RIGHT),)), hand_points(PANDA, 0.04, None)
    path = np.vstack([trajectory.positions for trajectory in plan.trajectories])
    assert math.dist(PANDA.tool_pose(path[-1]).position, RIGHT.position) < 0.001
    return np.vstack([PANDA.tool_pose(positions).apply(points) for positions in path[::5]])


def test_the_hand_goes_round_occupied_space(planner_for):
    wall = OccupiedSpace.around(np.mgrid[0.45:0.6:0.005, -0.02:0.02:0.005, 0:0.14:0.005].reshape(3, -1).T)
    planner, (lump,) = planner_for(), wall.lumps
    assert signed_distance(lump, swept(planner)).min() < 0
    assert signed_distance(lump, swept(planner, occupied=wall)).min() > 0.005


def test_the_hand_goes_over_unknown_space(planner_for):
    planner, unknown = planner_for(), UnknownSpace.over(np.array([0.3, -0.05]), np.array([0.7, 0.05]), 0.14)
    assert unknown.depth(swept(planner)).max() > 0.03
    assert unknown.depth(swept(planner, unknown=unknown)).max() <= GRAZE
