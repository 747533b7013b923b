"""Corrects the tracks by a view from a further camera, which was perceived with nothing expected.

That view shows only a part of the scene, so it moves nothing. It adds the objects that the first camera has
missed, gives better shapes to those that were unclear, and retires those that were only parts of others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.ambiguity import is_ambiguous, is_mirrored
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.forms import houses
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory.contact import overlap, supports
from robostream_bt.memory.fused_shape import fused_shape
from robostream_bt.memory.identity import coincide, difference, hue_difference
from robostream_bt.memory.keyframes import Keyframe, Keyframes, Preference, preferred
from robostream_bt.memory.recollection import Recollection
from robostream_bt.memory.track import Track
from robostream_bt.memory.world import Presence
from robostream_bt.perception.sightings import look
from robostream_bt.perception.tokens import Observation, Token
from robostream_bt.robot.occlusion import occluded

_DISAGREEMENT = 0.012  # m by which two cameras' calibrations may differ
_ON_SURFACE = 0.003  # m
_SAME_TOP = 0.008  # m
_CLEARLY = 1.3  # times the outline that was known, from which a lump shows more
_NEARLY_ALL = 0.85  # share of its points
_EMPTY = 0.6  # share of its pixels seen empty at which an unclear object was never there


class SecondView:
    """One correction of ``kept``.

    Args:
        needed: the ids that must stay, as a goal speaks of them.
        wanted: whether a token is what a goal names. It then stands even against a clear first view.

    Attributes:
        found: the token index of each object that the view shows.
        added: the ids of those that are new.
    """

    def __init__(
        self,
        kept: Recollection,
        keyframes: Keyframes,
        seen: Observation,
        window: int,
        needed: Collection[str],
        wanted: Callable[[Token], bool],
    ) -> None:
        self._kept, self._window, self._table = kept, window, seen.table_height
        self._eye = seen.camera_pose.position
        self._missed = {id for failure in kept.failures for id in failure.objects}
        self._needed = {*needed, *kept.fixed, *kept.finds, *kept.finds.values()}
        self._shift = self._registration(seen)
        self._keyframes = keyframes
        self._frame = Keyframe(seen.frame, seen.camera_pose.shifted(self._shift), seen.table_height)
        self._tokens = [_shifted(token, self._shift) for token in seen.tokens]
        self._points = [seen.points(index) + self._shift for index in range(len(seen.tokens))]
        self.found: dict[str, int] = {}
        self.added: list[str] = []
        self._renewed: set[str] = set()
        self._retire_phantoms(seen)
        uncut = [index for index in range(len(seen.tokens)) if not _is_cut(seen, index)]
        trays = [seen.tokens[index].solid for index in uncut]  # A housing is measured together with its tray.
        uncut += [
            index
            for index, token in enumerate(seen.tokens)
            if index not in uncut and any(houses(token.solid, tray) for tray in trays)
        ]
        uncut.sort(key=lambda index: not _is_clear(self._tokens[index]))
        for index in uncut:
            self._correct(index, wanted(self._tokens[index]))
        for index in uncut:
            if not (index in self.found.values() or self._is_explained(index)):
                self._admit(index)
        for track in self._placed:
            if track.solid.shape.is_rough and not (cavities(track.solid) or track.flush):
                self._fuse(track)
        keyframes.add(self._frame, kept.tracks, further=True)

    @property
    def _placed(self) -> list[Track]:
        return [it for it in self._kept.tracks.values() if it.presence in (Presence.SEEN, Presence.HIDDEN)]

    def _registration(self, seen: Observation) -> Array:
        """From this camera's positions to the first one's, by the objects that both have seen well."""
        pairs = [
            (track.solid.center, token.solid.center)
            for token in filter(_is_clear, seen.tokens)
            for track in self._placed
            if not _is_unclear(track) and difference(track, token, lenient=False) < 0.3
            if math.dist(track.solid.center, token.solid.center) < _DISAGREEMENT
        ]
        if not pairs:
            return self._kept.hand_eye.offset
        known, seen_at = np.array(pairs).swapaxes(0, 1)
        shift = np.median(known - seen_at, axis=0) * (1, 1, 0)
        self._kept.hand_eye.cross_check(shift, float(np.linalg.norm(seen_at - self._eye, axis=1).mean()))
        return shift

    def _retire_phantoms(self, seen: Observation) -> None:
        framed = (track for track in self._placed if self._frame.takes_in(track.solid))
        unclear = {track.id: track.expectation for track in framed if _is_unclear(track)}
        for id, sighting in look(seen.frame, self._frame.camera, unclear, seen.arm).items():
            track = self._kept.tracks[id]
            shown = (
                _are_one(track, it) or _lies_on(track.tokens[-1].centroid, it.solid) for it in self._tokens
            )
            if sighting.absent > _EMPTY and not (
                any(shown) or self._frame.shows(track.solid, self._around(track))
            ):
                self._retire(track)

    def _correct(self, index: int, wanted: bool) -> None:
        token = self._tokens[index]
        own = [track for track in self._placed if track.id not in self.found and _are_one(track, token)]
        own = [track for track in own if track.color == token.color] or own
        if not own:
            return
        heir = max(own, key=lambda it: (it.id in self._needed, not _is_unclear(it), it.tokens[-1].pixels))
        self.found[heir.id] = index
        heir.note_posture(token)
        if heir.flush or not self._is_better(index, heir, own, wanted):
            return
        self._kept.tracks[heir.id] = better = heir.seen_better(token)
        better.oriented = _is_clear(token)
        self._renewed.add(heir.id)
        for track in own:
            if track is not heir:
                self._retire(track)

    def _fuse(self, track: Track) -> None:
        """Give a lump the shape that all of its close views show together, if that is plainly truer."""
        others = self._around(track)
        if not self._frame.shows(track.solid, others):
            return
        close = [*self._keyframes.further(track), self._frame]
        hulls = [track.solid, *(it.solid for it in self._tokens if _are_one(track, it))]
        if (solid := fused_shape(close, hulls, others)) is None or cavities(solid):
            return
        if preferred([*self._keyframes.first(track), *close], solid, track.solid, others) is Preference.NEW:
            token = replace(track.tokens[-1], solid=solid, whole=track.measured)
            self._kept.tracks[track.id] = track.seen_better(token)

    def _is_ambiguous(self, index: int) -> bool:
        solid = self._tokens[index].solid
        return is_ambiguous(solid, self._eye) or is_mirrored(solid, self._points[index])

    def _around(self, *own: Track) -> list[Solid]:
        return [it.solid for it in self._placed if it not in own]

    def _is_better(self, index: int, track: Track, own: list[Track], wanted: bool) -> bool:
        """As all views since it last moved say; and where they say neither, by how clear the two are."""
        token = self._tokens[index]
        if not self._may_replace(index, track, own, wanted):
            return False
        lump = _is_unclear(track) and not track.solid.shape.framed
        # A lump wraps every point, and a box a drawer's front, so they leave less out than a known form does.
        wraps = track.solid.shape.is_rough or not (track.solid.shape.framed or token.solid.shape.pieces)
        known_form = wraps and token.solid.shape.framed and token.whole
        if (preference := self._preference(token, track, own)) is Preference.KNOWN and not known_form:
            return False
        if preference is Preference.NEW and (_is_clear(token) or lump):
            return True
        shorter = max(token.solid.shape.size) < max(track.solid.shape.size) - _DISAGREEMENT
        sure = track.measured or track.lifted or not wanted
        if shorter and sure and _is_one_piece(track) and _is_part_of(track, token, self._points[index]):
            return False
        there = (it.solid for it in self._tokens if it.solid.footprint.intersects(track.solid.footprint))
        if max((solid.top for solid in there), default=0.0) < track.solid.top - _SAME_TOP:
            return False  # It has missed something that the first camera saw.
        if _is_clear(token):
            more = token.solid.shape.framed and not track.solid.shape.framed
            # A load in a vessel may have passed for its wall.
            wider = min(token.solid.shape.size[:2]) > min(track.solid.shape.size[:2]) + _DISAGREEMENT
            more |= wider and bool(cavities(token.solid))
            return _is_unclear(track) or more or wanted or not track.oriented or track.id in self._missed
        larger = token.solid.footprint.area > _CLEARLY * track.solid.footprint.area
        deeper = token.solid.bottom < track.solid.bottom - _SAME_TOP  # It may have taken in its support.
        return lump and (wanted or (larger and not deeper))

    def _may_replace(self, index: int, track: Track, own: list[Track], wanted: bool) -> bool:
        token, shape = self._tokens[index], self._tokens[index].solid.shape
        clear = [it for it in self._placed if it is not track and not _is_unclear(it)]
        # Blocks that were seen well are the parts of one body only if a goal asks for that body.
        apart = [it for it in clear if it not in own or not (wanted and shape.framed and token.whole)]
        roomy = shape.kind is Kind.OTHER or not token.whole
        if any(it in own or (roomy and _lies_on(it.tokens[-1].centroid, token.solid)) for it in apart):
            return False
        if token.solid.bottom > track.solid.bottom + _SAME_TOP and not self._is_borne(token):
            return False  # It is only the upper part.
        if track.lifted and track.usual.framed and track.usual.pieces and not shape.pieces:
            return False  # Its handle is out of sight, and may be what it rests on.
        return token.solid.bottom >= self._table - _SAME_TOP and not self._is_ambiguous(index)

    def _preference(self, token: Token, track: Track, own: list[Track]) -> Preference:
        if coincide(track.solid, token.solid):
            return Preference.EITHER
        views = [*self._keyframes.first(track), *self._keyframes.further(track), self._frame]
        others = [*self._around(*own), *(it.solid for it in self._tokens if it is not token)]
        known = Solid.of_pieces([it.solid for it in own], np.eye(3)) if own[1:] else track.solid
        return preferred(views, token.solid, known, others)

    def _is_borne(self, token: Token) -> bool:
        below = (it.solid for it in self._tokens if it is not token and it.color != token.color)
        return bool(supports(token.solid, {str(n): solid for n, solid in enumerate(below)}, self._table))

    def _is_explained(self, index: int) -> bool:
        """A lump may hold a clear object of another colour, but nothing else lies within a known one."""
        token = self._tokens[index]
        return any(
            _are_one(track, token)
            or _is_part_of(track, token, self._points[index])
            or (not (token.plain or _is_clear(token)) and _shares_ground(track.solid, token.solid))
            or (_lies_on(token.centroid, track.solid) and not (token.plain and _is_clear(token)))
            for track in self._placed
            if not (track.id in self._renewed and _is_clear(token))  # This very view has told them apart.
        )

    def _admit(self, index: int) -> None:
        token, tracks = self._tokens[index], self._kept.tracks
        lost = (track for track in tracks.values() if track.presence is Presence.LOST)
        known = min(lost, key=lambda track: difference(track, token, lenient=True), default=None)
        if known is not None and difference(known, token, lenient=True) < 1:
            track = replace(known.seen_better(token), moves=known.moves + 1)
        else:
            track = replace(Track.begin(self._kept.new_id(), token, self._window), seen_closely=True)
            self.added.append(track.id)
        track.seen_from(self._eye, self._points[index])
        track.presence, tracks[track.id], self.found[track.id] = Presence.HIDDEN, track, index

    def _retire(self, track: Track) -> None:
        if not (track.id in self._needed or track.lifted):
            self._kept.retire(track.id)


def _is_clear(token: Token) -> bool:
    return token.whole and not token.solid.shape.is_rough


def _is_unclear(track: Track) -> bool:
    return not track.measured or track.askew or track.solid.shape.is_rough


def _is_one_piece(track: Track) -> bool:
    """Whether it is a body that has a known form, or that has been lifted as one."""
    return bool(track.solid.shape.pieces) and (track.solid.shape.framed or track.lifted)


def _is_cut(seen: Observation, index: int) -> bool:
    """By the picture's edge, or by the hand."""
    mask, solid = seen.labels == index + 1, seen.tokens[index].solid
    at_edge = mask[[0, -1]].any() or mask[:, [0, -1]].any()
    return bool(at_edge or occluded(solid.vertices, seen.camera_pose.position, seen.arm).any())


