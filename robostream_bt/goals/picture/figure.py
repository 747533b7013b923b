"""An object as points on its faces and edges, which can be projected at many poses at once."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Array, Intrinsics, Kind, Pose, Solid
from robostream_bt.geometry.symmetry import SAME_SIDE, is_upright, period

#: Points on the faces: enough to find an object, and enough to fit one of which little shows.
SPARSE, DENSE = 130, 600
#: Edges are sampled at this share of the object's radius.
_EDGE_SPACING = 0.25
#: Faces whose normals have a greater cosine than the first are one plane, and than the second one curve.
_FLAT, _SMOOTH = 0.9999, 0.9
#: Steps of a sequence that spreads points evenly over a square.
_SPREAD = np.array([0.7548776662, 0.5698402910])


@dataclass(frozen=True, eq=False)
class Projection:
    """A figure at N poses. Each array is (N, points), with column and row before that for pixels.

    Attributes:
        areas: the pixels that each face point stands for; 0 where it faces away.
        lengths: the same for each edge point.
        normals: unit complex numbers at twice the angle of each edge's normal in the picture.
    """

    face_pixels: Array
    areas: Array
    edge_pixels: Array
    lengths: Array
    normals: Array


@dataclass(frozen=True, eq=False)
class Figure:
    """An object resting one way up at the origin. A placement, (x, y, yaw), moves and turns it from there."""

    solid: Solid
    face_points: int = SPARSE

    @classmethod
    def of(cls, solid: Solid, face_points: int = SPARSE) -> Figure:
        return cls(solid.moved(solid.pose.shifted((*-solid.center[:2], -solid.bottom))), face_points)

    def at(self, placement: Array, level: float) -> Solid:
        x, y, yaw = placement
        return self.solid.moved(Pose.at((x, y, level), yaw) @ self.solid.pose)

    @cached_property
    def period(self) -> float:
        """The turn after which it looks the same; 0 if any turn does."""
        return period(self.solid)

    def project(self, placements: Array, level: float, camera: Intrinsics, camera_pose: Pose) -> Projection:
        """How the camera sees it at each of the (N, 3) placements, standing at the height ``level``."""
        x, y, yaw = placements.T
        cos, sin, zero = np.cos(yaw), np.sin(yaw), np.zeros_like(yaw)
        turns = np.array([[cos, -sin, zero], [sin, cos, zero], [zero, zero, zero + 1]]).transpose(2, 0, 1)
        offsets = np.column_stack([x, y, zero + level]) - camera_pose.position
        lens = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
        view = lens @ camera_pose.rotation.T
        linear = (view @ turns).transpose(1, 0, 2).astype(np.float32)
        shift = (view @ offsets.T)[..., None].astype(np.float32)
        eye = -np.einsum("ni,nij->nj", offsets, turns).astype(np.float32)

        def facing(points: Array, normals: Array) -> Array:
            return eye @ normals.T - (points * normals).sum(axis=1)

        points, patches = self._faces
        face = linear @ points.T + shift
        areas = np.maximum(facing(points, patches), 0) * (camera.fx * camera.fy) / (face[2] ** 2 * face[2])

        points, steps, left, right = self._edges
        edge, along = linear @ points.T + shift, linear @ steps.T
        pixels = edge[:2] / edge[2]
        across, down = (along[:2] - pixels * along[2]) / edge[2]
        first, second = facing(points, left) > 0, facing(points, right) > 0
        shows = (first ^ second) | (first & ((left * right).sum(axis=1) < _SMOOTH))
        squared = across**2 + down**2 + 1e-9
        normals = np.square(down - 1j * across) / squared
        return Projection(face[:2] / face[2], areas, pixels, np.sqrt(squared) * shows, normals)

    @cached_property
    def _hull(self) -> ConvexHull:
        return ConvexHull(self.solid.vertices)

    @cached_property
    def _faces(self) -> tuple[Array, Array]:
        """Points on all but the underside, and their normals, each as long as the area that it stands for."""
        normals, corners = self._hull.equations[:, :3], self._hull.points[self._hull.simplices]
        sides = corners[:, 1:] - corners[:, :1]
        areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2 * (normals[:, 2] > -_SMOOTH)
        order = np.arange(self.face_points) + 0.5
        triangle = np.searchsorted(np.cumsum(areas), order * areas.sum() / self.face_points)
        shares = order[:, None] * _SPREAD % 1
        shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
        points = corners[triangle, 0] + np.einsum("nk,nkj->nj", shares, sides[triangle])
        return points.astype(np.float32), (normals[triangle] * areas.sum() / self.face_points).astype(
            np.float32
        )

    @cached_property
    def _edges(self) -> Array:
        """Points on the edges, the stretch of edge that each stands for, and the normals to either side."""
        hull, normals, samples = self._hull, self._hull.equations[:, :3], []
        for (face, opposite), neighbour in np.ndenumerate(hull.neighbors):
            if face < neighbour and normals[face] @ normals[neighbour] < _FLAT:
                start, end = hull.points[np.delete(hull.simplices[face], opposite)]
                count = math.ceil(math.dist(start, end) / (_EDGE_SPACING * self.solid.radius))
                step = (end - start) / count
                samples += [
                    (start + (n + 0.5) * step, step, normals[face], normals[neighbour]) for n in range(count)
                ]
        return np.array(samples, np.float32).transpose(1, 0, 2)


def figures(solid: Solid) -> list[Figure]:
    """The ways up in which an object can rest and be told apart, beginning with the present one."""
    shape, quarter = solid.shape, math.pi / 2
    tilts = {
        Kind.BOX: [(0.0, 0.0), (quarter, 0.0), (0.0, quarter)],
        Kind.CYLINDER: [(0.0, 0.0), (quarter, 0.0)],
        Kind.PRISM: [(0.0, 0.0), (0.0, quarter)],
    }.get(shape.kind, [])
    ways = [solid]
    for pitch, roll in tilts:
        way = solid.moved(Pose.at((0, 0, 0), 0, pitch, roll))
        if not any(same_way_up(way, other) for other in ways):
            ways.append(way)
    return [Figure.of(way) for way in ways]


def same_way_up(first: Solid, second: Solid) -> bool:
    """Whether two solids of one shape rest on like sides."""
    alike = first.shape.kind is Kind.BOX or is_upright(first) == is_upright(second)
    return alike and abs(first.height - second.height) < SAME_SIDE
