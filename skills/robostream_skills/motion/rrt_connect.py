"""Finds a way round obstacles with OMPL."""

from __future__ import annotations

from itertools import count

import numpy as np
from ompl import base, geometric, util

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_skills.motion.collision import Collisions

_ITERATIONS = 3000  # a count and not a time, so that a busy machine plans as well as an idle one
_STRIDE = 0.5  # rad by which the trees grow
_RESOLUTION = 0.02  # rad


def connect(robot: Robot, collisions: Collisions, start: Array, goal: Array, margin: float) -> Array | None:
    """A path of joint positions from RRT-Connect, or None."""
    util.setLogLevel(util.LOG_NONE)
    size = len(start)
    space, bounds = base.RealVectorStateSpace(size), base.RealVectorBounds(size)
    for index in range(size):
        bounds.setLow(index, robot.lower[index])
        bounds.setHigh(index, robot.upper[index])
    space.setBounds(bounds)
    space.setLongestValidSegmentFraction(_RESOLUTION / space.getMaximumExtent())
    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(lambda state: collisions.clearance(np.array(state[0:size])) >= margin)
    ends = space.allocState(), space.allocState()
    ends[0][0:size], ends[1][0:size] = start.tolist(), goal.tolist()
    setup.setStartAndGoalStates(*ends)
    planner = geometric.RRTConnect(setup.getSpaceInformation())
    planner.setRange(_STRIDE)
    setup.setPlanner(planner)
    iterations = count()
    setup.solve(base.PlannerTerminationCondition(lambda: next(iterations) > _ITERATIONS))
    if not setup.haveExactSolutionPath():
        return None
    return np.array([state[0:size] for state in setup.getSolutionPath().getStates()])
