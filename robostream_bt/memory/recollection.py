"""What the CSTG keeps from one frame to the next, and across a crash. All else is derived from it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import AliasChoices, Field

from robostream_bt.geometry import Intrinsics, Pose, Solid
from robostream_bt.geometry.space import OccupiedSpace
from robostream_bt.memory.action import Action, Touch
from robostream_bt.memory.events import Event
from robostream_bt.memory.hand_eye import HandEye
from robostream_bt.memory.obstacle import FailedMotion, Obstacle
from robostream_bt.memory.track import Track
from robostream_bt.memory.world import Presence, Relation, Thing
from robostream_bt.perception.tokens import Observation
from robostream_bt.robot.lookout import is_carried

#: Checkpoints of release 0.1.0 have the second name.
_ONCE_DEEDS = Field(validation_alias=AliasChoices("completed_actions", "deeds"))


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """From where, and when, the scene was last seen. ``on_hand``: by a camera that the robot carries."""

    camera: Pose
    intrinsics: Intrinsics
    table_height: float
    time: float
    on_hand: bool = False

    @classmethod
    def of(cls, observation: Observation) -> Viewpoint:
        frame, pose = observation.frame, observation.camera_pose
        return cls(
            pose, frame.intrinsics, observation.table_height, frame.time, is_carried(pose, observation.arm)
        )


@dataclass(eq=False)
class Recollection:
    """Its fields, and those of all that it holds, are part of the checkpoint's stored format.

    Attributes:
        moves_at: each track's count of moves at each snapshot.
        grip: the tool's pose in the frame of the held object.
        completed_actions, aloft, occupied, obstacles, failures: the World's.
        vacated: the held object's old place has been seen empty.
        finds: for each object that was first seen when a drawer or a pot was opened, that container.
        retired: the ids of what has turned out to be no object of its own. They are not given again.
    """

    view: Viewpoint | None = None
    tracks: dict[str, Track] = field(default_factory=dict)
    snapshots: dict[str, dict[str, Thing]] = field(default_factory=dict)
    moves_at: dict[str, dict[str, int]] = field(default_factory=dict)
    fixed: frozenset[str] = frozenset()
    grip: Pose | None = None
    hand_eye: HandEye = field(default_factory=HandEye)
    log: list[Event] = field(default_factory=list)
    action: Action | None = None
    touch: Touch | None = None
    completed_actions: Annotated[frozenset[Relation], _ONCE_DEEDS] = frozenset()
    aloft: bool = False
    vacated: bool = False
    finds: dict[str, str] = field(default_factory=dict)
    occupied: OccupiedSpace = field(default_factory=OccupiedSpace)
    obstacles: list[Obstacle] = field(default_factory=list)
    failures: list[FailedMotion] = field(default_factory=list)
    retired: frozenset[str] = frozenset()

    def new_id(self) -> str:
        return f"#{len(self.tracks) + len(self.retired) + 1}"

    def extend(self, id: str, other: str) -> None:
        """Add the other's shape to an object's. They are known to move as one."""
        track = self.tracks[id]
        solid = Solid.of_pieces(
            [*track.solid.parts, *self.tracks[other].solid.parts], track.solid.pose.rotation
        )
        token = replace(track.tokens[-1], solid=solid, whole=True)
        self.tracks[id] = replace(track.seen_better(token), lifted=True)
        if track.presence is Presence.HELD and self.grip is not None:
            self.grip = solid.pose.inverse() @ track.solid.pose @ self.grip

    def retire(self, id: str) -> None:
        """Forget an object that was never there."""
        del self.tracks[id]
        self.retired |= {id}
        for track in self.tracks.values():
            track.hidden_by = None if track.hidden_by == id else track.hidden_by
        for name, things in self.snapshots.items():
            self.snapshots[name] = {
                other: replace(thing, supports=tuple(base for base in thing.supports if base != id))
                for other, thing in things.items()
                if other != id
            }
            self.moves_at.get(name, {}).pop(id, None)
        self.failures = [failure for failure in self.failures if id not in failure.objects]
        self.obstacles = [
            replace(it, causes={other: at for other, at in it.causes.items() if other != id})
            for it in self.obstacles
        ]
