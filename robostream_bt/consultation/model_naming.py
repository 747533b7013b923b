"""Has a model rate the names that geometry cannot judge, for each object as each camera sees it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from robostream_bt.execution.context import Context
from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.language.open_nouns import are_beyond_geometry
from robostream_bt.memory import Cstg
from robostream_bt.models.vision import OpenPerceiver
from robostream_bt.models.vision.siglip import Namer
from robostream_bt.perception import Observation
from robostream_bt.perception.names import Names
from robostream_bt.perception.portraits import labels_of, portraits
from robostream_bt.runs.inbox import Waiting
from robostream_bt.serialization import from_data, to_data

_AT_ITS_PLACE = 0.01  # m


def name_tokens(
    context: Context, namer: Namer, seen: Observation, words: Sequence[str], always: bool
) -> Waiting[Observation]:
    """With names on the tokens that memory has none for. Unless ``always``, only if the words need them."""
    things = context.memory.things
    if not (
        always or are_beyond_geometry(words, seen) or (words and any(it.names for it in things.values()))
    ):
        return seen
    unasked = not any(it.names and it.names.answers(words) for it in things.values())
    wanted = set(range(len(seen.tokens))) - _rated_before(context.memory, seen, words)
    first = yield from _rate(context, namer, (seen.frame, seen.camera_pose, seen.labels), wanted, words)
    names = {index: first.get(index, Names((), tuple(words), seen.tokens[index].pixels)) for index in wanted}
    for camera in list(context.camera.rig.cameras)[1:] if words and first and unasked else ():
        frame, _ = yield from context.camera.take(camera)
        solids = [token.solid for token in seen.tokens]
        for index, more in (yield from _rate_in_view(context, namer, frame, solids, wanted, words)).items():
            names[index] = names[index].revised(more)
    tokens = (replace(token, names=names.get(index)) for index, token in enumerate(seen.tokens))
    return replace(seen, tokens=tuple(tokens))


def name_things(context: Context, frame: Frame) -> Waiting[None]:
    """Rate the names that have been asked for again, in a further camera's close look."""
    things, perceiver = context.memory.world.placed, context.perceiver
    words = list(dict.fromkeys(word for it in things if it.names for word, _ in it.names.scores))
    if words and isinstance(perceiver, OpenPerceiver) and perceiver.namer:
        solids = [thing.solid for thing in things]
        rated = yield from _rate_in_view(context, perceiver.namer, frame, solids, range(len(things)), words)
        # One that only this look has found is rated again by the first camera, as its rivals were.
        found = {
            things[n].id: names if things[n].names else replace(names, sought=())
            for n, names in rated.items()
        }
        context.memory.add_names(found)


def _rate_in_view(
    context: Context,
    namer: Namer,
    frame: Frame,
    solids: Sequence[Solid],
    wanted: Collection[int],
    words: Sequence[str],
) -> Waiting[dict[int, Names]]:
    """The names of the ``wanted`` ones of these objects, as far as a further camera's frame shows them."""
    if (pose := frame.camera_to_base) is None:
        return {}
    labels = yield from context.inbox.call("perception", lambda: labels_of(frame, pose, solids))
    return (yield from _rate(context, namer, (frame, pose, labels), wanted, words))


def _rate(
    context: Context,
    namer: Namer,
    view: tuple[Frame, Pose, Array],
    wanted: Collection[int],
    words: Sequence[str],
) -> Waiting[dict[int, Names]]:
    def work() -> dict[int, Names]:
        pictures = portraits(*view, sorted(wanted))
        found = context.inbox.outside(
            "naming",
            lambda: namer.rate(list(pictures.values()), words) if pictures else [],
            lambda rated: list(map(to_data, rated)),
            lambda stored: [from_data(Names, fields) for fields in stored],
            {"words": list(words), "tokens": list(pictures)},
        )
        return dict(zip(pictures, found, strict=True))

    return (yield from context.inbox.call("naming", work)) if wanted else {}


def _rated_before(memory: Cstg, seen: Observation, words: Sequence[str]) -> set[int]:
    """The tokens that lie where an object is expected whose names are known."""
    things = ((memory.things[key.split()[0]], key, it) for key, it in memory.expectations().items())
    named = {key: it.solid for thing, key, it in things if thing.names and thing.names.answers(words)}
    middles = np.array([token.centroid for token in seen.tokens]).reshape(-1, 3)
    rated = {seen.sightings[key].token for key in named}
    for key, solid in named.items():
        if seen.sightings[key].token is None:
            rated.update(np.flatnonzero(signed_distance(solid, middles) < _AT_ITS_PLACE).tolist())
    return {index for index in rated if index is not None}
