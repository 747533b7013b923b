"""An RGB-D camera that casts rays into the physics model and shades what they hit."""

from __future__ import annotations

import threading
from collections.abc import Collection

import mujoco
import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Frame, Intrinsics, Pose
from robostream_sim.embedded.physics import Physics
from robostream_sim.embedded.raster import HORIZON, MOVING, STILL, Raster, cast
from robostream_sim.embedded.shading import UP, Shader
from robostream_sim.embedded.shadow_map import ShadowMap
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.sensor import FLAWS, FLOOR_COLOR, Rendering, Sensor

_LENS_BLUR = (0.12, 0.76, 0.12)


class RayCamera:
    """Its ``sensor`` gives the light, the table and the noise."""

    def __init__(
        self,
        physics: Physics,
        seed: int,
        world_lock: threading.Lock,
        pose: Pose = CAMERA_POSE,
        flaws: Collection[str] = FLAWS,
    ) -> None:
        self._physics, self._world_lock, self._busy = physics, world_lock, threading.Lock()
        self._view, self._eye = mujoco.MjData(physics.model), pose.position
        self.sensor = Sensor(seed, pose, flaws)
        self._raster = Raster(self._view, INTRINSICS, pose)
        self._shader = Shader(physics, self._view, self.sensor.room)
        self._shadows = ShadowMap(self._view, self.sensor.room.light) if "shadows" in flaws else None
        self._copy_world()
        geoms, depth, _ = cast(self._view, self._eye, self._raster.rays, STILL)
        points = self._eye + self._raster.rays * depth[:, None]
        self._empty_color = np.where(
            geoms[:, None] < 0, np.array(FLOOR_COLOR, np.float32), self._shader.scenery(points)
        )
        self._empty_depth = np.where(geoms < 0, HORIZON, depth).astype(np.float32)
        self._empty_places = self._shadows.locate(points, UP) if self._shadows else None

    def capture(self) -> Frame:
        with self._busy:
            time = self._copy_world()
            return self.sensor.frame(self.render(), time)

    def picture(self) -> Array:
        """The colour alone."""
        with self._busy:
            self._copy_world()
            return self.sensor.picture(self.render().color)

    def render_from(self, link: str, mount: Pose, lens: Intrinsics) -> tuple[Rendering, Pose, float]:
        """What a lens on a link sees in this room; the link's pose; the time."""
        with self._busy:
            time, body = self._copy_world(), self._view.body(link)
            carrier = Pose(body.xpos.copy(), body.xmat.reshape(3, 3).copy())
            pose = carrier @ mount
            rays = lens.rays.reshape(-1, 3).astype(float) @ pose.rotation.T
            geoms, depth, normals = cast(self._view, pose.position, rays, MOVING | STILL)
            points = pose.position + rays * depth[:, None]
            if self._shadows is not None:
                self._shadows.update()
            lit, loss = self._lit(points, normals), np.zeros(len(rays), np.float32)
            color = self._shader.scenery(points) * self._shader.dimming(lit)
            color[geoms < 0], depth[geoms < 0] = FLOOR_COLOR, 0
            hit = np.flatnonzero((geoms >= 0) & (self._physics.model.geom_group[geoms] == 0))
            color[hit], loss[hit] = self._shader.bodies(
                geoms[hit], points[hit], normals[hit], rays[hit], lit[hit]
            )
        size = lens.height, lens.width
        exact = Rendering(color.reshape(*size, 3), depth.reshape(size).astype(np.float32), loss.reshape(size))
        return exact, carrier, time

    def render(self) -> Rendering:
        """The robot and the objects over the empty room, as they were when the world was last copied."""
        raster, color, depth = self._raster, self._empty_color.copy(), self._empty_depth.copy()
        raster.update()
        if self._shadows is not None and self._empty_places is not None:
            self._shadows.update()
            texels, weights, distances = self._empty_places
            near = np.flatnonzero(self._shadows.reaches(texels))
            lit = self._shadows.lit((texels.take(near), weights.take(near, axis=1), distances.take(near)))
            color[near] *= self._shader.dimming(lit)
        hit = np.flatnonzero(raster.depth < depth)
        rays, normals, loss = (
            raster.rays.take(hit, axis=0),
            raster.normals.take(hit, axis=0),
            np.zeros_like(depth),
        )
        depth[hit] = raster.depth.take(hit)
        points = self._eye + rays * raster.depth.take(hit)[:, None]
        lit = self._lit(points, normals)
        color[hit], loss[hit] = self._shader.bodies(raster.geoms.take(hit), points, normals, rays, lit)
        size = raster.covered.shape
        color = color.reshape(*size, 3)
        for window in raster.clumps():
            for axis in (0, 1):
                color[window] = ndimage.correlate1d(color[window], _LENS_BLUR, axis)
        return Rendering(color, depth.reshape(size), loss.reshape(size))

    def _lit(self, points: Array, normals: Array) -> Array:
        if self._shadows is None:
            return np.ones(len(points), np.float32)
        return self._shadows.lit(self._shadows.locate(points, normals))

    def _copy_world(self) -> float:
        with self._world_lock:
            for field in ("qpos", "mocap_pos", "mocap_quat"):
                getattr(self._view, field)[:] = getattr(self._physics.data, field)
            time = self._physics.data.time
        mujoco.mj_kinematics(self._physics.model, self._view)
        mujoco.mj_comPos(self._physics.model, self._view)
        return time
