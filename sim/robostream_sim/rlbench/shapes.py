"""A scene's objects as the shapes that CoppeliaSim can make."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.geometry.mass import volume
from robostream_sim.scene import SceneObject, is_paint


def described(item: SceneObject, base: Pose) -> dict[str, Any]:
    """What the worker builds it from. ``base`` is the robot's base frame in RLBench's world."""
    return {
        "name": item.name,
        "pose": (base @ item.solid.pose).matrix,
        "color": np.array(item.rgb) / 255,
        "fixed": item.solid.shape.kind is Kind.MARKER,
        "felt": not is_paint(item.solid),
        "parts": [_part(part) | {"pose": part.pose.matrix} for part in item.solid.shape.parts],
    }


def _part(part: Solid) -> dict[str, Any]:
    shape = part.shape
    if shape.kind is not Kind.PRISM:
        return {"form": "CYLINDER" if shape.round else "CUBOID", "size": shape.size, "volume": volume(part)}
    hull = ConvexHull(shape.vertices)
    a, b, c = shape.vertices[hull.simplices.T]
    outwards = np.sum(np.cross(b - a, c - a) * hull.equations[:, :3], axis=1) > 0
    triangles = np.where(outwards[:, None], hull.simplices, hull.simplices[:, ::-1])
    return {"form": "mesh", "vertices": shape.vertices.ravel(), "indices": triangles.ravel()}
