"""Perception with a model, which sees a frame only if there is something to learn from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from PIL import Image

from robostream_bt.consultation.ask_model import consult
from robostream_bt.consultation.model_naming import name_tokens
from robostream_bt.errors import InputError
from robostream_bt.execution.context import Context
from robostream_bt.geometry import Frame, Solid
from robostream_bt.memory import Presence, Thing
from robostream_bt.memory.identity import PLANNED
from robostream_bt.models.chat import Model, ModelUnavailableError
from robostream_bt.models.vision import OpenPerceiver
from robostream_bt.models.vision.object_list import list_objects
from robostream_bt.nodes.bases import RobotNode
from robostream_bt.nodes.mentions import Mentions, mentions_around
from robostream_bt.perception import Detector, Observation
from robostream_bt.perception.continuity import has_news, is_obstructed, still_masks
from robostream_bt.perception.frames import read_color
from robostream_bt.perception.outlines import Outline
from robostream_bt.runs.inbox import Waiting

_PICTURE_SIZE = (1024, 1024)  # a larger goal picture is scaled down to fit


def identify(
    node: RobotNode, perceiver: OpenPerceiver, frame: Frame, arm: Sequence[Solid]
) -> Waiting[Observation]:
    """The frame's tokens: by geometry and memory if they account for it, or else with the models."""
    context = node.context
    asked = mentions_around(node, context, context.memory.cell)
    if perceiver.detector:
        seen = yield from _detected(context, perceiver, perceiver.detector, frame, arm, asked)
    else:
        observe = partial(perceiver.observe, frame, arm, context.memory.expectations())
        seen = yield from context.inbox.call("perception", observe)
    if perceiver.namer is None or is_obstructed(seen):
        return seen
    return (yield from name_tokens(context, perceiver.namer, seen, asked.phrases, bool(perceiver.detector)))


def _detected(
    context: Context,
    perceiver: OpenPerceiver,
    detector: Detector,
    frame: Frame,
    arm: Sequence[Solid],
    asked: Mentions,
) -> Waiting[Observation]:
    memory, words = context.memory, [] if perceiver.namer else list(asked.words)
    expected, before, things = memory.expectations(), memory.latest, memory.things

    def track() -> tuple[Observation, bool]:
        still = still_masks(before, frame) if before else []
        seen = perceiver.observe(frame, arm, expected, still)
        return seen, has_news(seen, still)

    seen, news = yield from context.inbox.call("perception", track)
    if is_obstructed(seen) or not (news or _has_unnamed(seen, things, words)):
        return seen
    if detector.needs_words:
        words += [word for word in (yield from _listed(context, frame, asked)) if word not in words]

    def with_model() -> Observation:
        outlines = context.inbox.outside(
            "segmenter",
            partial(detector.outline, seen, words),
            lambda found: [outline.to_json() for outline in found],
            lambda stored: [Outline.from_json(fields) for fields in stored],
            {"words": words},
        )
        return perceiver.revise(frame, arm, expected, outlines, words)

    return (yield from context.inbox.call("segmenter", with_model))


def _has_unnamed(seen: Observation, things: Mapping[str, Thing], words: Sequence[str]) -> bool:
    """Whether something that may be in view has yet to be tried against one of the words."""
    found = {key.removesuffix(PLANNED) for key, s in seen.sightings.items() if s.token is not None}
    return any(
        thing.names is None or not thing.names.answers(words)
        for thing in things.values()
        if thing.id in found or thing.presence is Presence.SEEN
    )


def _listed(context: Context, frame: Frame, asked: Mentions) -> Waiting[list[str]]:
    remembered = [
        {"name": (*(thing.names.fitting if thing.names else ()), thing.name)[0], "state": thing.presence}
        for thing in context.memory.things.values()
    ]

    def ask(model: Model) -> list[str]:
        return list_objects(frame.color, [*asked.texts, *_pictures(asked.pictures)], remembered, model)

    if context.model is None:
        cause = "no model is configured to list the task's objects"
    else:
        try:
            if names := (yield from consult(context, context.model, "listing", ask)):
                return names
            cause = "the model listed no objects"
        except ModelUnavailableError as error:
            cause = str(error)
    wanted = ", ".join(asked.words) or "nothing"
    context.tell(f"{cause}, so the segmenter looks for {wanted}, and geometry finds the rest")
    return []


def _pictures(paths: Sequence[str]) -> list[Image.Image]:
    pictures = []
    for path in paths:  # ReadGoal says what is wrong with one that cannot be read.
        with suppress(InputError):
            pictures.append(Image.fromarray(read_color(path, upright=True)))
            pictures[-1].thumbnail(_PICTURE_SIZE)
    return pictures
