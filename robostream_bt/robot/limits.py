"""What no motion may do, whichever planner made it."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot.cell import Cell
from robostream_bt.robot.model import Robot
from robostream_bt.robot.trajectory import Trajectory

_STRIDE = 0.04  # rad of joint travel between the postures whose tool position is checked
_CALIBRATION = 0.01  # m by which the table may lie lower than the cell says
_OVERHANG = 0.05  # m by which a grasp may lie beside an object's centre, and so beside the workspace
_AT = 0.01  # m within which the tool is at home, or above where it started


def violation(robot: Robot, cell: Cell, trajectory: Trajectory) -> str | None:
    """The first limit that the motion would break, as the end of "the motion ...", or None."""
    positions, steps = trajectory.positions, np.abs(np.diff(trajectory.positions, axis=0))
    if not np.all((positions >= robot.lower) & (positions <= robot.upper)):
        return "leaves the joints' limits"
    allowed = np.outer(np.diff(trajectory.times), robot.max_velocity)
    if not (np.all(np.abs(trajectory.velocities) <= robot.max_velocity) and np.all(steps <= allowed + 1e-9)):
        return "is faster than the joints' limits"
    strides = np.append(0, np.cumsum(steps.max(axis=1))) // _STRIDE
    checked = [*np.unique(strides, return_index=True)[1], -1]
    points = np.array([robot.tool_pose(positions[index]).position for index in checked])
    if points[:, 2].min() < min(cell.table_height - _CALIBRATION, points[0, 2] - 0.001):
        return "takes the tool below the table"
    for zone in cell.keep_out:
        if not zone.holds(points[0]) and any(map(zone.holds, points)):
            return f"takes the tool into the keep-out '{zone.name}'"
    return None if _ends_in_workspace(robot, cell, points) else "ends outside the cell's workspace"


def _ends_in_workspace(robot: Robot, cell: Cell, points: Array) -> bool:
    """Wherever the tool is, it may always rise, and go home."""
    if cell.workspace is None:
        return True
    end, refuges = points[-1, :2], (points[0, :2], robot.tool_pose(robot.home).position[:2])
    nearest = np.clip(end, cell.workspace.min[:2], cell.workspace.max[:2])
    return bool(np.abs(end - nearest).max() <= _OVERHANG or any(np.abs(end - r).max() < _AT for r in refuges))