def _are_one(track: Track, token: Token) -> bool:
    """Whether they have one colour, and the middle of what was seen of either lies on the other."""
    if coincide(track.solid, token.solid):
        return True
    flat = (solid.shape.kind is Kind.MARKER for solid in (track.solid, token.solid))
    if hue_difference(track, token) >= 1:
        return False
    if len(set(flat)) > 1:  # From afar, a thin plate and a marker look alike.
        return bool(track.solid.footprint.hausdorff_distance(token.solid.footprint) < _DISAGREEMENT / 2)
    seen = track.tokens[-1].centroid if track.resting else track.solid.center
    near = math.dist(track.solid.center, token.solid.center) < min(token.solid.radius, _DISAGREEMENT)
    near |= overlap(track.solid, token.solid)
    reach = _DISAGREEMENT if _is_unclear(track) and not _is_clear(token) else _ON_SURFACE
    return near or _lies_on(seen, token.solid, reach) or _lies_on(token.centroid, track.solid, reach)


def _is_part_of(track: Track, token: Token, points: Array) -> bool:
    """As a corner of a tray is, whose middle lies in the air."""
    known = _is_one_piece(track) or not _is_unclear(track)
    if not known or hue_difference(track, token) >= 1 or not len(points):
        return False
    return bool(np.mean(signed_distance(track.solid, points) < _ON_SURFACE) > _NEARLY_ALL)


def _shares_ground(known: Solid, lump: Solid) -> bool:
    """Whether a lump may be no more than that object with a bit of what is around it."""
    return not cavities(known) and known.footprint.buffer(_ON_SURFACE).intersects(lump.footprint)


def _lies_on(point: Array, solid: Solid, reach: float = _ON_SURFACE) -> bool:
    return bool(signed_distance(solid, point[None])[0] < reach)


def _shifted(token: Token, shift: Array) -> Token:
    return replace(
        token,
        centroid=token.centroid + shift,
        spread=token.spread + np.outer(shift, (1, 0, 1, 1)),
        solid=token.solid.moved(token.solid.pose.shifted(shift)),
    )
