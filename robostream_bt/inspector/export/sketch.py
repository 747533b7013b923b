"""Draws the arm and the remembered objects in perspective. What is hidden shows through its cover."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Array, Intrinsics, Kind, Pose, Shape, Solid
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.inspector.export.playback import Body, Playback

_FINER = 2  # it is drawn this many times larger and then reduced, for smooth edges
_ELEVATION = math.radians(24)
_DISTANCE, _AIM_HEIGHT = 1.6, 0.13  # m
_LEAST_REACH = 0.36  # m shown to each side of the middle
_USUAL_MIDDLE = np.array([0.5, 0.0])  # m: where to look if the table is empty
_NEAREST = 0.05  # m in front of the eye that a solid must be to be drawn
_GRID = 0.1  # m
_GROUND, _LINES, _ARM = (232, 235, 240), (208, 213, 222), (176, 184, 198)
_LIGHT = np.array([0.45, -0.35, 0.82])
_SHOWING_THROUGH = 0.7


@lru_cache(maxsize=256)
def triangles(shape: Shape) -> tuple[Array, Array]:
    """The hull's triangles as rows of ``shape.vertices``, anticlockwise from outside, and their normals."""
    hull = ConvexHull(shape.vertices / shape.size)
    first, second, third = (shape.vertices[column] for column in hull.simplices.T)
    normals = np.cross(second - first, third - first)
    inward = np.sum(normals * hull.equations[:, :3], axis=1, keepdims=True) < 0
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return np.where(inward, hull.simplices[:, ::-1], hull.simplices), np.where(inward, -normals, normals)


class Sketch:
    """One fixed view, from the camera's side of the table, of the objects that are known when it is made."""

    def __init__(self, playback: Playback, camera: Pose, size: tuple[int, int]) -> None:
        self._playback = playback
        spots = np.array([body.solid.center[:2] for body in playback.bodies.values()] or [_USUAL_MIDDLE])
        middle = (spots.min(axis=0) + spots.max(axis=0)) / 2
        reach = max(_LEAST_REACH, np.hypot(*(spots - middle).T).max() + 0.12)
        heading = math.atan2(*(camera.position[:2] - middle)[::-1])
        aim = np.array([*middle, playback.table_height + _AIM_HEIGHT])
        self._eye = Pose.looking(Pose.at(aim, heading, -_ELEVATION).apply(np.array([_DISTANCE, 0, 0])), aim)
        width, height = size[0] * _FINER, size[1] * _FINER
        focal = width / 2 * _DISTANCE / reach
        self._lens = Intrinsics(width, height, focal, focal, width / 2, height / 2)
        self._ground = self._grid(aim - (0, 0, _AIM_HEIGHT))
        self._still: tuple[dict[str, Body], Array, Array] | None = None

    def draw(self) -> Image.Image:
        playback, bodies = self._playback, self._playback.bodies
        if self._still is None or self._still[0] is not bodies:
            self._still = bodies, *self._draw_standing(bodies.values())
        color, nearness = self._still[1].copy(), self._still[2].copy()
        for body in (body for body in bodies.values() if body.held):
            self._paint(body.solid.moved(playback.tool @ body.solid.pose), body.rgb, color, nearness)
        if playback.robot is not None and playback.positions is not None:
            for solid in playback.robot.solids(playback.positions, playback.width):
                self._paint(solid, _ARM, color, nearness)
        for body in (body for body in bodies.values() if body.hidden):
            self._paint(body.solid, body.rgb, color, np.zeros_like(nearness), _SHOWING_THROUGH)
        return Image.fromarray(color).reduce(_FINER)

    def _draw_standing(self, bodies: Iterable[Body]) -> tuple[Array, Array]:
        color, nearness = self._ground.copy(), np.zeros(self._ground.shape[:2], np.float32)
        for body in (body for body in bodies if not body.held):
            self._paint(body.solid, body.rgb, color, nearness)
        return color, nearness

    def _grid(self, middle: Array) -> Array:
        picture = Image.new("RGB", (self._lens.width, self._lens.height), _GROUND)
        pen, half = ImageDraw.Draw(picture), 6 * _GRID
        for offset in np.arange(-6, 7) * _GRID:
            for ends in ([(offset, -half, 0), (offset, half, 0)], [(-half, offset, 0), (half, offset, 0)]):
                pixels = self._lens.project(self._eye.local(middle + np.array(ends)))
                pen.line(pixels.ravel().tolist(), _LINES, _FINER)
        return np.array(picture)

    def _paint(
        self, solid: Solid, rgb: tuple[int, int, int], color: Array, nearness: Array, opacity: float = 1.0
    ) -> None:
        """``nearness`` is the inverse of depth, which over a flat face is linear in the pixel's ray."""
        is_hollow = solid.shape.kind is Kind.TRAY or (solid.shape.kind is Kind.CUP and not is_upright(solid))
        for part in solid.parts if is_hollow or solid.shape.pieces else (solid,):
            points = self._eye.local(part.vertices)
            rows, columns = window = self._lens.window(points)
            if points[:, 2].min() < _NEAREST or not nearness[window].size or min(part.shape.size) <= 0:
                continue
            corners, normals = triangles(part.shape)
            normals = normals @ part.pose.rotation.T
            planes = normals @ self._eye.rotation
            offsets = np.sum(planes * points[corners[:, 0]], axis=1)
            facing = np.flatnonzero(offsets < -1e-3)
            pixels = self._lens.project(points) - (columns.start, rows.start)
            faces = _number_faces(pixels[corners[facing]], nearness[window].shape)
            at = np.nonzero(faces)
            face = facing[faces[at] - 1]
            near = np.einsum("ij,ij->i", planes[face], self._lens.rays[window][at]) / offsets[face]
            near = np.minimum(near, 1 / points[:, 2].min())
            front = near > nearness[window][at]
            at = at[0][front], at[1][front]
            shades = np.clip((0.78 + 0.34 * normals @ _LIGHT)[:, None] * rgb, 0, 255)[face[front]]
            nearness[window][at] = near[front]
            color[window][at] = (
                shades if opacity == 1 else opacity * shades + (1 - opacity) * color[window][at]
            )


def _number_faces(outlines: Array, size: tuple[int, ...]) -> Array:
    """At each pixel, which of the triangles covers it, counted from 1."""
    picture = Image.new("L", (size[1], size[0]))
    pen = ImageDraw.Draw(picture)
    for number, outline in enumerate(outlines.reshape(-1, 6).tolist(), 1):
        pen.polygon(outline, number)
    return np.asarray(picture)
