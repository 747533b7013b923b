"""Keeps what is well known from being undone by a view in which perception has run objects together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory.identity import PLANNED
from robostream_bt.memory.track import Track
from robostream_bt.memory.world import Presence
from robostream_bt.perception.sightings import look
from robostream_bt.perception.tokens import Observation, Sighting

_REACH = 0.01  # m from a known shape within which a point may be of it, as two calibrations differ
_EXPLAINED, _SOME = 0.9, 0.15  # shares of a token's points
#: Shares of its pixels seen empty at which an object may have left: after a close look, and otherwise.
_EMPTY, _STIRRED = 0.5, 0.1


def poor_views(
    tracks: Mapping[str, Track], seen: Observation, planned: Mapping[str, Solid]
) -> tuple[set[int], set[str]]:
    """The tokens that show only objects that are where they should be, and those of them that stood still.

    Only tokens that perception has recognised as nothing count. ``planned`` is where an action left objects.
    A track is still told of the posture in which such a token shows it.
    """
    answers = {key: it.token for key, it in seen.sightings.items() if it.token is not None}
    placed = (track for track in tracks.values() if track.presence in (Presence.SEEN, Presence.HIDDEN))
    expected = {it.id: replace(it.expectation, solid=planned.get(it.id, it.solid)) for it in placed}
    missing = {id for id in expected if id not in answers and id + PLANNED not in answers}
    spare = set(range(len(seen.tokens))) - set(answers.values())
    if not missing or not (spare or any(tracks[id].seen_closely for id in missing)):
        return set(), set()
    sightings = look(seen.frame, seen.camera_pose, expected, seen.arm)
    there = {id: it.solid for id, it in expected.items() if sightings[id].absent < _EMPTY}
    steady = {id for id in missing - planned.keys() if _has_stayed(tracks[id], sightings[id])}
    tokens, lumped, claimed = set[int](), set[str](), set[str]()
    for index in spare:
        if len(points := seen.points(index)) and there:
            on = {id: signed_distance(solid, points) < _REACH for id, solid in there.items()}
            shown = {id for id, mask in on.items() if mask.mean() > _SOME} & missing
            vouched = len(shown) > 1 or any(tracks[id].seen_closely for id in shown)
            if vouched and shown & steady and np.any(list(on.values()), axis=0).mean() > _EXPLAINED:
                tokens.add(index)
                lumped |= shown
                if len(shown) == 1:
                    tracks[min(shown)].note_posture(seen.tokens[index])
            elif len(shown) == 1:
                claimed |= shown  # It may be a new view of that one, or show that it has tipped.
    gone = {id for id, sighting in seen.sightings.items() if sighting.absent > _EXPLAINED and not spare}
    kept = lumped - planned.keys() | {id for id in steady - claimed - gone if tracks[id].seen_closely}
    return tokens, {id for id in kept if sightings[id].present > _SOME}


def _has_stayed(track: Track, sighting: Sighting) -> bool:
    exact = track.measured and not (track.askew or track.solid.shape.is_rough)
    return sighting.absent < (_EMPTY if track.seen_closely else _STIRRED * exact)
