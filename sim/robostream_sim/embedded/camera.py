"""An RGB-D camera that casts rays into the physics model and shades what they hit."""

from __future__ import annotations

import threading
from itertools import product

import mujoco
import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from robostream_sim.embedded.physics import Physics
from robostream_sim.layout import CAMERA_POSE, FLOOR_HEIGHT, INTRINSICS
from robostream_sim.sensor import FLOOR_COLOR, Sensor

_HORIZON = 100.0  # m, beyond which a ray meets nothing
_LENS_BLUR = (0.12, 0.76, 0.12)
_MOVING, _STILL = (np.eye(6, dtype=np.uint8)[group] for group in (0, 2))
_CORNERS = np.array(list(product((-1, 1), repeat=3)))


class RayCamera:
    """Its ``sensor`` gives the light, the table and the noise."""

    def __init__(
        self, physics: Physics, seed: int, world_lock: threading.Lock, pose: Pose = CAMERA_POSE
    ) -> None:
        self._physics, self._world_lock, self._busy = physics, world_lock, threading.Lock()
        self._view, self._pose = mujoco.MjData(physics.model), pose
        self.sensor = Sensor(seed, pose)
        self._rays = INTRINSICS.rays.astype(float) @ pose.rotation.T
        self._empty = self._background()
        self._color, self._depth = (layer.copy() for layer in self._empty)
        self._geoms = np.flatnonzero(physics.model.geom_group == 0)
        self._drawn = np.full((len(self._geoms), 12), np.nan)  # each geom's pose in that picture
        self._windows = [(slice(0), slice(0))] * len(self._geoms)  # and the pixels that it may cover

    def capture(self) -> Frame:
        with self._busy:
            time = self._copy_world()
            return self.sensor.frame(*self._render(), time)

    def picture(self) -> Array:
        """The colour alone."""
        with self._busy:
            self._copy_world()
            return self.sensor.picture(self._render()[0])

    def render_from(self, link: str, mount: Pose, lens: Intrinsics) -> tuple[Array, Array, Pose, float]:
        """The exact colour and depth that a lens on a link sees in this room; the link's pose; the time."""
        with self._busy:
            time, body = self._copy_world(), self._view.body(link)
            carrier = Pose(body.xpos.copy(), body.xmat.reshape(3, 3).copy())
            pose = carrier @ mount
            rays = lens.rays.reshape(-1, 3).astype(float) @ pose.rotation.T
            geoms, depth, normals = self._cast(pose.position, rays, _MOVING | _STILL)
            color = self._scenery(pose.position + rays * depth[:, None])
            color[geoms < 0], depth[geoms < 0] = FLOOR_COLOR, 0
            moving = (geoms >= 0) & (self._physics.model.geom_group[geoms] == 0)
            color[moving] = self._paint(geoms[moving], normals[moving])
        size = lens.height, lens.width
        return color.reshape(*size, 3), depth.reshape(size).astype(np.float32), carrier, time

    def _copy_world(self) -> float:
        with self._world_lock:
            for field in ("qpos", "mocap_pos", "mocap_quat"):
                getattr(self._view, field)[:] = getattr(self._physics.data, field)
            time = self._physics.data.time
        mujoco.mj_kinematics(self._physics.model, self._view)
        mujoco.mj_comPos(self._physics.model, self._view)
        return time

    def _background(self) -> tuple[Array, Array]:
        self._copy_world()
        origin, rays = self._pose.position, self._rays.reshape(-1, 3)
        geoms, depth, _ = self._cast(origin, rays, _STILL)
        color = self._scenery(origin + rays * depth[:, None])
        color[geoms < 0], depth[geoms < 0] = FLOOR_COLOR, _HORIZON
        return color.reshape(self._rays.shape), depth.reshape(self._rays.shape[:2]).astype(np.float32)

    def _scenery(self, points: Array) -> Array:
        """The colour of points on the table or the floor."""
        room, (x, y, z) = self.sensor.room, points.T
        grain = 1 + room.grain * np.sin(260 * x + 3 * np.sin(9 * y + 40 * x))
        falloff = 1 + 0.12 * (room.light[0] * (x - 0.5) + room.light[1] * y)
        paint = np.where(
            (z > FLOOR_HEIGHT / 2)[:, None], room.table * (grain * falloff)[:, None], FLOOR_COLOR
        )
        return (paint * self._shading(np.array([[0.0, 0.0, 1.0]]))).astype(np.float32)

    def _render(self) -> tuple[Array, Array]:
        """Draw the robot and the objects over the background, casting only the rays that may have changed."""
        stale = self._moved()
        wanted = np.zeros_like(stale)
        for window in self._windows:
            wanted[window] = True
        np.copyto(self._depth, self._empty[1], where=stale)
        np.copyto(
            self._color.reshape(len(stale), -1),
            self._empty[0].reshape(len(stale), -1),
            where=stale.repeat(3, axis=1),
        )
        cast = np.flatnonzero(wanted & stale)
        rays = self._rays.reshape(-1, 3).take(cast, axis=0)
        geoms, distance, normals = self._cast(self._pose.position, rays, _MOVING)
        hit = np.flatnonzero((geoms >= 0) & (distance < self._depth.take(cast)))
        self._depth.put(cast[hit], distance[hit])
        self._color.reshape(-1, 3)[cast[hit]] = self._paint(geoms[hit], normals.take(hit, axis=0))
        color = self._color.copy()
        for window in ndimage.find_objects(ndimage.label(wanted)[0]):
            for axis in (0, 1):
                color[window] = ndimage.correlate1d(color[window], _LENS_BLUR, axis)
        return color, self._depth.copy()

    def _moved(self) -> Array:
        """The pixels that geoms have left or reached since the last picture."""
        stale, view = np.zeros(self._depth.shape, bool), self._view
        poses = np.hstack([view.geom_xpos[self._geoms], view.geom_xmat[self._geoms]])
        for index in np.flatnonzero((poses != self._drawn).any(axis=1)):
            box, pose = self._physics.model.geom_aabb[self._geoms[index]], poses[index]
            corners = (box[:3] + _CORNERS * box[3:]) @ pose[3:].reshape(3, 3).T + pose[:3]
            stale[self._windows[index]] = True
            self._windows[index] = INTRINSICS.window(self._pose.local(corners), margin=2)
            stale[self._windows[index]] = True
        self._drawn = poses
        return stale

    def _paint(self, geoms: Array, normals: Array) -> Array:
        return 255 * self._physics.model.geom_rgba[:, :3].take(geoms, axis=0) * self._shading(normals)

    def _shading(self, normals: Array) -> Array:
        room = self.sensor.room
        direct = np.maximum(normals @ room.light, 0) / room.light[2]
        sky = 0.9 + 0.1 * normals[:, 2]
        return (room.ambient * sky + (1 - room.ambient) * direct)[:, None] * room.lamp

    def _cast(self, origin: Array, rays: Array, group: Array) -> tuple[Array, Array, Array]:
        """The geom, depth and normal that each ray meets."""
        count = len(rays)
        geoms, depth, normals = np.empty(count, np.int32), np.empty(count), np.empty(3 * count)
        model = self._physics.model
        mujoco.mj_multiRay(
            model, self._view, origin, rays.ravel(), group, True, -1, geoms, depth, normals, count, _HORIZON
        )
        return geoms, depth, normals.reshape(-1, 3)
