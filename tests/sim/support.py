"""Moves the simulated arm with no executive, and so with no care."""

import math

import numpy as np

from robostream_bt.geometry import Pose
from robostream_bt.robot import Outcome, Trajectory
from robostream_bt.robot.ik import solve_ik


def glide(backend, point, seconds=1.0):
    """Take the tool there, pointing down, along a line in joint space."""
    start = backend.arm.state().positions
    end = solve_ik(backend.robot, Pose.at(point, roll=math.pi), start)
    backend.arm.execute(Trajectory(np.array([0, seconds]), np.array([start, end]), np.zeros((2, len(end)))))
    while backend.arm.state().outcome is Outcome.MOVING:
        backend.advance(0.05)


def hover(backend, point):
    """The same, from above."""
    glide(backend, (*point[:2], 0.25), 1.5)
    glide(backend, point)
