"""Rigid transforms."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import PlainSerializer, PlainValidator
from scipy.spatial.transform import Rotation

#: The annotations let pydantic store any dataclass that holds arrays, and read it back.
Array = Annotated[
    NDArray[Any], PlainValidator(lambda rows: np.array(rows, float)), PlainSerializer(lambda a: a.tolist())
]


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a frame is: ``rotation @ local + position`` gives a local point in the parent frame."""

    position: Array = field(default_factory=lambda: np.zeros(3))
    rotation: Array = field(default_factory=lambda: np.eye(3))

    @classmethod
    def at(cls, position: ArrayLike, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Pose:
        """Roll about x, then pitch about y, then yaw about z, all about the parent's axes."""
        cos, sin = math.cos(yaw), math.sin(yaw)
        rotation = np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
        if pitch or roll:
            cos_p, sin_p, cos_r, sin_r = math.cos(pitch), math.sin(pitch), math.cos(roll), math.sin(roll)
            rotation = rotation @ [
                [cos_p, sin_p * sin_r, sin_p * cos_r],
                [0.0, cos_r, -sin_r],
                [-sin_p, cos_p * sin_r, cos_p * cos_r],
            ]
        return cls(np.array(position, dtype=float), rotation)

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Pose:
        values = np.array(matrix, dtype=float)
        return cls(values[:3, 3], values[:3, :3])

    @classmethod
    def from_list(cls, values: ArrayLike) -> Pose:
        """From a position and an x, y, z, w quaternion."""
        numbers = np.array(values, dtype=float)
        return cls(numbers[:3], Rotation.from_quat(numbers[3:]).as_matrix())

    @classmethod
    def looking(cls, eye: ArrayLike, target: ArrayLike) -> Pose:
        """A level camera at ``eye``: z towards ``target``, x to the right of the picture, y down."""
        position = np.array(eye, dtype=float)
        forward = np.asarray(target) - position
        right = np.cross(forward, [0.0, 0.0, 1.0])
        axes = np.column_stack([right, np.cross(forward, right), forward])
        return cls(position, axes / np.linalg.norm(axes, axis=0))

    def to_list(self) -> list[float]:
        """The position and the x, y, z, w quaternion, to six decimals."""
        return [round(float(value), 6) + 0.0 for value in (*self.position, *self.quaternion)]

    @property
    def quaternion(self) -> Array:
        """As x, y, z, w, with w not negative."""
        values = Rotation.from_matrix(self.rotation).as_quat()
        return values if values[3] >= 0 else -values

    @property
    def matrix(self) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.rotation, self.position
        return matrix

    def __matmul__(self, other: Pose) -> Pose:
        return Pose(self.rotation @ other.position + self.position, self.rotation @ other.rotation)

    def inverse(self) -> Pose:
        return Pose(-self.position @ self.rotation, self.rotation.T)

    def apply(self, points: Array) -> Array:
        """Local points, shaped (..., 3), in the parent frame."""
        return points @ self.rotation.T + self.position

    def local(self, points: Array) -> Array:
        """Points of the parent frame, shaped (..., 3), in this one."""
        return (points - self.position) @ self.rotation

    def shifted(self, offset: ArrayLike) -> Pose:
        """Moved by ``offset`` along the parent's axes."""
        return Pose(self.position + np.asarray(offset), self.rotation)

    def turned(self, yaw: float) -> Pose:
        """Turned about the vertical line through its own origin."""
        return Pose(self.position, Pose.at((0, 0, 0), yaw).rotation @ self.rotation)

    def angle_to(self, other: Pose) -> float:
        """The angle of the rotation between the two frames."""
        return math.acos(min(1.0, max(-1.0, (float(np.sum(self.rotation * other.rotation)) - 1) / 2)))


def wrap(angle: float, period: float = math.tau) -> float:
    """The angle nearest to zero that equals ``angle`` up to whole periods."""
    return (angle + period / 2) % period - period / 2
