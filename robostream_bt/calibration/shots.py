"""The arm's points in the frames of a tour: whatever stands before what the camera mostly sees."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Frame
from robostream_bt.perception.view import clean_depth

_BACKGROUND_RANK = 0.8  # of a pixel's depths, in order; the arm may cover it in all the nearer ones
_BEFORE = 0.03  # m, and as much again for each metre of depth, by which the arm is nearer than that
_FURTHEST = 2.0  # m, beyond which depth is too noisy to calibrate with
_FLYING = 0.02  # m between a reading and its neighbours, at which it may lie between two surfaces


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame, and the joint positions and the gripper's width as measured when it was taken."""

    frame: Frame
    positions: Array
    width: float


def background_of(shots: Sequence[Shot]) -> Frame:
    """The scene without the arm, and without any pose that the camera reported."""
    depths = np.array([clean_depth(shot.frame.depth) for shot in shots])
    depths[depths == 0] = np.inf
    depth = np.sort(depths, axis=0)[int(_BACKGROUND_RANK * (len(shots) - 1))]
    return replace(shots[0].frame, depth=clean_depth(depth), camera_to_base=None)


def moving_points(frame: Frame, background: Frame) -> Array:
    """(N, 3) in the optical frame, without the edges, where a depth camera is least sure."""
    depth = clean_depth(frame.depth)
    behind = np.where(background.depth > 0, background.depth, np.inf)
    nearer = (depth > 0) & (depth < _FURTHEST) & (depth + _BEFORE * (1 + depth) < behind)
    smooth = ndimage.maximum_filter(depth, 3) - ndimage.minimum_filter(depth, 3) < _FLYING * (1 + depth) / 2
    kept = ndimage.binary_opening(nearer & smooth, np.ones((3, 3)))
    return (frame.intrinsics.rays[kept] * depth[kept, None]).astype(float)
