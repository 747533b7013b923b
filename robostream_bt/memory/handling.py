"""What a look shows of what the hand has done: that it holds a thing clear, or has pushed one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from robostream_bt.geometry import Pose
from robostream_bt.memory.recollection import Recollection
from robostream_bt.memory.track import MOVE_DISTANCE, Track
from robostream_bt.memory.world import Presence, Relation, Thing
from robostream_bt.perception.tokens import Expectation, Observation

#: How far (m) above where it stood a held object is lifted clear: the 5 cm that are promised, and some.
LIFTED = 0.06
_LEFT = " as it stood"  # the suffix of the expectation at a held object's old place
_MOSTLY = 0.5  # share of that place's pixels that decides whether it is empty or taken


def old_place(kept: Recollection) -> dict[str, Expectation]:
    """Where the held object must no longer be, until that has been seen."""
    held = (track for track in kept.tracks.values() if track.presence is Presence.HELD and not kept.vacated)
    return {track.id + _LEFT: Expectation(track.solid, track.rgb) for track in held}


def judge_hold(kept: Recollection, observation: Observation, tool: Pose | None) -> None:
    """The arm's joints say how high the load is. The camera may confirm that it has left, or deny it."""
    kept.aloft = False
    for track in kept.tracks.values():
        if track.presence is Presence.HELD and tool is not None and kept.grip is not None:
            place = observation.sightings.get(track.id + _LEFT)
            still_there = place is not None and place.present > _MOSTLY
            kept.vacated |= place is not None and place.absent > _MOSTLY
            risen = track.solid.moved(tool @ kept.grip.inverse()).bottom - track.solid.bottom
            kept.aloft = risen >= LIFTED and not still_there


def pushes(before: Mapping[str, Thing], tracks: Mapping[str, Track], stroked: Iterable[str]) -> set[Relation]:
    """A stroke may miss, so an object counts as pushed only if it is seen somewhere else."""
    return {
        Relation("pushed", (id,))
        for id in stroked
        if math.dist(before[id].solid.center, tracks[id].solid.center) > MOVE_DISTANCE
    }
