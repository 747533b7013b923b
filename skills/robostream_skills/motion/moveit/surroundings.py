"""What a move_group knows to be around the arm, as plain values that go to MoveIt's process."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_skills.motion.moveit.octomap import Octomap

_SAME_TABLE = 0.01  # m by which a modelled table may be higher than the measured one


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh: ``faces`` has three rows of ``vertices`` for each triangle."""

    vertices: Array
    faces: Array


Part = Solid | Surface


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An object of the planning scene, or a link of its URDF that the robot file lacks.

    Attributes:
        parts: in the frame of ``carrier``, or else in the base frame.
        allowed: the links that may touch it.
        carrier: the link of the arm that it moves with, if any.
    """

    name: str
    parts: tuple[Part, ...]
    allowed: tuple[str, ...] = ()
    carrier: str | None = None


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Those of a run with no move_group are empty.

    Attributes:
        allowed: the pairs of links that may touch each other.
        padding: the distance (m) that the move_group has the arm keep from things.
        node: the move_group's name.
    """

    obstacles: tuple[Obstacle, ...] = ()
    allowed: tuple[tuple[str, str], ...] = ()
    padding: float = 0.0
    octomap: Octomap | None = None
    node: str | None = None

    @property
    def summary(self) -> str:
        names = [obstacle.name for obstacle in self.obstacles]
        return ", ".join(names + ["an octomap"] * (self.octomap is not None)) or "it is empty"

    def above(self, table_height: float) -> Surroundings:
        """Without the table and what is under it. Each request has its own, on which things are set down."""

        def standing(obstacle: Obstacle) -> Obstacle:
            high = (it for it in obstacle.parts if it.vertices[:, 2].max() > table_height + _SAME_TABLE)
            return obstacle if obstacle.carrier else replace(obstacle, parts=tuple(high))

        return replace(self, obstacles=tuple(it for it in map(standing, self.obstacles) if it.parts))


def placed(part: Part, pose: Pose) -> Part:
    """A part of something that is at ``pose``."""
    if isinstance(part, Solid):
        return part.moved(pose @ part.pose)
    return Surface(pose.apply(part.vertices), part.faces)


def ball(radius: float) -> Surface:
    """A mesh that holds the sphere."""
    from trimesh.creation import icosphere  # slow to import

    mesh = icosphere(subdivisions=2)
    inradius = np.einsum("ij,ij->i", mesh.face_normals, mesh.triangles_center).min()
    return Surface(np.array(mesh.vertices) * radius / inradius, np.array(mesh.faces))
