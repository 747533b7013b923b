"""The posture from which a camera on the hand takes in the work area."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array, Intrinsics, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot.area import work_area
from robostream_bt.robot.cell import Cell
from robostream_bt.robot.ik import solve_ik
from robostream_bt.robot.model import Robot
from robostream_bt.robot.occlusion import occluded, work_area_points

_ENOUGH = 0.9  # share of the work area
_MOUNTED = 0.1  # m
_DISTANCES = np.arange(0.7, 0.29, -0.05)  # m from the camera to the middle of the work area
_STRIDES = 6  # from home to a posture, so that the arm keeps its shape


def is_carried(camera: Pose, arm: Sequence[Solid]) -> bool:
    """Whether the camera is so near to the robot's shapes that it must be mounted on them."""
    return any(signed_distance(solid, camera.position[None])[0] < _MOUNTED for solid in arm)


def share_in_view(robot: Robot, cell: Cell, camera: Pose, lens: Intrinsics, positions: Array) -> float:
    """Of the work area, at the table's height."""
    points = work_area_points(cell)
    points = points[points[:, 2] < points[:, 2].min() + 1e-6]
    ahead = camera.local(points)
    pixels = lens.project(ahead)
    pictured = (ahead[:, 2] > 0) & np.all((pixels >= 0) & (pixels < (lens.width, lens.height)), axis=1)
    return float(
        np.mean(pictured & ~occluded(points, camera.position, robot.solids(positions, robot.max_width)))
    )


def lookout(robot: Robot, cell: Cell, mount: Pose, lens: Intrinsics) -> Array | None:
    """The best of those that have the hand pointing down, if any can be reached.

    Args:
        mount: the camera's pose in the tool's frame.
    """
    home, middle = robot.tool_pose(robot.home), np.append(np.mean(work_area(cell), axis=0), cell.table_height)
    turned = Pose.at((0, 0, 0), math.atan2(home.rotation[1, 0], home.rotation[0, 0]), roll=math.pi)
    camera, found = turned @ mount, []
    for distance in _DISTANCES:
        goal, posture = middle - distance * camera.rotation[:, 2] - camera.position, robot.home
        for position in np.linspace(home.position, goal, _STRIDES + 1)[1:]:
            if (solved := solve_ik(robot, Pose(position, turned.rotation), posture)) is None:
                break
            posture = solved
        else:
            found.append(
                (share_in_view(robot, cell, robot.tool_pose(posture) @ mount, lens, posture), posture)
            )
    return max(reversed(found), key=lambda pair: pair[0])[1] if found else None


def poor_lookout(robot: Robot, cell: Cell, mount: Pose, lens: Intrinsics) -> str | None:
    """What to tell the user if the only camera is on the hand, and misses some of the work area from home."""
    share = share_in_view(robot, cell, robot.tool_pose(robot.home) @ mount, lens, robot.home)
    if share >= _ENOUGH:
        return None
    cause = f"at home the camera on the hand sees only {share:.0%} of the work area"
    better = lookout(robot, cell, mount, lens)
    if better is None or share_in_view(robot, cell, robot.tool_pose(better) @ mount, lens, better) < _ENOUGH:
        return f"{cause}; make the cell's workspace smaller, or choose a higher 'home' in the robot file"
    return f"{cause}; in the robot file, set home: {better.round(3).tolist()}"
