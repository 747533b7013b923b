"""The CSTG's own answers. It is given the run up to the question's moment, and the query without its key."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.colors import RGB
from robostream_bt.memory import START
from robostream_bt.perception.chromaticity import color_of, could_be, outshines
from robostream_bt.perception.frames import read_color, read_depth
from robostream_bt.perception.images import erode, thinned
from robostream_sim.benchmark.chrono.actions import Action
from robostream_sim.benchmark.chrono.footage import Still
from robostream_sim.benchmark.chrono.questions import Answer, Interval, Kind, Query
from robostream_sim.benchmark.chrono.recorded_run import MOVED, Belief, Look, Recording, Segment

#: Without a goal memory foresees nothing, and it has never looked through the wrist camera.
KINDS = frozenset(Kind) - {Kind.NEXT_ACTION, Kind.VIEW_MATCH}
_BESIDE = 0.2  # m between centres
_SAMPLES = 100  # pixels of each remembered mask
_IN_PLACE = 0.5  # share of a mask that must show its object's paint

T = TypeVar("T")


def recall(past: Recording, actions: Mapping[str, Action], query: Query) -> Answer | None:
    """None where memory cannot tell. ``actions`` has the directive that each wording stands for."""
    now, first = past.segments[-1], past.segments[0].before
    options = query.options.items()
    match query.kind:
        case Kind.CURRENT_ACTION:
            return _best({letter: _fit(actions[str(text)], now, first) for letter, text in options})
        case Kind.NEXT_ACTION_WITH_GOAL:
            planned = [str(then) for step, then in pairwise(now.plan[:2]) if step == now.action]
            return next((letter for letter, text in options if text in planned), None)
        case Kind.ACTION_TIME:
            fits = {segment: _fit(actions[query.action], segment, first) for segment in past.segments}
            found, zero = _best(fits), past.episode.start
            return Interval(found.before.time - zero, found.after.time - zero) if found else None
        case Kind.FRAME_MATCH:
            rows = {letter: _likeness(past, still) for letter, still in options if isinstance(still, Still)}
            return _best({letter: row[-3:].max() - row[:-3].max() for letter, row in rows.items()})
        case Kind.FRAME_ORDER:
            table = np.array([_likeness(past, still) for still in query.pictures])
            orders = {letter: order for letter, order in options if isinstance(order, tuple)}
            return _best({letter: _in_turn(table[np.array(order) - 1]) for letter, order in orders.items()})
    return None


def _best(scores: Mapping[T, float]) -> T | None:
    """What alone scores highest."""
    top = max(scores.values())
    leaders = [name for name, score in scores.items() if score == top]
    return leaders[0] if len(leaders) == 1 and top > -math.inf else None


def _fit(action: Action, segment: Segment, first: Look) -> float:
    """How well an action explains the change between two looks. The step's own directive is not read."""
    before, after = segment.before, segment.after
    moved, away, fits = after.moved_since(before), after.moved_since(first), [-math.inf]
    for id, thing in after.things.items():
        if thing.name != action.subject or id not in before.things:
            continue
        if id in moved:
            related = {*map(after.name, thing.supports), *([] if id in away else [START])}
        elif thing.cover != before.things[id].cover:
            related = {after.name(thing.cover)} if thing.cover else set()
        else:
            continue
        if "side" in (named := dict(action.others)):
            near = {other.name for other in after.things.values() if _beside(thing, other)}
            fits.append(1 if id in moved and named.get("of") in near - related else -1)
        else:
            fits.append(sum(1 if value in related else -1 for value in named.values()))
    return max(fits)


def _beside(one: Belief, other: Belief) -> bool:
    return MOVED < math.dist(one.position[:2], other.position[:2]) < _BESIDE


def _likeness(past: Recording, still: Still) -> Array:
    """For each step's start, middle and end: minus the objects that a picture shows otherwise than memory."""
    pixels, row = read_color(still.path), []
    for segment in past.segments:
        before, after = _absent(segment.before, pixels), _absent(segment.after, pixels)
        carried = segment.after.moved_since(segment.before)
        # In mid-step the carried object is in neither of its places, and all else is in its place.
        row += [len(before), len((before & after) ^ carried), len(after)]
    return -np.array(row, float)


def _absent(look: Look, pixels: Array) -> set[str]:
    """The objects whose remembered masks do not show their paint in this picture."""
    return {id for id, mask in _masks(look).items() if not _shows(pixels, mask, look.things[id].rgb)}


def _shows(pixels: Array, mask: Array, paint: RGB) -> bool:
    rows, columns = (mask * pixels.shape[:2]).astype(int).T
    colors = pixels[rows, columns].astype(np.float32)
    fitting = could_be(colors.T, paint)
    return bool(fitting.mean() > _IN_PLACE) and not outshines(color_of(colors[fitting]), paint)


@lru_cache(maxsize=1024)
def _masks(look: Look) -> dict[str, Array]:
    """Pixels of each object's token, as shares of the picture's height and width."""
    if not (path := look.folder / "labels.png").is_file():
        return {}
    labels = read_depth(path)
    masks = {
        id: np.argwhere(erode(labels == thing.label)) for id, thing in look.things.items() if thing.label
    }
    return {id: ((thinned(mask, _SAMPLES) + 0.5) / labels.shape) for id, mask in masks.items() if len(mask)}


def _in_turn(rows: Array) -> float:
    """The highest sum of one likeness from each row, each at a later moment than the last."""
    best = rows[0]
    for row in rows[1:]:
        best = row + np.concatenate([[-math.inf], np.maximum.accumulate(best)[:-1]])
    return float(best.max())
