"""MoveIt's planning scene for one motion request."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from itertools import product
from typing import Any

from moveit_msgs.msg import PlanningSceneWorld

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.robot import MotionRequest
from robostream_skills.motion.moveit.backdrop import Backdrop, add_world, attach
from robostream_skills.motion.moveit.description import GROUP, Description
from robostream_skills.motion.moveit.messages import add_octomap, collision_object
from robostream_skills.motion.moveit.octomap import OCTOMAP, Octomap
from robostream_skills.motion.moveit.surroundings import Obstacle

_LOAD = "the held object"
_TABLE = Shape(Kind.BOX, (6.0, 6.0, 1.0))  # past any arm's reach, and too thick to reach through


class Scene:
    """Obstacles and the table are grown by ``margin`` (m), as MoveIt's planners keep no distance.

    Attributes:
        native: the moveit_py PlanningScene.
    """

    def __init__(
        self,
        description: Description,
        backdrop: Backdrop,
        octomap: Octomap | None,
        request: MotionRequest,
        margin: float,
    ) -> None:
        self._description, self._fingers = description, description.hand_positions(float(request.width))
        self.native = backdrop.scene(margin)
        self._arm = [*description.depths, *backdrop.carried]
        on_hand = [label for label, depth in backdrop.carried.items() if depth == len(description.joints)]
        self._hand = [*description.hand, *on_hand]
        table = Solid(_TABLE, Pose.at((0, 0, request.table_height - _TABLE.size[2] / 2)))
        self._names, objects = {}, []
        for number, (name, solid) in enumerate([("table", table), *request.obstacles.items()]):
            label = f"{number} {name}"  # an object may be named like a link, or like the table
            self._names[label] = "the table" if solid is table else name
            objects.append(collision_object(label, [solid], description.base, margin))
            _excuse(self.native, [*self._hand, _LOAD] if name in request.touching else [], [label])
            _excuse(self.native, description.foot if solid is table else [], [label])
        self._names |= backdrop.fixed
        world = PlanningSceneWorld(collision_objects=objects)
        if octomap is not None:
            add_octomap(world, octomap, description.base)
            self._names[OCTOMAP] = "something in move_group's octomap"
        add_world(self.native, world)
        if request.held is not None:
            attach(self.native, _LOAD, Obstacle(_LOAD, (request.held,), tuple(self._hand), description.tool))
            _excuse(self.native, on_hand, [_LOAD])

    def state(self, positions: Array) -> Any:
        """A RobotState at rest. It is a copy of the scene's, as a new one would drop the held object."""
        state = copy.copy(self.native.current_state)
        arm = dict(zip(self._description.joints, map(float, positions), strict=True))
        state.joint_positions = arm | self._fingers
        state.update()
        return state

    def collides(self, positions: Array) -> bool:
        return self.native.is_state_colliding(self.state(positions), GROUP)

    def for_the_arm_alone(self) -> Scene:
        """The same, but that the hand and its load may touch any obstacle."""
        twin = copy.copy(self)
        twin.native = copy.copy(self.native)
        _excuse(twin.native, [*self._hand, _LOAD], self._names)
        return twin

    def first_collision(self, path: Iterable[Array]) -> str | None:
        """Such as "the arm would hit red cube"."""
        return next((self._blame(positions) for positions in path if self.collides(positions)), None)

    def _blame(self, positions: Array) -> str:
        """By excusing one thing after another until none is hit, as moveit_py cannot return contacts."""
        probe, state = copy.copy(self.native), self.state(positions)
        suspects = [
            (f"{who} would hit {name}", movers, [label])
            for label, name in reversed(self._names.items())
            for who, movers in ((_LOAD, [_LOAD]), ("the arm", self._arm))
        ]
        for reason, movers, labels in [*suspects, (f"{_LOAD} would hit the arm", [_LOAD], self._arm)]:
            _excuse(probe, movers, labels)
            if not probe.is_state_colliding(state, GROUP):
                return reason
        return "the arm would hit itself"


def _excuse(scene: Any, some: Iterable[str], others: Iterable[str]) -> None:
    allowed = scene.allowed_collision_matrix
    for first, second in product(some, others):
        allowed.set_entry(first, second, True)
