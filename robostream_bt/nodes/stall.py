"""Tells, from the joints alone, that the tool has stopped advancing along a motion."""

from __future__ import annotations

import math

from robostream_bt.robot import ArmState, Robot, Trajectory

_ADVANCE = 0.0005  # m that count as getting on
_BEHIND = 0.003  # m that the motion must have gone on without the tool
_PATIENCE = 0.25  # s: longer than a controller lags


class StallWatch:
    """Follows one trajectory from the state in which the arm was given it."""

    def __init__(self, robot: Robot, trajectory: Trajectory, start: ArmState) -> None:
        self._robot, self._trajectory, self._begun = robot, trajectory, start.time
        self._last_advance = start

    def has_stalled(self, arm: ArmState) -> bool:
        states = (self._last_advance, arm)
        if math.dist(*(self._robot.tool_pose(state.positions).position for state in states)) > _ADVANCE:
            self._last_advance = arm
            return False
        due = (self._trajectory.at(state.time - self._begun)[0] for state in states)
        behind = math.dist(*(self._robot.tool_pose(positions).position for positions in due))
        return behind > _BEHIND and arm.time - self._last_advance.time >= _PATIENCE
