"""Scenes: the objects on the table, the camera, and the disturbances that a run will meet."""

from robostream_sim.scene.contents import Disturbance, Mount, Scene, SceneObject, absent_at_first, shade
from robostream_sim.scene.reader import given_scene, load_scene
from robostream_sim.scene.supports import height_on, is_paint, overlap, resting, surface

__all__ = [
    "Disturbance",
    "Mount",
    "Scene",
    "SceneObject",
    "absent_at_first",
    "given_scene",
    "height_on",
    "is_paint",
    "load_scene",
    "overlap",
    "resting",
    "shade",
    "surface",
]
