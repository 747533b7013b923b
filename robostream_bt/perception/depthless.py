"""A patch of the picture that has no depth is not empty: what is black or shiny gives none."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry import Array, Intrinsics, Pose
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import components, dilate, erode, thinned

_FEWEST = 16  # samples in one patch; fewer, or a thinner one, may be the holes at an edge
_MOST_COLUMNS = 2000
_RISE = 0.01  # m between the points of a column


def depthless_patches(mask: Array) -> Iterator[Array]:
    """The masks of its solid patches. One that runs out of the picture is the room, out of range."""
    patches, count = components(mask & dilate(erode(mask)), _FEWEST)
    outer = {*patches[[0, -1]].ravel(), *patches[:, [0, -1]].ravel()}
    return (patches == number for number in range(1, count + 1) if number not in outer)


def standing_within(
    patch: Array, step: int, lens: Intrinsics, camera_pose: Pose, table_height: float
) -> Array:
    """Points of all that could stand on the table within the patch, which has every ``step``th pixel."""
    rays = lens.rays[step // 2 :: step, step // 2 :: step][patch] @ camera_pose.rotation.T
    rays = rays[rays[:, 2] < 0]
    feet = camera_pose.position + rays * (table_height - camera_pose.position[2]) / rays[:, 2:]
    columns, found = thinned(feet[np.linalg.norm(feet, axis=1) < thresholds.REACH], _MOST_COLUMNS), []
    for _ in range(round(thresholds.FURNITURE / _RISE)):
        columns = columns + np.array([0.0, 0.0, _RISE])
        samples = lens.project(camera_pose.local(columns)) // step
        column, row = np.clip(samples, 0, np.array(patch.shape[::-1]) - 1).astype(int).T
        found.append(columns := columns[patch[row, column]])
    return np.vstack(found)
