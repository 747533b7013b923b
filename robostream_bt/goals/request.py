"""A goal as a user gives it, and its reading into a checkable one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from robostream_bt.errors import InputError
from robostream_bt.goals import by_model
from robostream_bt.goals.binding import bind
from robostream_bt.goals.goal import Goal, Sought
from robostream_bt.goals.instructions import read_sentence
from robostream_bt.goals.name_errors import NothingFitsError, NotInViewError, UnclearError
from robostream_bt.goals.plain_prohibitions import PlainProhibitions
from robostream_bt.goals.rows import Row
from robostream_bt.goals.syntax import parse_goal
from robostream_bt.language.lexicon import PLAIN_SHAPES, is_qualifier
from robostream_bt.language.words import NotUnderstoodError, check_sentence
from robostream_bt.memory import World
from robostream_bt.models.chat import Model
from robostream_bt.perception import Observation


@dataclass(frozen=True)
class GoalRequest:
    """Exactly one of ``goal`` in relations, ``say`` in English, and the path of an ``image`` (and ``depth``).

    What is wrong in any scene is refused here, before a robot or camera is opened.
    """

    goal: str | None = None
    say: str | None = None
    image: str | None = None
    depth: str | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and self.image is None:
            raise InputError("--goal-depth goes with --goal-image; give the colour picture too")
        if sum(part is not None for part in (self.goal, self.say, self.image)) != 1:
            raise InputError(
                "give exactly one goal: relations (--goal), a sentence (--say) or a picture (--goal-image)"
            )
        if self.goal is not None:
            parse_goal(self.goal)
        if self.say is not None:
            check_sentence(self.say)
        for path in (self.image, self.depth):
            if path is not None and not os.path.isfile(path):  # noqa: PTH113  # Path raises on a long name
                raise InputError("there is no such picture file", path)


def read_or_seek(
    request: GoalRequest,
    world: World,
    observation: Observation,
    model: Model | None = None,
    earlier: tuple[str, ...] = (),
    answers: Sequence[Row] = (),
) -> Goal:
    """As ``read_goal``; but if a name fits nothing in view, a goal that asks only for that to be sought."""
    try:
        return read_goal(request, world, observation, model, earlier, answers)
    except NotInViewError as error:
        if not error.name:
            raise
        return Goal(((),), sought=Sought(error.name, str(error), isinstance(error, UnclearError)))


def read_goal(
    request: GoalRequest,
    world: World,
    observation: Observation,
    model: Model | None = None,
    earlier: tuple[str, ...] = (),
    answers: Sequence[Row] = (),
) -> Goal:
    """The goal in terms of the objects now known. InputError says what was not understood.

    The model is asked only about a sentence that the grammar cannot read, a noun that fits no object, or a
    picture of another scene. ``earlier`` is the topic of the goal before, and ``answers`` are what came of
    the model's questions and corrections.
    """
    if request.image is not None:
        from robostream_bt.goals.picture import ForeignPicture, read_picture

        try:
            return read_picture(request.image, request.depth, world, observation)
        except ForeignPicture:
            if model is None:
                raise
        return by_model.read_picture(request.image, world, observation, model, answers)
    try:
        if request.say is not None:
            return read_sentence(request.say, world, earlier)
        return bind(parse_goal(request.goal or "", world.predicates), world)
    except (NotUnderstoodError, NothingFitsError, NotInViewError) as error:
        unread_words = isinstance(error, NotUnderstoodError) and request.say is not None
        if model is None or not (unread_words or _is_of_a_noun(error)):
            raise
        words, note = request.say or request.goal or "", "" if unread_words else error.cause
        plain = PlainProhibitions.of(request.say, request.goal, world)
        goal = by_model.read_words(words, note, world, observation, model, answers, plain)
        if not (goal.stages or unread_words):
            raise  # It may be hidden, and then it is sought.
        return replace(goal, untouched=plain.completed(goal.untouched))


def unread(request: GoalRequest, world: World) -> Goal:
    """A goal without stages, which keeps what the words plainly say to leave alone."""
    return replace(
        by_model.UNCHECKABLE, untouched=PlainProhibitions.of(request.say, request.goal, world).spared
    )


def _is_of_a_noun(error: InputError) -> bool:
    """Geometry knows a cube when it sees one, so what is in question there is no matter for a model."""
    if not isinstance(error, NotInViewError):
        return isinstance(error, NothingFitsError)
    nouns = {word for word in error.name.split() if not is_qualifier(word)} - {"the", "a", "any", "every"}
    return not isinstance(error, UnclearError) and bool(nouns) and nouns.isdisjoint(PLAIN_SHAPES)
