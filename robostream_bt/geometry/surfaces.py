"""Distances and rays against the surface of a solid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.spatial.distance import cdist

from robostream_bt.geometry.camera import Intrinsics
from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import WALL, Kind, Shape, Solid

#: Half a turn about a solid's own x.
OVER = Pose(np.zeros(3), np.diag([1.0, -1.0, -1.0]))


def as_tray(cup: Solid) -> Solid:
    """The same vessel, described as open at its own top."""
    return Solid(replace(cup.shape, kind=Kind.TRAY), cup.pose @ OVER)


def shows_inside(solid: Solid, eye: Array) -> bool:
    """Whether it is a cup that can be looked into from there, as one that has fallen over may be."""
    return solid.shape.kind is Kind.CUP and solid.pose.local(eye)[2] < -solid.shape.size[2] / 2


def signed_distance(solid: Solid, points: Array) -> Array:
    """How far each of the (N, 3) points is outside the solid; negative inside.

    Exact beside a face and slightly low beside an edge. A cup counts as closed, as a camera sees it.
    """
    shape, local = solid.shape, solid.pose.local(points)
    if shape.pieces:
        return np.min([signed_distance(piece.solid, local) for piece in shape.pieces], axis=0)
    half = np.array(shape.size) / 2
    if shape.round:
        side = np.hypot(local[:, 0], local[:, 1]) - half[0]
    elif shape.kind is Kind.PRISM:
        normals, offsets = _roof_planes(shape)
        side = (local @ normals.T - offsets).max(axis=1)
    else:
        side = np.maximum(np.abs(local[:, 0]) - half[0], np.abs(local[:, 1]) - half[1])
    outer = np.maximum(side, np.abs(local[:, 2]) - half[2])
    if shape.kind is Kind.TRAY:
        return np.maximum(outer, -np.maximum(side + WALL, WALL - half[2] - local[:, 2]))
    return outer


def least_distance(solids: Sequence[Solid], points: Array, reach: float) -> Array:
    """Each point's least ``signed_distance`` from any of the solids. Past ``reach`` it may be infinite."""
    least = np.full(len(points), np.inf)
    if not (len(points) and solids):
        return least
    centers = np.array([solid.center for solid in solids])
    radii = np.linalg.norm(np.array([solid.shape.size for solid in solids]) / 2 + reach, axis=1)
    close = np.linalg.norm(centers - centers.clip(points.min(axis=0), points.max(axis=0)), axis=1) < radii
    near = cdist(centers[close], points) < radii[close, None]
    for solid, among in zip(compress(solids, close), map(np.flatnonzero, near), strict=True):
        if len(among):
            least[among] = np.minimum(least[among], signed_distance(solid, points[among]))
    return least


def raycast(solid: Solid, origin: Array, directions: Array) -> Array:
    """For each of the (N, 3) directions, the multiple of it at which the ray meets the solid, or inf."""
    solid = as_tray(solid) if shows_inside(solid, origin) else solid
    start, along = solid.pose.local(origin), solid.pose.rotation.T @ directions.T
    if solid.shape.pieces:
        return np.min([raycast(piece.solid, start, along.T) for piece in solid.shape.pieces], axis=0)
    enter, leave = _span(solid.shape, start, along)
    if solid.shape.kind is Kind.TRAY:
        x, y, z = solid.shape.size
        hollow = Shape(Kind.BOX, (x - 2 * WALL, y - 2 * WALL, z), solid.shape.round)
        into, out_of = _span(hollow, start - (0, 0, WALL), along)
        enter = np.where((into <= enter) & (enter < out_of), out_of, enter)
    return np.where((enter <= leave) & (enter > 0), enter, np.inf)


def render_depth(solid: Solid, camera: Intrinsics, camera_pose: Pose) -> tuple[tuple[slice, slice], Array]:
    """The part of the image that the solid can cover, and its depth there (inf beside it)."""
    window = camera.window(camera_pose.local(solid.vertices))
    rays = camera.rays[window]
    depth = raycast(solid.moved(camera_pose.inverse() @ solid.pose), np.zeros(3), rays.reshape(-1, 3))
    return window, depth.reshape(rays.shape[:2])


def _roof_planes(prism: Shape) -> tuple[Array, Array]:
    """Outward normals and offsets of its faces."""
    x, y, z = prism.size
    out, up = np.array([z, x / 2]) / np.hypot(z, x / 2)
    normals = np.array([[out, 0, up], [-out, 0, up], [0, 1, 0], [0, -1, 0], [0, 0, -1]])
    return normals, np.array([up * z, up * z, y, y, z]) / 2


def _span(shape: Shape, start: Array, along: Array) -> tuple[Array, Array]:
    """Where (3, N) rays enter and leave the convex hull; they miss it where the first exceeds the second."""
    if shape.kind is Kind.PRISM and not shape.round:
        normals, offsets = _roof_planes(shape)
        rate = _not_zero(normals @ along)
        crossing = (offsets - normals @ start)[:, None] / rate
        return np.where(rate < 0, crossing, -np.inf).max(axis=0), np.where(rate > 0, crossing, np.inf).min(
            axis=0
        )
    axes = np.s_[2:] if shape.round else np.s_[:]  # those along which it lies between two flat faces
    half, offset = np.array(shape.size)[axes, None] / 2, start[axes, None]
    slowness = 1 / _not_zero(along[axes])
    low, high = (-half - offset) * slowness, (half - offset) * slowness
    enter, leave = np.minimum(low, high).max(axis=0), np.maximum(low, high).min(axis=0)
    if shape.round:
        a = np.maximum(along[0] ** 2 + along[1] ** 2, 1e-18)
        b = start[:2] @ along[:2]
        square = b**2 - a * (start[:2] @ start[:2] - (shape.size[0] / 2) ** 2)
        root = np.sqrt(np.maximum(square, 0))
        enter = np.maximum(enter, (-b - root) / a)
        leave = np.where(square > 0, np.minimum(leave, (root - b) / a), -np.inf)
    return enter, leave


def _not_zero(rates: Array) -> Array:
    return np.where(np.abs(rates) < 1e-12, 1e-12, rates)
