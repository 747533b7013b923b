"""An immutable view of the scene, remembered or imagined, that preconditions and effects work on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from robostream_bt.geometry import Array, Intrinsics, Pose, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.joints import Joint
from robostream_bt.geometry.space import OccupiedSpace
from robostream_bt.geometry.unknown_space import UnknownSpace
from robostream_bt.memory import contact
from robostream_bt.memory.obstacle import FailedMotion, Obstacle, Places
from robostream_bt.perception.names import Names, joint_labels, label_of
from robostream_bt.perception.tokens import Expectation
from robostream_bt.robot import Cell, Robot

TABLE = contact.TABLE
START = "start"  # the snapshot of the first observation

_UNMOVED = 0.006  # m between two fits of an object that stands still

T = TypeVar("T")


class Presence(StrEnum):
    SEEN = "seen"
    HIDDEN = "hidden"  # its place cannot be seen, so it is taken to be there still
    HELD = "held"
    LOST = "lost"  # its place was seen empty


@dataclass(frozen=True)
class Thing:
    """One object.

    Attributes:
        id: lasts as long as the object does: "#1", "#2" and so on.
        name: its colour and shape, or its name in the cell's catalogue.
        solid: where it is, or where it was last if it is held or lost.
        supports: what it rests on or in: ids, or TABLE. Empty if that is not known.
        cover: the cup that it is under.
        hidden_by: the object that is in the camera's way, if it is an object.
        askew: it leans on something, so that its solid is only a rough guide for grasping it.
        unsure: it is taken to be under its cup, but may have stayed in another hidden place.
        names: what a model calls it, once one has seen it.
        plain: it has its colour all over, and is not printed.
        joint: how it moves, if it is a part that slides or turns.
        children: the ids of the parts that slide or turn on it.
        partial: it has never been seen whole, so its size is a guess.
        propped: a gap was seen between it and its support, so something may lie between them.
        ambiguous: every view of it would fit it as well another way up, or the other way round.
        lifted: the gripper has had hold of it.
        renamed: the operator or a planning model has given it its name.
    """

    id: str
    name: str
    color: str
    rgb: RGB
    solid: Solid
    supports: tuple[str, ...] = ()
    cover: str | None = None
    presence: Presence = Presence.SEEN
    hidden_by: str | None = None
    fixed: bool = False
    askew: bool = False
    unsure: bool = False
    names: Names | None = None
    plain: bool = True
    joint: Joint | None = None
    children: tuple[str, ...] = ()
    partial: bool = False
    propped: bool = False
    ambiguous: bool = False
    lifted: bool = False
    renamed: bool = False

    @property
    def label(self) -> str:
        """The word for its joint or its form, such as "button" or "mug". Only naming reads it."""
        return joint_labels(self.joint)[0] if self.joint else label_of(self.solid.shape)

    @property
    def expectation(self) -> Expectation:
        """What a camera should find of it."""
        return Expectation(self.solid, self.rgb, self.plain, self.partial)

    @property
    def placed(self) -> bool:
        """Whether it stands somewhere known."""
        return self.presence in (Presence.SEEN, Presence.HIDDEN)

    @property
    def certain(self) -> bool:
        """Whether its pose is known well enough for a relation to be true of it."""
        return self.placed and not (self.askew or self.unsure)


@dataclass(frozen=True)
class Relation:
    """A statement about objects by id, such as ``Relation("on", ("#2", "#1"))``."""

    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class World:
    """Everything that a planner may know, in the base frame as the camera sees it.

    Attributes:
        grip: the tool's pose in the frame of the held object.
        hand: the tool's pose and the fingers' width, in a world in which the very next step is chosen.
        snapshots: named arrangements to return to: START, and any that were remembered or pictured.
        intent: the relations being worked towards, so that a choice of spot does not get in their way.
        offset: how far the camera sees things from where the arm finds them.
        completed_actions: what has been done since the stage began, and leaves no mark, such as ``pressed``.
        aloft: the held object was well clear of its place at the last look.
        predicates: the user's own ``relations.Predicate``s, by name.
        grasp_sampler: the user's own ``planning.grasp.GraspSampler``, if they have chosen one.
        occupied: the space that is taken by what is no object, such as a wall.
        unknown: the space that no camera has seen into.
        further_cameras: whether there are any that can look into it on the way, as one on the wrist does.
        untouched: the objects that the goal forbids to grasp, push or knock.
        camera_on_hand: whether the first camera is such a one. It then shows the scene only from home.
        obstacles, failures: what the arm has found in its way, and the grasps and strokes that have failed.
        declined_spots: where the operator does not want the next step to set its object.
    """

    things: Mapping[str, Thing]
    robot: Robot
    cell: Cell
    camera: Pose
    intrinsics: Intrinsics
    table_height: float = 0.0
    grip: Pose | None = None
    snapshots: Mapping[str, Mapping[str, Thing]] = field(default_factory=dict)
    intent: tuple[Relation, ...] = ()
    offset: Array = field(default_factory=lambda: np.zeros(3))
    completed_actions: frozenset[Relation] = frozenset()
    aloft: bool = False
    predicates: Mapping[str, Any] = field(default_factory=dict)
    grasp_sampler: Any = None
    occupied: OccupiedSpace = field(default_factory=OccupiedSpace)
    unknown: UnknownSpace = field(default_factory=UnknownSpace)
    further_cameras: bool = False
    camera_on_hand: bool = False
    untouched: frozenset[str] = frozenset()
    obstacles: tuple[Obstacle, ...] = ()
    failures: tuple[FailedMotion, ...] = ()
    hand: tuple[Pose, float] | None = None
    declined_spots: tuple[Solid, ...] = ()

    def __getitem__(self, id: str) -> Thing:
        return self.things[id]

    def name(self, id: str) -> str:
        """What to call an object: with its id only where another has the same name. Other words pass."""
        if (thing := self.things.get(id)) is None:
            return id
        return thing.name if self._name_counts[thing.name] == 1 else f"{thing.name} {id}"

    @cached_property
    def held(self) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.presence is Presence.HELD), None)

    @cached_property
    def placed(self) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.things.values() if thing.placed)

    def resting_on(self, id: str) -> list[Thing]:
        """What stands directly on or in an object, or on the TABLE."""
        return self._loads.get(id, [])

    def under(self, cup: str) -> list[Thing]:
        return [thing for thing in self.around(self[cup].solid) if thing.cover == cup]

    def around(self, solid: Solid, margin: float = 0.0) -> list[Thing]:
        """The placed objects that may come within ``margin`` of the solid, seen from above."""
        return self.near(solid.center, solid.radius + margin)

    def near(self, point: Array, distance: float) -> list[Thing]:
        """The placed objects that may come within ``distance`` of the point, seen from above."""
        centers, radii = self._circles
        near = np.hypot(*(centers - point[:2]).T) <= radii + distance
        return [self.placed[index] for index in np.flatnonzero(near)]

    def is_as(self, places: Places) -> bool:
        """Whether each of those objects still stands there."""
        return all(
            self[id].placed and np.linalg.norm(self[id].solid.center - center) < _UNMOVED
            for id, center in places.items()
        )

    def is_declined(self, end: Solid) -> bool:
        """Whether an object that is set there would be at, or right beside, one of the declined spots."""
        return any(np.linalg.norm(end.center - it.center) < 2 * it.radius for it in self.declined_spots)

    def with_placed(self, id: str, solid: Solid) -> World:
        """The world after an object is lifted, alone, and set down as ``solid``."""
        others = {thing.id: thing.solid for thing in self.around(solid) if thing.id != id}
        things = dict(self.things)
        for thing in self.under(id):
            things[thing.id] = replace(
                thing, cover=None, presence=Presence.SEEN, hidden_by=None, unsure=False
            )
        for other in (other for other in others if contact.encloses(solid, others[other])):
            things[other] = replace(things[other], cover=id, presence=Presence.HIDDEN, hidden_by=id)
        supports = contact.supports(solid, others, self.table_height)
        settled = replace(self[id], askew=False, propped=False, ambiguous=False)
        things[id] = replace(settled, solid=solid, supports=supports, presence=Presence.SEEN, hidden_by=None)
        return replace(self, things=things, grip=None if self[id] is self.held else self.grip)

    def with_moved(self, ids: Iterable[str], motion: Pose) -> World:
        """The world after these objects have slid or turned together, each still on what it stood on."""
        shifted = {
            id: replace(thing, solid=thing.solid.moved(motion @ thing.solid.pose), unsure=False)
            for id in ids
            for thing in [self[id]]
        }
        return replace(self, things={**self.things, **shifted})

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of a pure function of this world, computed once."""
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]

    @cached_property
    def _memo(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(thing.name for thing in self.things.values())

    @cached_property
    def _loads(self) -> dict[str, list[Thing]]:
        loads: dict[str, list[Thing]] = {}
        for thing in self.placed:
            for support in thing.supports:
                loads.setdefault(support, []).append(thing)
        return loads

    @cached_property
    def _circles(self) -> tuple[Array, Array]:
        centers = np.array([thing.solid.center[:2] for thing in self.placed]).reshape(-1, 2)
        return centers, np.array([thing.solid.radius for thing in self.placed])
