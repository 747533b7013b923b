"""Finds whether all the objects on the table seem to have made one rigid move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.perception import Expectation, Token
from robostream_bt.perception.chromaticity import color_name

_FURTHEST = 0.12  # m that an object is looked for from its place
_LARGEST_TURN = math.radians(8)  # two objects that trade places fit a larger one
_ALIKE = 0.006  # m between the heights of two views of one object
_RIGID = 0.003  # m by which an object may miss the common move
_MOST = 0.75  # share of the objects that must follow it; others may have left the view


@dataclass(frozen=True, eq=False)
class CommonMotion:
    """``pose`` takes ``count`` objects from where they were to where they are seen, ``shift`` on average."""

    pose: Pose
    count: int
    shift: float


def common_motion(
    standing: Sequence[Expectation], tokens: Sequence[Token], least: float
) -> CommonMotion | None:
    """None unless two or more have moved by over ``least`` on average, and none has stayed."""
    pairs = []
    for known in standing:
        alike = [token.solid.center for token in tokens if _may_be(known, token)]
        if alike:
            seen = min(alike, key=lambda center: math.dist(center, known.solid.center))
            if math.dist(seen[:2], known.solid.center[:2]) < least / 2:
                return None
            pairs.append((known.solid.center, seen))
    while len(pairs) >= max(2, _MOST * len(standing)):
        were, are = np.array(pairs).swapaxes(0, 1)
        pose = level_motion(were, are)
        misses = np.linalg.norm((pose.apply(were) - are)[:, :2], axis=1)
        if misses.max() < _RIGID:
            shift = float(np.linalg.norm((are - were)[:, :2], axis=1).mean())
            plausible = shift > least and pose.angle_to(Pose()) < _LARGEST_TURN
            return CommonMotion(pose, len(pairs), shift) if plausible else None
        del pairs[misses.argmax()]
    return None


def level_motion(start: Array, end: Array) -> Pose:
    """The shift and the turn about z that best take the (N, 3) points ``start`` to ``end``."""
    first, second = ((points - points.mean(axis=0))[:, :2] @ (1, 1j) for points in (start, end))
    turn = Pose.at((0, 0, 0), float(np.angle(np.vdot(first, second))))
    return turn.shifted(end.mean(axis=0) - turn.apply(start.mean(axis=0)))


def _may_be(known: Expectation, token: Token) -> bool:
    return (
        math.dist(token.solid.center, known.solid.center) < _FURTHEST
        and abs(token.solid.top - known.solid.top) < _ALIKE
        and token.color == color_name(known.rgb)
    )
