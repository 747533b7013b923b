"""What a frame shows that is neither the robot nor a known object. It is quick enough for a guard."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import least_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.arm import arm_mask
from robostream_bt.perception.depthless import depthless_patches, standing_within
from robostream_bt.perception.images import components
from robostream_bt.perception.view import clean_depth

_SAMPLES_ACROSS = 210
_FEWEST = 10  # samples in one surface; fewer may be flying pixels
_NOISE = 0.008  # m at 1 m that two readings of one surface may differ by, beyond a step in depth
_FIT = 0.012  # m by which an object may stand out of its fitted shape
_ROBOTS = 1 / 3  # share of a surface that lies at the robot, from which all of it is the robot's
_EXACT, _BULGING = 0.1, 0.9  # and the shares that must also lie on its very shapes, or else at it
_DEEPEST, _STRIDE = 0.12, 0.02  # m that a surface is taken to hide at most, and between the points there
_BLINDING = 0.6  # share of the picture that has changed, from which something is before the lens


@dataclass(frozen=True, eq=False)
class StrangeSurfaces:
    """``points`` are (N, 3), in the base frame. If it is ``blind``, the frame shows too little to tell."""

    points: Array
    blind: bool = False


def strange_surfaces(
    frame: Frame,
    camera_pose: Pose,
    table_height: float,
    solids: Sequence[Solid],
    moving: Sequence[Solid],
    earlier: Frame | None = None,
    suspects: Sequence[Solid] = (),
) -> StrangeSurfaces:
    """Those above the table, and the space just behind them.

    With an ``earlier`` frame of the same camera, only those that are new since.

    Args:
        solids: the objects that stand still.
        moving: the robot and what it moves, whose places are less exact.
        suspects: where something was seen before the robot came so near that it could pass for a part of it.
    """
    step = max(1, frame.intrinsics.width // _SAMPLES_ACROSS)
    grid = np.s_[step // 2 :: step, step // 2 :: step]
    depth = clean_depth(frame.depth[grid])
    tolerance = thresholds.DEPTH_STEP + _NOISE * depth**2
    chosen, lost, unseen = (depth > 0) & _smooth(depth, tolerance), 0.0, []
    if earlier is not None and earlier.depth.shape == frame.depth.shape:
        before = clean_depth(earlier.depth[grid])
        chosen &= np.abs(depth - before) > tolerance
        lost = float(np.mean(depth[before > 0] == 0)) if before.any() else 0.0
        for patch in depthless_patches(depth == 0):
            repainted = np.abs(frame.color[grid][patch].astype(int) - earlier.color[grid][patch]).max(axis=1)
            if np.mean((before[patch] > 0) & (repainted > thresholds.TABLE_SHADES)) > 0.5 and (
                arm_mask(frame, camera_pose, moving)[grid][patch].mean() < _ROBOTS
            ):
                columns = standing_within(patch, step, frame.intrinsics, camera_pose, table_height)
                unseen.append(columns[~_near(columns, [*moving, *solids], thresholds.BULGE)])
    points = camera_pose.apply(frame.intrinsics.rays[grid][chosen] * depth[chosen][:, None])
    raised = points[:, 2] > table_height + tolerance[chosen]
    chosen[chosen], points = raised, points[raised]
    labels = components(chosen, _FEWEST)[0][chosen]
    labels, points = labels[labels > 0], points[labels > 0]
    strange = ~_of_robot(points, labels, moving, suspects)
    for rough in (False, True):
        shapes = [solid for solid in solids if solid.shape.is_rough == rough]
        strange[strange] = ~_near(points[strange], shapes, _FIT * (1 + rough))
    strange &= np.bincount(labels[strange], minlength=labels.max(initial=0) + 1)[labels] >= _FEWEST
    blind = earlier is not None and lost + np.count_nonzero(strange) / depth.size > _BLINDING
    for label in np.unique(labels[strange]):
        hidden = _behind(points[strange & (labels == label)], camera_pose.position)
        unseen.append(hidden[~_near(hidden, moving, thresholds.ARM_MARGIN)])
    return StrangeSurfaces(np.vstack([points[strange], *unseen]), bool(blind))


def _behind(surface: Array, eye: Array) -> Array:
    """Points level with the surface and behind it. Its object may be as deep as it is wide or tall."""
    rays = (surface - eye) * (1.0, 1.0, 0.0)
    rays /= np.linalg.norm(rays, axis=1, keepdims=True).clip(min=_STRIDE)
    depths = np.arange(_STRIDE, min(np.ptp(surface, axis=0).max(), _DEEPEST) + _STRIDE / 2, _STRIDE)
    return (surface + depths[:, None, None] * rays).reshape(-1, 3)


def _of_robot(points: Array, labels: Array, moving: Sequence[Solid], suspects: Sequence[Solid]) -> Array:
    """A robot bulges out of its shapes. A surface that only passes by them, and goes on, is not its own."""
    distances = least_distance(moving, points, thresholds.BULGE)
    exact, near = distances < thresholds.ARM_MARGIN, distances < thresholds.BULGE
    counts = np.maximum(np.bincount(labels), 1)
    exact_share, near_share = ((np.bincount(labels, it) / counts)[labels] for it in (exact, near))
    joined = exact_share > _EXACT
    own = np.where(joined, near | (near_share > _ROBOTS), near_share > _BULGING)
    return exact | (own & ~_near(points, suspects, thresholds.ARM_MARGIN))


def _smooth(depth: Array, tolerance: Array) -> Array:
    """False on one side of each step in depth, so that no surface runs across one."""
    smooth = np.ones(depth.shape, bool)
    smooth[1:] = np.abs(np.diff(depth, axis=0)) < tolerance[1:]
    smooth[:, 1:] &= np.abs(np.diff(depth, axis=1)) < tolerance[:, 1:]
    return smooth


def _near(points: Array, solids: Sequence[Solid], margin: float) -> Array:
    return least_distance(solids, points, margin) < margin
