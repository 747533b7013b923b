"""Wrong options that are plausible, and really wrong."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from robostream_bt.geometry import Array, Kind
from robostream_bt.memory import TABLE
from robostream_sim.benchmark.chrono.actions import Action, placing
from robostream_sim.benchmark.chrono.footage import Still
from robostream_sim.benchmark.chrono.recorded_run import Recording, Segment

#: The share of pixels in which two pictures must differ to be told apart. In the fixed camera's view that is
#: about one small object; the wrist's changes all over with any motion.
HEAD_CHANGE, WRIST_CHANGE = 0.002, 0.05
_LEVELS = 25  # of 255, by which a pixel must differ: well above noise and compression
_THUMBNAIL = (160, 120)


def other_actions(right: Segment, run: Recording, count: int, dice: random.Random) -> list[Action]:
    """Other steps of the run, then made-up ones with its objects. None would end as the right one did."""
    ending = _ending(right)
    also_true = {segment.action for segment in run.segments if _ending(segment) & ending} | {right.action}
    also_true |= {placing(name, support) for name, support in ending}
    things = right.after.things.values()
    made_up = {
        placing(thing.name, on)
        for thing in things
        for on in (TABLE, *(other.name for other in things if other is not thing))
        if thing.shape != Kind.MARKER
    }
    taken = {segment.action for segment in run.segments}
    wrong: list[Action] = []
    for group in (taken - also_true, made_up - taken - also_true):
        wrong += dice.sample(sorted(group, key=str), min(len(group), count - len(wrong)))
    return wrong


def _ending(segment: Segment) -> set[tuple[str, str]]:
    """What the step moved, with each thing that it left it on."""
    after = segment.after
    return {
        (after.name(id), after.name(support))
        for id in after.moved_since(segment.before)
        for support in after.things[id].supports
    }


def unlike(
    shown: Sequence[Still], candidates: Sequence[Still], count: int, change: float, dice: random.Random
) -> list[Still]:
    """Up to ``count`` of the candidates that look like none of those ``shown``, nor like each other."""
    chosen: list[Still] = []
    for candidate in dice.sample(candidates, len(candidates)):
        if len(chosen) == count:
            break
        if all(_difference(candidate, other) > change for other in (*chosen, *shown)):
            chosen.append(candidate)
    return chosen


def _difference(one: Still, other: Still) -> float:
    return float((np.abs(_thumbnail(one) - _thumbnail(other)).max(axis=2) > _LEVELS).mean())


@lru_cache(maxsize=256)
def _thumbnail(still: Still) -> Array:
    return np.asarray(still.load().resize(_THUMBNAIL), np.int16)
