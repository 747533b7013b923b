"""The links and joints that a robot is made of."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.geometry.mass import volume

_DENSITY = 1200.0  # kg/m³ of an arm's outer shape


@dataclass(frozen=True, eq=False)
class Link:
    name: str
    mass: float
    solids: tuple[Solid, ...]  # in the link's frame


@dataclass(frozen=True, eq=False)
class Joint:
    """In radians or metres. A continuous joint is a revolute one that is ``endless``, kept to two turns."""

    name: str
    kind: str  # revolute, prismatic or fixed
    parent: str
    child: str
    origin: Pose
    axis: Array = field(default_factory=lambda: np.array([1.0, 0.0, 0.0]))
    lower: float = 0.0
    upper: float = 0.0
    velocity: float = 0.0
    effort: float = 0.0
    endless: bool = False

    @cached_property
    def terms(self) -> Array:
        """The origin times each of the three terms of Rodrigues' formula, or of a slide."""
        x, y, z = self.axis
        twist = np.zeros((4, 4))
        if self.kind == "revolute":
            twist[:3, :3] = [[0, -z, y], [z, 0, -x], [-y, x, 0]]
        else:
            twist[:3, 3] = self.axis
        origin = self.origin.matrix
        return np.array([origin, origin @ twist, origin @ twist @ twist])

    def transform(self, position: float) -> Array:
        """The child link in the parent link's frame, as a 4×4 matrix."""
        origin, first, second = self.terms
        if self.kind == "revolute":
            return origin + math.sin(position) * first + (1 - math.cos(position)) * second
        return origin + position * first if self.kind == "prismatic" else origin


def likely_mass(solids: Iterable[Solid]) -> float:
    """For a link whose mass is not given."""
    return _DENSITY * sum(map(volume, solids))


def beyond(link: str, joints: Iterable[Joint]) -> dict[str, Pose]:
    """The link and all that it carries, in its frame, with each joint at zero. Parents must come first."""
    poses = {link: Pose()}
    for joint in joints:
        if joint.parent in poses:
            poses[joint.child] = poses[joint.parent] @ joint.origin
    return poses
