"""Brings the tracks up to date with one observation, and notes what changed and why."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import same_place
from robostream_bt.memory import contact
from robostream_bt.memory.action import Action
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import lid_on, opens_on_joint
from robostream_bt.memory.events import INITIAL_SCENE, OUTSIDE, EventKind
from robostream_bt.memory.identity import PLANNED, hue_difference, identify
from robostream_bt.memory.keyframes import Keyframe, Keyframes, Preference, preferred
from robostream_bt.memory.passengers import in_container, under_cup
from robostream_bt.memory.poor_views import poor_views
from robostream_bt.memory.recollection import Recollection
from robostream_bt.memory.track import Track, same_outline
from robostream_bt.memory.world import Presence, Thing, World
from robostream_bt.perception.objects.doubles import is_part_of
from robostream_bt.perception.sightings import look
from robostream_bt.perception.tokens import Observation, Sighting, Token

#: An object this near (m, rad) to where an action was to put it has moved as planned.
PLANNED_DISTANCE = 0.015
PLANNED_ANGLE = math.radians(20)
_ON_SURFACE = 0.004  # m
_MOST, _NEARLY_ALL = 0.6, 0.85  # shares of its points
_KNOCKED = 0.35  # m that a touch may send an object, as from the top of a falling tower
_EMPTY = 0.25  # share of its pixels seen empty at which an object is not at a place
_SMALL = 0.02  # m below which it takes twice that, as a pixel's error is much of the object


@dataclass(frozen=True)
class Change:
    """An event that still lacks its words, which need the updated relations."""

    kind: EventKind
    subject: str
    source: str


class Revision:
    """One update of the tracks.

    Attributes:
        found: the token index of each object in view.
    """

    def __init__(
        self,
        kept: Recollection,
        keyframes: Keyframes,
        before: World | None,
        observation: Observation,
        action: Action | None,
        window: int,
    ) -> None:
        tracks, self._new_id = kept.tracks, kept.new_id
        self._tracks, self._observation, self._action = tracks, observation, action
        self._keyframes = keyframes
        self._frame = Keyframe(observation.frame, observation.camera_pose, observation.table_height)
        self._before = before.things if before else {}
        self._planned = action.planned if action else {}
        self._moved_by: dict[str, str] = {}
        self._ignored, self._steady = poor_views(tracks, observation, self._planned)
        self.found = identify(
            {id: track for id, track in tracks.items() if id not in self._steady},
            observation,
            self._planned,
            self._ignored,
        )
        self.changes = [
            *self._admit(window, OUTSIDE if before else INITIAL_SCENE),
            *self._follow_seen(),
            *(self._account_for_unseen(before) if before else ()),
        ]
        self.changes = [self._with_cause(change) for change in self.changes]
        keyframes.add(self._frame, tracks, further=False)

    def _admit(self, window: int, source: str) -> Iterator[Change]:
        """Start a track for each unclaimed token, numbered from the left of the picture."""
        tokens, camera = self._observation.tokens, self._observation.camera_pose
        spare = [
            i
            for i, token in enumerate(tokens)
            if i not in {*self.found.values(), *self._ignored}
            and not (self._is_fragment(token) or self._is_known_surface(i))
        ]
        for index in sorted(
            spare, key=lambda i: (round(camera.local(tokens[i].solid.center)[0], 2), tokens[i].solid.top)
        ):
            id = self._new_id()
            self._tracks[id], self.found[id] = Track.begin(id, tokens[index], window), index
            yield Change(EventKind.APPEARED, id, source)

    def _is_fragment(self, token: Token) -> bool:
        """Whether it lies inside a known object of its colour, or on its surface as a tray's wall does."""
        owners = (self._observation.tokens[index] for index in self.found.values())
        points = np.array([token.solid.center, token.centroid])
        for owner in (owner for owner in owners if owner.color == token.color):
            center, seen = signed_distance(owner.solid, points)
            if center < -_ON_SURFACE or (abs(seen) < _ON_SURFACE and not token.whole):
                return True
            if cavities(owner.solid) and contact.overlap(owner.solid, token.solid):
                return True
        return False

    def _is_known_surface(self, index: int) -> bool:
        """Whether it is a lump or a body's piece that shows only objects of its colour, where they were."""
        token = self._observation.tokens[index]
        if not token.plain:
            return False
        known = [
            it.solid
            for it in self._before.values()
            if it.placed and it.id not in self._planned and it.color == token.color
            if token.solid.shape.is_rough or (it.solid.shape.pieces and (it.lifted or it.solid.shape.framed))
        ]

        def share_on_them(points: Array) -> float:
            gaps = np.min([np.abs(signed_distance(solid, points)) for solid in known], axis=0)
            return float(np.mean(gaps < _ON_SURFACE))

        if not known or not len(points := self._observation.points(index)):
            return False
        # Much of a sliver is outline, where its mask spills onto what is behind it.
        share, inner = share_on_them(points), self._observation.points(index, inner=True)
        return share > _NEARLY_ALL or (
            share > _MOST and (not len(inner) or share_on_them(inner) > _NEARLY_ALL)
        )

    def _follow_seen(self) -> Iterator[Change]:
        for id, was in sorted(self._before.items(), key=lambda item: item[1].solid.bottom):
            if id not in self.found:
                continue
            track, action = self._tracks[id], self._action
            handled = id in self._planned and action is not None and action.release is not None
            token = self._observation.tokens[self.found[id]]
            if track.observe(token if id in self._planned else self._vetted(track, token), handled):
                yield self._move(was, track.solid)
            if was.presence in (Presence.HIDDEN, Presence.LOST):
                yield Change(EventKind.REVEALED, id, OUTSIDE)

    def _vetted(self, track: Track, token: Token) -> Token:
        """With the known shape, if closer views tell against the token's and this one does not favour it."""
        closer = self._keyframes.further(track)
        if not closer or same_outline(token.solid.shape, track.solid.shape):
            return token
        others = [it.solid for it in self._before.values() if it.placed and it.id != track.id]
        shapes = token.solid, track.solid, others
        if (
            preferred([self._frame], *shapes) is Preference.NEW
            or preferred(closer, *shapes) is not Preference.KNOWN
        ):
            return token
        return replace(token, solid=track.solid, whole=False)

    def _move(self, was: Thing, now: Solid) -> Change:
        action, kind, source = self._action, EventKind.MOVED_UNEXPECTEDLY, OUTSIDE
        within_reach = math.dist(was.solid.center[:2], now.center[:2]) < _KNOCKED
        knocked = action is not None and within_reach and action.came_near(was.id, was.solid)
        if action is not None and was.id in self._planned and (action.pick is not None or knocked):
            source = action.source
            if same_place(now, self._planned[was.id], PLANNED_DISTANCE, PLANNED_ANGLE):
                kind = EventKind.MOVED_AS_PLANNED
        elif carrier := next((id for id in was.supports if id in self._moved_by), None):
            source = self._moved_by[carrier]
        elif action is not None and knocked:
            kind, source = EventKind.COLLIDED, action.source
        self._moved_by[was.id] = source
        return Change(kind, was.id, source)

    def _account_for_unseen(self, before: World) -> Iterator[Change]:
        # A drawer that the arm pulled may have stayed, and then so has what is in it.
        handled = (id for id in self._planned if id in self.found and opens_on_joint(self._before[id]))
        moved = {id: self._tracks[id].solid for id in (*self._moved_by, *handled)}
        for id, was in self._before.items():
            track, action = self._tracks[id], self._action
            if id in self.found or track.presence is Presence.HELD:
                continue
            if was.placed and self._was_a_part(track):
                yield from self._hide_or_lose(was, None)
                continue
            if id in self._steady:
                continue
            sighting = self._observation.sightings.get(id)
            carried = in_container(was, before, moved) if was.placed else None
            if carried and (id not in self._planned or carried[0] in self._planned):
                if carried[0] in self._moved_by:
                    track.assume(carried[1], unsure=track.unsure)
                    yield self._move(was, track.solid)
                screen = lid_on(before, before[carried[0]]) or before[carried[0]]
                sighting = replace(self._sighting_at(track), blocker=self.found.get(screen.id))
            elif action is not None and id in self._planned and action.pick is not None:
                sighting = self._observation.sightings.get(id + PLANNED) if action.release else None
                if _may_be_there(was, sighting):
                    # A drawer may have stopped anywhere on its way, so it is only where it is seen.
                    track.assume(self._planned[id], unsure=opens_on_joint(was))
                    yield self._move(was, track.solid)
            elif was.placed and was.cover and (solid := under_cup(was, before, moved, self._planned)):
                # Whoever moved the cup may have lifted it, so only lifting it again can tell what it holds.
                track.assume(solid, unsure=True)
                track.hidden_by = was.cover
                yield Change(EventKind.MOVED_UNEXPECTEDLY, id, self._moved_by[was.cover])
                continue
            yield from self._hide_or_lose(was, sighting)

    def _sighting_at(self, track: Track) -> Sighting:
        """What the frame shows at a place where perception was not told to look."""
        seen = self._observation
        return look(seen.frame, seen.camera_pose, {track.id: track.expectation})[track.id]

    def _hide_or_lose(self, was: Thing, sighting: Sighting | None) -> Iterator[Change]:
        track = self._tracks[was.id]
        if was.placed and (index := self._lying_over(track.solid)) is not None:
            sighting = Sighting(0.0, 1.0, 0.0, blocker=index)
        if sighting is None or not _may_be_there(was, sighting):
            if track.presence is not Presence.LOST:
                yield Change(EventKind.DISAPPEARED, was.id, OUTSIDE)
            track.presence, track.hidden_by = Presence.LOST, None
            return
        blocker = next((id for id, index in self.found.items() if index == sighting.blocker), None)
        if blocker is not None and _swallows(self._tracks[blocker].solid, track.solid):
            self._tracks[blocker].hollow = True
        if sighting.present < 0.5:
            if was.presence is not Presence.HIDDEN:
                yield Change(EventKind.OCCLUDED, was.id, OUTSIDE)
            track.presence, track.hidden_by = Presence.HIDDEN, blocker

    def _was_a_part(self, track: Track) -> bool:
        """Whether it was only what showed of a marker or a body beside a load, and more of that shows now."""
        seen = (self._observation.tokens[index] for index in self.found.values())
        own, wholes = track.solid, [it.solid for it in seen if hue_difference(track, it) < 1]
        if own.shape.kind is Kind.MARKER:
            markers = (it for it in wholes if it.shape.kind is Kind.MARKER)
            return not track.measured and any(contact.is_over(own, marker) for marker in markers)
        return any(is_part_of(own, own.vertices, whole) for whole in wholes)

    def _lying_over(self, solid: Solid) -> int | None:
        """The token of a tray on this marker. Its floor is too thin to be seen to hide it."""
        if solid.shape.kind is not Kind.MARKER:
            return None
        seen = ((self._tracks[id].solid, index) for id, index in self.found.items())
        trays = ((tray, index) for tray, index in seen if tray.shape.kind is Kind.TRAY)
        return next((index for tray, index in trays if contact.is_over(solid, tray)), None)

    def _with_cause(self, change: Change) -> Change:
        """Hiding, revealing and vanishing are the doing of whatever moved the things involved."""
        if change.subject in self._moved_by and change.kind in (EventKind.OCCLUDED, EventKind.REVEALED):
            return replace(change, source=self._moved_by[change.subject])
        if change.kind is EventKind.OCCLUDED:
            return replace(
                change, source=self._moved_by.get(self._tracks[change.subject].hidden_by or "", OUTSIDE)
            )
        if change.kind is EventKind.REVEALED:
            blocker = self._before[change.subject].hidden_by or ""
            if self._action is not None and blocker in self._planned:
                return replace(change, source=self._action.source)
            return replace(change, source=self._moved_by.get(blocker, OUTSIDE))
        action, was = self._action, self._before.get(change.subject)
        if change.kind is EventKind.DISAPPEARED and action and was and was.id in self._planned:
            touched = action.pick is not None or action.came_near(was.id, was.solid)
            return replace(change, source=action.source) if touched else change
        return change


def _may_be_there(thing: Thing, sighting: Sighting | None) -> bool:
    small = max(thing.solid.shape.size) < _SMALL
    return sighting is not None and sighting.absent < _EMPTY * (1 + small)


def _swallows(outer: Solid, inner: Solid) -> bool:
    """Whether a box or cylinder now stands where a smaller object was, so that it must be hollow."""
    cup = Solid(replace(outer.shape, kind=Kind.CUP), outer.pose)
    roomy = inner.shape.kind is not Kind.MARKER and min(outer.shape.size) > min(inner.shape.size) + 0.008
    return could_be_cup(outer) and roomy and contact.encloses(cup, inner)
