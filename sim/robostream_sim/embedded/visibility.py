"""Whether a camera truly has a line of sight to an object."""

from __future__ import annotations

import mujoco
import numpy as np

from robostream_bt.geometry import Pose
from robostream_sim.embedded.physics import Physics
from robostream_sim.layout import in_picture

_RAYS = 24  # at most, to points just inside its corners
_INSET = 0.8
_DRAWN = np.eye(6, dtype=np.uint8)[0]  # the geom group of the robot and the objects


def in_view(physics: Physics, name: str, camera: Pose) -> bool:
    """Whether any part of it shows."""
    solid, hit = physics.solid(name), np.zeros(1, np.int32)
    corners = solid.vertices[:: -(-len(solid.vertices) // _RAYS)]
    points = solid.center + _INSET * (corners - solid.center)
    for ray in points[in_picture(points, camera)] - camera.position:
        mujoco.mj_ray(physics.model, physics.data, camera.position, ray, _DRAWN, True, -1, hit)
        if hit[0] >= 0 and physics.model.geom_bodyid[hit[0]] == physics.bodies[name]:
            return True
    return False
