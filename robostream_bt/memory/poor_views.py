"""Keeps what a close look has settled from being undone by the first camera's poorer view of it."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory.track import Track
from robostream_bt.memory.world import Presence
from robostream_bt.perception.images import thinned
from robostream_bt.perception.sightings import look
from robostream_bt.perception.tokens import Observation

_REACH = 0.01  # m from a known shape within which a point may be of it, as two calibrations differ
_EXPLAINED, _SOME = 0.9, 0.15  # shares of a token's points
_EMPTY = 0.5  # share of its pixels seen empty at which an object has left


def poor_views(
    tracks: Mapping[str, Track], seen: Observation, handled: Collection[str]
) -> tuple[set[int], set[str]]:
    """The tokens that show nothing but objects that stand where they were, and which objects those are.

    Only tokens that perception has recognised as nothing count, and only where a close look has been.
    """
    standing = {
        id: track
        for id, track in tracks.items()
        if track.presence in (Presence.SEEN, Presence.HIDDEN) and id not in handled
    }
    if not any(track.seen_closely for track in standing.values()):
        return set(), set()
    expected = {id: track.expectation for id, track in standing.items()}
    sightings = look(seen.frame, seen.camera_pose, expected, seen.arm)
    there = [track for id, track in standing.items() if sightings[id].absent < _EMPTY]
    answers = {key: it.token for key, it in seen.sightings.items() if it.token is not None}
    tokens: set[int] = set()
    steady = {it.id for it in there if it.seen_closely and it.id not in answers}
    for index in set(range(len(seen.tokens))) - set(answers.values()):
        if len(points := _points(seen, index)) and there:
            on = {track.id: signed_distance(track.solid, points) < _REACH for track in there}
            shown = {id for id, mask in on.items() if mask.mean() > _SOME}
            if np.any(list(on.values()), axis=0).mean() > _EXPLAINED and not shown.isdisjoint(steady):
                tokens.add(index)
                steady |= shown - answers.keys()
    return tokens, {id for id in steady if sightings[id].present > _SOME}


def _points(seen: Observation, index: int) -> Array:
    pixels = thinned(np.flatnonzero((seen.labels == index + 1) & (seen.frame.depth > 0)), 300)
    rays = seen.frame.intrinsics.rays.reshape(-1, 3)[pixels]
    return seen.camera_pose.apply(rays * seen.frame.depth.take(pixels)[:, None])
