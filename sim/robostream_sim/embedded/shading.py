"""The colour of a surface in the room's light, and how likely it is to give no depth."""

from __future__ import annotations

import mujoco
import numpy as np

from robostream_bt.geometry import Array
from robostream_sim.embedded.physics import Physics
from robostream_sim.layout import FLOOR_HEIGHT
from robostream_sim.sensor import FLOOR_COLOR, Room

UP = np.array([[0.0, 0.0, 1.0]])
_WEAK = 0.12  # share of the projector's light that must come back for every pixel to have a depth
_GLOSS, _GLARE = 30, 160.0  # a highlight's tightness, and its height in levels of 255


class Shader:
    def __init__(self, physics: Physics, view: mujoco.MjData, room: Room) -> None:
        self._physics, self._view, self._room = physics, view, room

    def scenery(self, points: Array) -> Array:
        """The colour of lit points on the table or the floor."""
        room, (x, y, z) = self._room, points.T
        grain = 1 + room.grain * np.sin(260 * x + 3 * np.sin(9 * y + 40 * x))
        falloff = 1 + 0.12 * (room.light[0] * (x - 0.5) + room.light[1] * y)
        top = room.table if room.cloth is None else room.cloth.over(room.table, points * (1, 1, 0))
        paint = np.where((z > FLOOR_HEIGHT / 2)[:, None], top * (grain * falloff)[:, None], FLOOR_COLOR)
        return (paint * room.lamp).astype(np.float32)

    def dimming(self, lit: Array) -> Array:
        """A column of what shadows leave of the scenery's colour."""
        return (self._room.ambient + (1 - self._room.ambient) * lit[:, None]).astype(np.float32)

    def bodies(
        self, geoms: Array, points: Array, normals: Array, rays: Array, lit: Array
    ) -> tuple[Array, Array]:
        """The colour of points on the robot or on objects, and the chance that each has no depth."""
        room, model = self._room, self._physics.model
        paint, owners = 255 * model.geom_rgba[:, :3].take(geoms, axis=0), model.geom_bodyid.take(geoms)
        shiny = np.zeros(len(geoms), bool)
        for body, finish in self._physics.finishes.items():
            own = np.flatnonzero(owners == body)
            local = (points[own] - self._view.xpos[body]) @ self._view.xmat[body].reshape(3, 3)
            paint[own], shiny[own] = finish.over(paint[own], local), finish.shiny
        direct = lit * np.maximum(normals @ room.light, 0) / room.light[2]
        light = room.ambient * (0.9 + 0.1 * normals[:, 2]) + (1 - room.ambient) * direct
        color = paint * light[:, None] * room.lamp
        back = rays / -np.sqrt(np.einsum("ij,ij->i", rays, rays))[:, None]
        facing = np.einsum("ij,ij->i", normals, back).clip(0, 1)
        returned = np.maximum(np.maximum(paint[:, 0], paint[:, 1]), paint[:, 2]) / 255 * np.sqrt(facing)
        if shiny.any():  # It throws the projector's light aside, and the lamp's into the lens.
            between = back[shiny] + room.light
            mirroring = np.einsum("ij,ij->i", normals[shiny], between) / np.linalg.norm(between, axis=1)
            highlight = lit[shiny] * mirroring.clip(0, 1) ** _GLOSS
            color[shiny] += _GLARE * highlight[:, None]
            returned[shiny] = np.minimum(returned[shiny], _WEAK) * facing[shiny] * (1 - highlight)
        return color, (1 - returned / _WEAK).clip(0, 1)
