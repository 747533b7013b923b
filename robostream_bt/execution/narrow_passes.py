"""Finds the stretches of a straight motion in which the hand or its load only just clears an object."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.protrusions import Glance
from robostream_bt.planning.appearances import is_unclear, may_be_several
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.swept_volume import SPACING, hand_points

_NARROW = 0.006  # m between the hand and an object, which the calibration may be off by
_BULGE = 0.018  # m: the same for an object whose shape is a guess
_CLOSE_UP = 0.4  # m from which a camera tells the object to be gripped from what is right beside it
_EDGE = 0.005  # m around the height of its top at which they would meet
_LANDING = 0.009  # m above the end of a lowering within which a top is the load's support


def narrow_passes(
    state: PlanningState,
    poses: Sequence[Pose],
    goal: Pose,
    target: str | None = None,
    glances: Sequence[Glance] = (),
) -> list[tuple[Pose, Pose]]:
    """The ends of each, among ``poses`` that lead towards ``goal``. The ``target`` is to be gripped there.

    The ``glances`` may show more of the objects than their shapes have.
    """
    world, hand = state.world, hand_points(state.world.robot, state.width, state.load)
    points = np.array([pose.apply(hand) for pose in poses])
    landing = state.load.moved(goal @ state.load.pose).bottom + _LANDING if state.load else -math.inf
    lowest = max(points[..., 2].min() - _NARROW, landing, world.table_height + _EDGE)
    sinking, slow = goal.position[2] < poses[0].position[2] - _EDGE, np.zeros(len(poses), bool)
    for glance in glances:
        slow |= _nears_a_protrusion(glance, points, lowest, world[target].solid if target else None)
    for thing in world.near(poses[-1].position, float(np.linalg.norm(hand, axis=1).max())):
        guessed = sinking and is_unclear(thing) and may_be_several(thing) and not cavities(thing.solid)
        for part in (part for part in thing.solid.parts if part.top > lowest and thing.id != target):
            if guessed and not thing.lifted:
                slow |= _is_near(part, points, points[..., 2] < part.top + _EDGE, _BULGE)
            passing = _is_near(part, points, np.abs(points[..., 2] - part.top) < _EDGE + SPACING, _NARROW)
            if passing.any() and (not passing[0] or (sinking and state.load)):
                first = int(passing.argmax())
                ahead = (math.dist(it.position, poses[first].position) < 2 * _EDGE for it in poses[first:])
                slow[max(first - 1, 0) : first + sum(ahead)] = True
    slow[-1] = False
    changes = np.flatnonzero(np.diff(slow, prepend=False))
    return [(poses[start], poses[end]) for start, end in changes.reshape(-1, 2)]


def _nears_a_protrusion(glance: Glance, points: Array, lowest: float, target: Solid | None) -> Array:
    """For each pose, whether its points are close to one, and have yet to come closest."""
    reach, nearing = _NARROW + SPACING / 2, np.zeros(len(points), bool)
    low, high = points.min(axis=(0, 1)) - reach, points.max(axis=(0, 1)) + reach
    found = glance.protrusions(np.maximum(low, (*low[:2], lowest)), high)
    if target is not None and math.dist(glance.camera_pose.position, target.center) > _CLOSE_UP:
        found = found[signed_distance(target, found) > _BULGE]
    if len(found):
        gaps = KDTree(found).query(points, distance_upper_bound=reach)[0].min(axis=1)
        for run in np.split(np.arange(len(gaps)), np.flatnonzero(np.diff(np.isfinite(gaps))) + 1):
            if np.isfinite(gaps[run[0]]):
                closest = run[np.argmax(gaps[run] <= gaps[run].min() + _EDGE / 5)]
                nearing[max(run[0] - 1, 0) : closest + 2] = True
    return nearing


def _is_near(part: Solid, points: Array, among: Array, distance: float) -> Array:
    """For each pose, whether any of those of its points comes so near."""
    among[among] = signed_distance(part, points[among]) < distance
    return np.asarray(among.any(axis=1))
