"""The shadows that the robot and the objects cast, from what the lamp can see."""

from __future__ import annotations

import mujoco
import numpy as np

from robostream_bt.geometry import Array, Intrinsics, Pose
from robostream_sim.embedded.raster import Raster

_DISTANCE, _LIT = 5.0, (0.45, 0.0, 0.1)  # m from the lamp to the middle of what it lights
_TEXEL, _TEXELS = 0.004, 360  # m across one, and how many span the lit area
_FOCUS, _MIDDLE = _DISTANCE / _TEXEL, (_TEXELS - 1) / 2
_LENS = Intrinsics(_TEXELS, _TEXELS, _FOCUS, _FOCUS, _MIDDLE, _MIDDLE)
_NEIGHBOURS = np.array([[0], [1], [_TEXELS], [_TEXELS + 1]])

#: Where points lie in the map: a texel, the weights of it and of three neighbours, and the depth.
Lookup = tuple[Array, Array, Array]


class ShadowMap:
    """``light`` is the unit vector towards the lamp."""

    def __init__(self, view: mujoco.MjData, light: Array) -> None:
        self._raster = Raster(view, _LENS, Pose.looking(_LIT + _DISTANCE * light, _LIT))

    def update(self) -> None:
        self._raster.update()

    def locate(self, points: Array, normals: Array) -> Lookup:
        """Each point is taken a little off its surface, which would otherwise shade itself."""
        local = self._raster.pose.local(points + 1.2 * _TEXEL * normals).astype(np.float32)
        places = _LENS.project(local).clip(0, _TEXELS - 1.001).T.astype(np.float32)
        corner = places.astype(np.int32)
        right, down = places - corner.astype(np.float32)
        weights = np.array([(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down])
        return corner[1] * _TEXELS + corner[0], weights, local[:, 2]

    def reaches(self, texels: Array) -> Array:
        """Which of these texels could have any shadow."""
        near = self._raster.geoms >= 0
        near[:-1] |= near[1:].copy()
        near[:-_TEXELS] |= near[_TEXELS:].copy()
        return near.take(texels)

    def lit(self, lookup: Lookup) -> Array:
        """The share of the lamp that each point sees."""
        texels, weights, depth = lookup
        return np.einsum("ij,ij->j", weights, self._raster.depth.take(texels + _NEIGHBOURS) > depth)
