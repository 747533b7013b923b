"""The sides that an object can rest on, and the turns about a level axis that bring it onto them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.mass import own_center_of_mass

#: A side counts if rocking this far any way does not lower the object. It is the angle between two facets
#: of a drawn circle, so that they are no flats; and a bar may stand if it is up to 7.5 times its width.
_ROCKING = math.radians(15)
_LEAST_TURN, _MOST_TURN = math.radians(20), math.radians(160)
_DOWN = np.array([0.0, 0.0, -1.0])


@dataclass(frozen=True, eq=False)
class Tip:
    """A turn by ``angle`` about the level ``axis``, and the solid after it, resting where it was."""

    axis: Array
    angle: float
    solid: Solid


def rests(solid: Solid) -> list[Solid]:
    """The solid on each side that it can rest on, lowest first."""
    turns = (Rotation.align_vectors(_DOWN, down)[0] for down in _downs(solid))
    return [_turned(solid, turn) for turn in turns]


def tips(solid: Solid) -> list[Tip]:
    """The ways onto another side that are well short of a half turn, lowest first."""
    found = []
    for down in _downs(solid):
        if _LEAST_TURN < (angle := math.acos(np.clip(down @ _DOWN, -1, 1))) < _MOST_TURN:
            axis = np.array([-down[1], down[0], 0.0]) / math.sin(angle)
            found.append(Tip(axis, angle, _turned(solid, Rotation.from_rotvec(angle * axis))))
    return found


def as_seen(solid: Solid) -> Solid:
    """A box or a standing cylinder with its own z up, which is how the camera will report it."""
    rise = solid.pose.rotation[2]
    if rise[2] > 0.999 or np.abs(rise).max() < 0.999:
        return solid
    if solid.shape.kind is Kind.CYLINDER and rise[2] < -0.999:
        return solid.moved(Pose.at(solid.center, solid.yaw))
    if solid.shape.kind is not Kind.BOX:
        return solid
    size = solid.shape.size
    long, short, up = sorted(range(3), key=lambda axis: (abs(rise[axis]) > 0.5, -size[axis]))
    x, y, _ = solid.pose.rotation[:, long]
    shape = replace(solid.shape, size=(size[long], size[short], size[up]))
    return Solid(shape, Pose.at(solid.center, math.atan2(y, x)))


def _turned(solid: Solid, turn: Rotation) -> Solid:
    turned = solid.moved(Pose(solid.center, turn.as_matrix() @ solid.pose.rotation))
    return turned.moved(turned.pose.shifted((0, 0, solid.bottom - turned.bottom)))


def _downs(solid: Solid) -> Array:
    return _sides(solid.shape) @ solid.pose.rotation.T


@lru_cache(maxsize=128)
def _sides(shape: Shape) -> Array:
    """The outward normals, in its own frame, of the sides that it can rest on."""
    corners = shape.vertices - own_center_of_mass(shape)
    faces = ConvexHull(corners).equations
    kept = np.empty((0, 3))
    for *normal, offset in faces[np.argsort(-faces[:, 3].round(5), kind="stable")]:
        if np.all(kept @ normal < math.cos(0.8 * _ROCKING)):
            heights = (corners @ _ring(np.array(normal)).T).max(axis=0)
            if heights.min() > -offset - 2e-5:
                kept = np.vstack([kept, normal])
    return kept


def _ring(normal: Array) -> Array:
    """The directions that are down when the object is rocked each way."""
    _, _, (_, first, second) = np.linalg.svd(normal[None])
    angles = np.linspace(0, math.tau, 72, endpoint=False)[:, None]
    return math.cos(_ROCKING) * normal + math.sin(_ROCKING) * (
        np.cos(angles) * first + np.sin(angles) * second
    )
