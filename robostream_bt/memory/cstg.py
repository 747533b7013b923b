"""The causal spatio-temporal graph (RoboStream, section 3.4)."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.geometry.unknown_space import UnknownSpace
from robostream_bt.memory.action import Action, Touch
from robostream_bt.memory.action_effects import came_along, judge_hold, learn_from, old_place
from robostream_bt.memory.attribution import attributed
from robostream_bt.memory.containers import opened_to_show
from robostream_bt.memory.events import INITIAL_SCENE, OUTSIDE, Event, EventKind
from robostream_bt.memory.graph import graph_of
from robostream_bt.memory.hand_eye import HandEye
from robostream_bt.memory.identity import PLANNED
from robostream_bt.memory.keyframes import Keyframes
from robostream_bt.memory.narration import sentence
from robostream_bt.memory.obstacle import FailedMotion, Obstacle
from robostream_bt.memory.occupancy import fused, still_there, still_unknown, unexplained, with_causes
from robostream_bt.memory.recollection import Recollection, Viewpoint
from robostream_bt.memory.second_view import SecondView
from robostream_bt.memory.track import Track
from robostream_bt.memory.tracker import Change, Revision
from robostream_bt.memory.world import START, Presence, Relation, Thing, World
from robostream_bt.memory.world_builder import recall
from robostream_bt.perception.names import Names
from robostream_bt.perception.tokens import Expectation, Observation, Token
from robostream_bt.robot import Cell, Robot
from robostream_bt.serialization import from_data, to_data

WINDOW = 8  # K: tokens kept for each object
LOG_LENGTH = 500  # events kept in memory; the journal has them all
_EMPTY = "memory is empty: the tree must Look at the scene first"


class Cstg:
    """Remembers objects, how they stand to each other, and what happened to them.

    Attributes:
        graph: a node for each object, with its ``thing`` and its window of ``tokens``; an edge for each
            ordered pair of placed objects, with ``distance``, ``offset`` and, where there is one, a
            ``relation``: "on", "in" or "covers".
        cell: what the operator knows.
        predicates, grasp_sampler: the user's own, which every world that it gives carries.
        in_view: the token index of each object in the latest observation.
    """

    def __init__(
        self,
        robot: Robot,
        cell: Cell,
        window: int = WINDOW,
        predicates: Mapping[str, Any] | None = None,
        grasp_sampler: Any = None,
        further_cameras: bool = False,
    ) -> None:
        self._further_cameras = further_cameras
        self._unknown: UnknownSpace | None = None
        self._robot, self.cell, self._window = robot, cell, window
        self.predicates, self.grasp_sampler = predicates or {}, grasp_sampler
        self._kept, self._keyframes = Recollection(), Keyframes()
        self._world: World | None = None
        self._observation: Observation | None = None
        self.graph = nx.DiGraph()
        self.in_view: dict[str, int] = {}

    @property
    def log(self) -> list[Event]:
        """The causal log, oldest first."""
        return self._kept.log

    @property
    def action(self) -> Action | None:
        """The action whose effects the next observation will show."""
        return self._kept.action

    @action.setter
    def action(self, action: Action | None) -> None:
        self._kept.action = action

    @property
    def touch(self) -> Touch | None:
        """What the hand grips or presses against, and does not carry."""
        return self._kept.touch

    @touch.setter
    def touch(self, touch: Touch | None) -> None:
        self._kept.touch = touch

    @property
    def hand_eye(self) -> HandEye:
        return self._kept.hand_eye

    @property
    def vacated(self) -> bool:
        """Whether the place that the held object came from has been seen empty."""
        return self._kept.vacated

    @property
    def is_empty(self) -> bool:
        return self._world is None

    @property
    def world(self) -> World:
        """The scene as it is remembered now."""
        if self._world is None:
            raise LookupError(_EMPTY)
        return self._world

    @property
    def observation(self) -> Observation:
        """The latest that was taken in."""
        if self._observation is None:
            raise LookupError(_EMPTY)
        return self._observation

    @property
    def latest(self) -> Observation | None:
        """As ``observation``, but None before this process's first look."""
        return self._observation

    @property
    def things(self) -> Mapping[str, Thing]:
        """The world's, and none before the first look."""
        return self._world.things if self._world else {}

    def expectations(self) -> dict[str, Expectation]:
        """What perception should find, and where."""
        if self._world is None:
            return {}
        things = self._world.things
        planned = self.action.planned if self.action and self.action.release else {}
        return (
            {id + PLANNED: replace(things[id].expectation, solid=solid) for id, solid in planned.items()}
            | {thing.id: thing.expectation for thing in self._world.placed}
            | old_place(self._kept)
        )

    @property
    def finds(self) -> Mapping[str, str]:
        return self._kept.finds

    @property
    def taken_away(self) -> set[str]:
        """The objects that have vanished, and not by the robot's doing.

        A printed thing that the robot only brushed counts too, if it was a lump or out of sight by then.
        Whatever it was shows up as something new.
        """
        sources = {event.subject: event.source for event in self.log if event.kind is EventKind.DISAPPEARED}
        lost = [thing for thing in self.things.values() if thing.presence is Presence.LOST]
        views = {
            it.subject: it.kind for it in self.log if it.kind in (EventKind.OCCLUDED, EventKind.REVEALED)
        }
        lumps = {
            it.id
            for it in lost
            if not (it.plain or it.lifted)
            if it.partial or it.solid.shape.is_rough or views.get(it.id) is EventKind.OCCLUDED
        }
        return lumps | {thing.id for thing in lost if sources.get(thing.id) == OUTSIDE}

    def update(self, observation: Observation, tool: Pose | None = None) -> list[Event]:
        """Take in an observation, made with the tool at that pose, and return the events that it shows."""
        before, earlier = self.things, self._world
        revision = Revision(self._kept, self._keyframes, self._world, observation, self.action, self._window)
        self._observation, self.in_view = observation, revision.found
        self._kept.view = Viewpoint.of(observation)
        for id, index in self.in_view.items():
            if not (track := self._kept.tracks[id]).oriented:
                track.seen_from(observation.camera_pose.position, observation.points(index))
        self._kept.occupied = fused(self._kept.occupied, observation)
        action, self.action = self.action, None
        judge_hold(self._kept, observation, tool)
        if action is not None:
            learn_from(
                self._kept, action, {id: before[id] for id in action.planned.keys() & self.in_view.keys()}
            )
        gone = [it.subject for it in revision.changes if it.kind is EventKind.DISAPPEARED]
        for id, part in list(came_along(self._kept, gone)):
            self._kept.extend(id, part)  # The part stays lost, as a goal may speak of it.
        self._rebuild()
        changes = attributed(revision.changes, earlier, self.world, action)
        self._survey(observation, before, changes)
        if START not in self._kept.snapshots:
            self.remember(START)
        world, events = self.world, []
        for change in changes:
            thing = world[change.subject]
            text, source = sentence(change.kind, world, thing), change.source
            if change.kind is EventKind.APPEARED and (container := opened_to_show(earlier, world, thing)):
                self._kept.finds[thing.id], source = container.id, action.source if action else source
            events.append(self.note(change.kind, text, thing.solid.center, source, thing.id))
        return events

    def refine(
        self, seen: Observation, needed: Collection[str], wanted: Callable[[Token], bool]
    ) -> tuple[list[Event], dict[str, int]]:
        """Take in a ``SecondView``. Gives its events, and the token index of each object that it shows."""
        view = SecondView(self._kept, self._keyframes, seen, self._window, needed, wanted)
        self.in_view = {id: index for id, index in self.in_view.items() if id in self._kept.tracks}
        self._rebuild()
        added = [self.world[id].solid for id in view.added]
        self._kept.obstacles = unexplained(self._kept.obstacles, added)
        self._update_space()
        if self._unknown is not None:
            self.set_unknown(still_unknown(self._unknown, self.world, seen))
        world, kind = self.world, EventKind.APPEARED
        events = [
            self.note(kind, sentence(kind, world, thing), thing.solid.center, INITIAL_SCENE, thing.id)
            for thing in map(world.__getitem__, view.added)
        ]
        return events, view.found

    def _survey(self, seen: Observation, before: Mapping[str, Thing], changes: Sequence[Change]) -> None:
        """Bring up to date what is known of the space between the objects."""
        world, kept = self.world, self._kept
        moves = [change for change in changes if change.kind not in (EventKind.OCCLUDED, EventKind.REVEALED)]
        # Someone who has been at the table may have left anything where the camera cannot see now.
        visited = any(change.source == OUTSIDE for change in moves)
        self._unknown = still_unknown(None if visited else self._unknown, world, seen)
        places = [
            it[move.subject].solid for move in moves for it in (before, world.things) if move.subject in it
        ]
        kept.obstacles = still_there(kept.obstacles, world, seen, places)
        kept.failures = [failure for failure in kept.failures if world.is_as(failure.objects) and not visited]
        self._update_space()

    def set_unknown(self, unknown: UnknownSpace) -> None:
        """A further camera has looked into it."""
        self._unknown = unknown
        self._update_space()

    def add_names(self, names: Mapping[str, Names]) -> None:
        """What a model says of these objects in a further view."""
        for id, said in names.items():
            track = self._kept.tracks[id]
            track.names = track.names.revised(said) if track.names else said
        self._rebuild()

    def add_obstacles(self, obstacles: Iterable[Obstacle]) -> None:
        self._kept.obstacles += [with_causes(obstacle, self.world) for obstacle in obstacles]
        self._update_space()

    def add_failure(self, failure: FailedMotion) -> None:
        self._kept.failures.append(failure)
        self._update_space()

    def forget_failures(self) -> None:
        """Someone may have put right what no camera shows, so what failed may be tried again."""
        self._kept.obstacles = [obstacle for obstacle in self._kept.obstacles if not obstacle.invisible]
        self._kept.failures = []
        self._update_space()

    def _update_space(self) -> None:
        if self._world is not None:
            self._world = replace(
                self._world,
                unknown=self._unknown or UnknownSpace(),
                further_cameras=self._further_cameras or self._world.camera_on_hand,
                obstacles=tuple(self._kept.obstacles),
                failures=tuple(self._kept.failures),
            )

    def note(
        self, kind: EventKind, text: str, place: Array, source: str, subject: str | None = None
    ) -> Event:
        """Add an event to the log, at the time of the latest observation."""
        if self._kept.view is None:
            raise LookupError(_EMPTY)
        time = round(self._kept.view.time, 3)
        self.log.append(Event(kind, time, tuple(np.round(place, 3).tolist()), source, subject, text))
        del self.log[:-LOG_LENGTH]
        return self.log[-1]

    def remember(self, name: str, arrangement: Mapping[str, Thing] | None = None) -> None:
        """Keep the present arrangement, or a given one, as a snapshot to return to."""
        present = {thing.id: thing for thing in self.world.placed}
        self._kept.snapshots[name] = dict(present if arrangement is None else arrangement)
        self._kept.moves_at[name] = {id: self._kept.tracks[id].moves for id in present if arrangement is None}
        self._rebuild()

    def add_to_start(self) -> None:
        """Take the objects that have come into view since the start to have stood there all along."""
        start, kept = self._kept.snapshots[START], self._kept
        if found := {thing.id: thing for thing in self.world.placed if thing.id not in start}:
            kept.snapshots[START] = start | found
            kept.moves_at[START] |= {id: kept.tracks[id].moves for id in found}
            self._rebuild()

    def assume_hollow(self, ids: Iterable[str]) -> None:
        """Take these objects for upturned cups."""
        for id in ids:
            self._kept.tracks[id].hollow = True
        self._rebuild()

    def rename(self, id: str, name: str) -> None:
        self._kept.tracks[id].called = name
        self._rebuild()

    def split(self, id: str, parts: Sequence[Solid]) -> None:
        """Take an object for several that stand flush. The first keeps its id."""
        whole, ids = self._kept.tracks[id], list[str]()
        for part in parts:
            ids.append(part_id := self._kept.new_id() if ids else id)
            token = replace(whole.tokens[-1], solid=part, centroid=part.center, names=whole.names)
            self._kept.tracks[part_id] = replace(Track.begin(part_id, token, self._window), flush=True)
        self._rebuild()
        things = self.world.things
        related = [*ids, *(thing.id for part_id in ids for thing in self.world.resting_on(part_id))]
        for name, moves in self._kept.moves_at.items():
            if moves.get(id) == whole.moves:
                self._kept.snapshots[name] = self._kept.snapshots[name] | {
                    other: things[other] for other in related
                }
                moves |= dict.fromkeys(ids, 0)
        self._rebuild()

    def join(self, id: str, other: str) -> None:
        """Take two objects for parts of one, which keeps the first one's id."""
        self._kept.extend(id, other)
        self._kept.retire(other)
        self._rebuild()

    def fix(self, ids: Iterable[str]) -> None:
        """Mark objects that must not be moved."""
        self._kept.fixed |= frozenset(ids)
        self._rebuild()

    def set_completed_actions(self, completed_actions: Iterable[Relation]) -> None:
        """Say what counts as done in the present stage."""
        self._kept.completed_actions = frozenset(completed_actions)
        self._world = replace(self.world, completed_actions=self._kept.completed_actions)

    def gripped(self, id: str, grip: Pose) -> None:
        """The fingers have closed on an object; ``grip`` is the tool's pose in the object's frame."""
        self._kept.tracks[id].presence, self._kept.grip = Presence.HELD, grip
        self._kept.tracks[id].lifted = True
        self._kept.aloft = self._kept.vacated = False
        self._rebuild()

    def released(self) -> None:
        """The gripper is empty. Where its object went is for the next observation to say."""
        for track in self._kept.tracks.values():
            if track.presence is Presence.HELD:
                track.presence = Presence.SEEN
        self._kept.grip = None
        self._rebuild()

    def save(self) -> dict[str, Any]:
        """All that it remembers, as JSON data. The latest frame is not part of it."""
        return to_data(self._kept)

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take up what ``save`` gave. Raises InputError if that is damaged."""
        self._kept, self._keyframes = from_data(Recollection, saved), Keyframes()
        self._rebuild()

    def inherit(self, saved: Mapping[str, Any]) -> None:
        """As ``restore``, after a time in which nothing watched. What is out of sight may have gone."""
        kept = self._kept = from_data(Recollection, saved)
        self._keyframes = Keyframes()
        handled = kept.action.planned if kept.action else {}
        for id, track in list(kept.tracks.items()):
            track.unsure |= track.presence is Presence.HIDDEN
            if track.presence is Presence.LOST and id not in handled:
                kept.retire(id)
        kept.snapshots.pop(START, None)
        kept.moves_at.pop(START, None)
        kept.completed_actions, kept.fixed = frozenset(), frozenset()
        self._rebuild()
        self.forget_failures()

    def _rebuild(self) -> None:
        if (view := self._kept.view) is None:
            return
        self._world = replace(
            recall(self._kept, view, self._robot, self.cell),
            predicates=self.predicates,
            grasp_sampler=self.grasp_sampler,
        )
        self._update_space()
        self.graph = graph_of(self._world, self._kept.tracks)
