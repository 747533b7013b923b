"""Decides which token is which object."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

import numpy as np
from scipy.optimize import linear_sum_assignment

from robostream_bt.geometry import Kind, Solid
from robostream_bt.memory.contact import overlap
from robostream_bt.memory.track import Track
from robostream_bt.memory.world import Presence
from robostream_bt.perception.tokens import Observation, Token

#: The suffix of the expectation that puts an object where the running action should leave it.
PLANNED = " as planned"

# Each difference is divided by the value at which it alone says "another object".
_HUE_LIMIT = 0.16  # between chromaticities
_BRIGHTNESS_LIMIT = math.log(1.9)
_SIZE_LIMIT = 0.016  # m
# These only choose between look-alikes.
_PER_METRE = 0.3
_PER_EVIDENCE = 0.1
_WAS_HIDDEN = 0.4  # an object whose place is seen empty is likelier to be the one that moved
_ROLLED = 0.1  # m from its place beyond which only a good likeness is what may be there out of sight
_PLAINLY = 0.6  # the difference up to which it is one
_SAME_ROOM = 0.006  # m
_NEVER = 1e6
_DARK = 10  # levels added to each channel, so that the noise in a black surface is not taken for hue


def identify(
    tracks: Mapping[str, Track],
    observation: Observation,
    planned: Mapping[str, Solid],
    ignored: Collection[int],
) -> dict[str, int]:
    """The token index of each object that the frame shows. The ``ignored`` tokens are of none.

    An object that is found where it was, or where an action was to put it, is itself. The rest are paired
    by look and size over the token window, and then by least travel, which keeps identical twins apart.
    """
    found: dict[str, int] = {}
    for suffix in (PLANNED, ""):
        for id in tracks:
            sighting = observation.sightings.get(id + suffix)
            index = sighting.token if sighting else None
            if index is not None and id not in found and index not in found.values():
                found[id] = index
    missing = [t for id, t in tracks.items() if id not in found and t.presence is not Presence.HELD]
    spare = [index for index in range(len(observation.tokens)) if index not in {*found.values(), *ignored}]
    costs = np.full((len(missing), len(spare)), _NEVER)
    for row, track in enumerate(missing):
        sighting = observation.sightings.get(track.id)
        hidden = sighting is not None and sighting.absent < 0.5 and track.id not in planned
        at_goal = observation.sightings.get(track.id + PLANNED)
        may_be_there = hidden or (at_goal is not None and at_goal.absent < 0.5)
        place, flat = planned.get(track.id, track.solid), track.solid.shape.kind is Kind.MARKER
        for column, index in enumerate(spare):
            token = observation.tokens[index]
            travel = min(math.dist(it.center, token.solid.center) for it in (track.solid, place))
            if flat != (token.solid.shape.kind is Kind.MARKER) and travel > track.solid.radius:
                continue
            unlike = difference(track, token, lenient=not hidden or travel < track.solid.radius)
            if _is_in_its_place(track, token, place, track.id in planned, hidden):
                costs[row, column] = _PER_METRE * travel
            elif unlike < 1 and (
                not may_be_there or travel < _ROLLED or _may_have_gone(track, token, unlike)
            ):
                costs[row, column] = unlike + _PER_METRE * travel + _WAS_HIDDEN * hidden
                costs[row, column] += _PER_EVIDENCE * float(np.abs(track.evidence - token.evidence).mean())
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < _NEVER:
            found[missing[row].id] = spare[column]
    return found


def _is_a_scrap(token: Token, track: Track) -> bool:
    return max(token.solid.shape.size) < max(track.solid.shape.size) / 2


def _is_in_its_place(track: Track, token: Token, place: Solid, handled: bool, hidden: bool) -> bool:
    """Two objects cannot share their room, so a token there is of this one, however else it looks now.

    A printed thing shows other colours from other sides, and any may have been seen in part, or as one with
    its neighbours.
    """
    seen, known = token.solid, track.solid
    there = math.dist(place.center[:2], seen.center[:2]) < known.radius
    level = abs(seen.center[2] - place.center[2]) < max(known.shape.size) / 2
    sized = seen.radius < math.hypot(*known.shape.size) / 2 + _SIZE_LIMIT
    printed = not (track.plain and token.plain) or bool(track.names and track.names.kinds)
    if printed and (handled or hidden) and there and level and sized:
        return True
    if hue_difference(track, token) >= 1 or _is_a_scrap(token, track):
        return False
    doubtful = handled or not track.measured or known.shape.is_rough or track.gap > 0
    return doubtful and (overlap(place, seen) or (handled and there and token.whole))


def coincide(known: Solid, seen: Solid) -> bool:
    """Whether they fill the very same room, and so are one object in whatever light."""
    corners = (np.array([it.vertices.min(axis=0), it.vertices.max(axis=0)]) for it in (known, seen))
    error = min(_SAME_ROOM, min(known.shape.size) / 3)
    return known.shape.kind is seen.shape.kind and bool(np.abs(np.subtract(*corners)).max() < error)


def _may_have_gone(track: Track, token: Token, unlike: float) -> bool:
    """Whether a token far off is good evidence against a place that has not been seen empty."""
    return unlike < _PLAINLY and not _is_a_scrap(token, track)


def difference(track: Track, token: Token, lenient: bool) -> float:
    """Below 1 if the token can be of this object. Be lenient with one that may have tumbled."""
    sides = zip(sorted(track.solid.shape.size), sorted(token.solid.shape.size), strict=True)
    growth = [new - old for old, new in sides]
    # What is partly hidden looks smaller than it is, never larger.
    larger = max(growth) * (1.0 if track.measured else 0.1)
    smaller = -min(growth) * (1.0 if token.whole else 0.1)
    return max(hue_difference(track, token), max(larger, smaller) / _SIZE_LIMIT / (2.0 if lenient else 1.0))


def hue_difference(track: Track, token: Token) -> float:
    """Below 1 if the token can have this object's colour."""
    known, seen = (sum(rgb) + 3 * _DARK for rgb in (track.rgb, token.rgb))
    channels = zip(track.rgb, token.rgb, strict=True)
    hue = sum(abs((old + _DARK) / known - (new + _DARK) / seen) for old, new in channels) / _HUE_LIMIT
    return max(hue, abs(math.log(known / seen)) / _BRIGHTNESS_LIMIT)
