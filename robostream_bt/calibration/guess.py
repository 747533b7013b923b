"""First guesses at the camera's pose: the table says what is up, and the hand is the arm's lowest part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from robostream_bt.cameras.common_motion import level_motion
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.perception import BlindFrame
from robostream_bt.perception.table import find_table

_PLANES = 3  # the largest may be a wall
_THICKNESS = 0.03  # m
_TIPS = 0.015  # m above the arm's lowest point
_AGREES = 0.06  # m between the seen and the modelled lowest points


def guesses(background: Frame, clouds: Sequence[Array], hands: Sequence[Array]) -> Iterator[Pose]:
    """One for each large plane, of which the table's or the floor's is right within a few centimetres.

    Args:
        clouds: each shot's moving points, in the optical frame.
        hands: the corners of the modelled hand in each shot, in the base frame.
    """
    true = np.array([_lowest(hand) for hand in hands])
    for level in _levels(background):
        yield _consensus(np.array([_lowest(level.apply(cloud)) for cloud in clouds]), true) @ level


def _levels(frame: Frame) -> Iterator[Pose]:
    """The camera's pose in a frame that stands on each plane."""
    for _ in range(_PLANES):
        try:
            level = find_table(frame, None).camera_pose
        except BlindFrame:
            return
        yield level
        heights = level.position[2] + frame.depth * (frame.intrinsics.rays @ level.rotation[2])
        frame = replace(frame, depth=frame.depth * (np.abs(heights) > _THICKNESS))


def _lowest(points: Array) -> Array:
    return points[points[:, 2] <= np.quantile(points[:, 2], 0.002) + _TIPS].mean(axis=0)


def _consensus(seen: Array, true: Array) -> Pose:
    """The level motion that most of the pairs agree on. In some frames the fingers are hidden."""
    trials = (level_motion(seen[list(pair)], true[list(pair)]) for pair in combinations(range(len(seen)), 2))
    misses = min(
        (np.linalg.norm(trial.apply(seen) - true, axis=1) for trial in trials),
        key=lambda misses: np.minimum(misses, _AGREES).sum(),
    )
    agreeing = misses <= max(_AGREES, np.sort(misses)[1])
    return level_motion(seen[agreeing], true[agreeing])
