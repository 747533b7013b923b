"""Plans the poses at which the hand is shown to the camera."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Array, Intrinsics, Pose
from robostream_bt.memory import World
from robostream_bt.planning import Move
from robostream_bt.planning.motion import MotionPlan, PlanningState, plan_phase
from robostream_bt.robot import Cell, MotionError, MotionPlanner, Robot, Trajectory
from robostream_bt.robot.ik import postures

STOPS = 18
FEWEST_STOPS = 10
#: The box that the fingertips visit, with z above the table. It is moved and cut to fit the cell's workspace.
_CENTER, _HALF = np.array([0.5, 0.0, 0.15]), np.array([0.13, 0.2, 0.06])
_LOWEST = 0.06  # m above the table, whose declared height no camera has confirmed yet
_INSET = 0.01  # m inside the workspace
#: Only turns of the hand show where the camera is: about the vertical for x and y, and away from it for z.
_TURN, TILT = math.radians(85), math.radians(35)
_LEAST_RANGE = 0.15  # m by which a camera on the hand is kept higher, as none measures what is close
_CANDIDATES = 200
_NO_CAMERA = Intrinsics(1, 1, 1.0, 1.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Tour:
    """Motions from ``start`` over an empty table: one to each stop, and the last one home."""

    start: PlanningState
    legs: tuple[MotionPlan, ...]

    @property
    def stops(self) -> list[Pose]:
        """The tool's poses."""
        return [self.start.world.robot.tool_pose(path[-1]) for path in self.paths[:-1]]

    @property
    def paths(self) -> list[Array]:
        """Each leg's joint positions."""
        return [motion.positions for motion in self._motions]

    @property
    def duration(self) -> float:
        """Seconds at the planned speed."""
        return sum(motion.duration for motion in self._motions)

    @property
    def _motions(self) -> list[Trajectory]:
        return [motion for leg in self.legs for motion in leg.trajectories if motion is not None]


def plan_tour(
    planner: MotionPlanner, robot: Robot, cell: Cell, positions: Array, width: float, on_hand: bool = False
) -> Tour:
    """Raises RobostreamError if the cell leaves too few poses that the arm can get to.

    For a camera ``on_hand`` they are higher, and every other is less tilted, which shows its height there.
    """
    start = PlanningState(World({}, robot, cell, Pose(), _NO_CAMERA, cell.table_height), positions, width)
    candidates, here = _reachable(robot, cell, on_hand), start
    legs: list[MotionPlan] = []
    why = "the workspace is out of the arm's reach, or too low"
    waiting = list(islice(candidates, STOPS))
    while waiting:
        nearest = int(np.argmin([np.abs(posture - here.positions).max() for _, posture in waiting]))
        move = Move(f"go to calibration pose {len(legs) + 1}", waiting.pop(nearest)[0])
        try:
            trajectory = plan_phase(planner, here, move)
        except MotionError as error:
            why = str(error)
            waiting += islice(candidates, 1)
        else:
            legs.append(MotionPlan((move,), (trajectory,)))
            here = replace(here, positions=trajectory.positions[-1])
    if len(legs) < FEWEST_STOPS:
        raise RobostreamError(
            f"only {len(legs)} calibration poses can be reached, and {FEWEST_STOPS} are needed ({why}); "
            "check the cell's workspace and keep-outs"
        )
    home = Move("return home")
    return Tour(start, (*legs, MotionPlan((home,), (plan_phase(planner, here, home),))))


def _reachable(robot: Robot, cell: Cell, on_hand: bool) -> Iterator[tuple[Pose, Array]]:
    """Tool poses with a posture for each. However many are taken, they are spread evenly."""
    from scipy.stats import qmc  # slow to import

    center, half = _region(cell, _LEAST_RANGE * on_hand)
    home = robot.tool_pose(robot.home)
    for number, (*spot, turn, lean) in enumerate(2 * qmc.Halton(5, seed=0).random(_CANDIDATES) - 1):
        position = center + half * spot
        swing = math.atan2(position[1], position[0]) - math.atan2(home.position[1], home.position[0])
        angle = TILT / 5 if on_hand and number % 2 else TILT
        tilt = Rotation.from_rotvec(angle * np.array([math.cos(lean * math.pi), math.sin(lean * math.pi), 0]))
        upright = Pose.at(position, swing + turn * _TURN + heading(home), roll=math.pi)
        pose = Pose(position, tilt.as_matrix() @ upright.rotation)
        if position[2] < cell.table_height + _LOWEST or any(zone.holds(position) for zone in cell.keep_out):
            continue
        if (posture := next(postures(robot, pose), None)) is not None:
            yield pose, posture


def heading(tool: Pose) -> float:
    """The yaw of the downward pose whose fingers close along the same line."""
    return math.atan2(tool.rotation[0, 1], -tool.rotation[1, 1])


def _region(cell: Cell, rise: float) -> tuple[Array, Array]:
    center = np.add(_CENTER, (0, 0, cell.table_height + rise))
    if cell.workspace is None:
        return center, _HALF
    low, high = np.array(cell.workspace.min) + _INSET, np.array(cell.workspace.max) - _INSET
    low[2] = max(low[2], min(cell.table_height + _LOWEST, high[2]))
    half = np.clip((high - low) / 2, 0, _HALF)
    return np.clip(center, low + half, high - half), half
