"""The part of MoveIt's planning scene that one request shares with the next: a move_group's obstacles."""

from __future__ import annotations

import copy
from typing import Any

from moveit_msgs.msg import AttachedCollisionObject, PlanningSceneWorld

from robostream_bt.errors import ComponentError
from robostream_bt.robot.model import NEIGHBOURS
from robostream_skills.motion.moveit.description import Description
from robostream_skills.motion.moveit.messages import collision_object
from robostream_skills.motion.moveit.surroundings import Obstacle, Surroundings


class Backdrop:
    """Keeps a scene for each margin, as meshes are slow to put in.

    Attributes:
        fixed: the name of each obstacle that stands still, by its ID in the scene.
        carried: the depth (as in Description) of each that moves with the arm, by its ID.
    """

    def __init__(self, empty: Any, description: Description, surroundings: Surroundings) -> None:
        self._empty, self._description, self._surroundings = empty, description, surroundings
        self._obstacles = {f"move_group {n} {it.name}": it for n, it in enumerate(surroundings.obstacles)}
        self.fixed = {
            label: f"{it.name} of {surroundings.node}"
            for label, it in self._obstacles.items()
            if not it.carrier
        }
        self.carried = {
            label: description.depths[it.carrier] for label, it in self._obstacles.items() if it.carrier
        }
        self._scenes: dict[float, Any] = {}

    def scene(self, margin: float) -> Any:
        """A PlanningScene of the caller's own. These obstacles are grown by ``margin``, and never shrunk."""
        if (margin := max(margin, 0.0)) not in self._scenes:
            self._scenes[margin] = self._made(margin + self._surroundings.padding)
        return copy.copy(self._scenes[margin])

    def _made(self, growth: float) -> Any:
        # PlanningScene(model) would not do: all scenes that are made so share one world.
        scene, base = copy.copy(self._empty), self._description.base
        fixed = [collision_object(label, self._obstacles[label].parts, base, growth) for label in self.fixed]
        add_world(scene, PlanningSceneWorld(collision_objects=fixed))
        pairs = list(self._surroundings.allowed)
        for label, obstacle in self._obstacles.items():
            pairs += [(label, link) for link in obstacle.allowed]
            if obstacle.carrier:
                attach(scene, label, obstacle)
                depths = {**self._description.depths, **self.carried}.items()
                pairs += [
                    (label, it) for it, depth in depths if abs(depth - self.carried[label]) <= NEIGHBOURS
                ]
        for first, second in pairs:
            scene.allowed_collision_matrix.set_entry(first, second, True)
        return scene


def add_world(scene: Any, world: Any) -> None:
    """apply_collision_object would not say if it refused one."""
    if not scene.process_planning_scene_world(world):
        raise ComponentError("MoveIt would not put every object in its planning scene")


def attach(scene: Any, label: str, obstacle: Obstacle) -> None:
    assert obstacle.carrier is not None
    body = collision_object(label, obstacle.parts, obstacle.carrier)
    message = AttachedCollisionObject(
        link_name=obstacle.carrier, object=body, touch_links=list(obstacle.allowed)
    )
    if not scene.process_attached_collision_object(message):
        raise ComponentError(f"MoveIt would not attach {obstacle.name} to {obstacle.carrier}")
