"""A goal as a user gives it, and its reading into a checkable one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.goals import by_model
from robostream_bt.goals.goal import Goal, Sought, bind
from robostream_bt.goals.instructions import read_sentence
from robostream_bt.goals.name_errors import NotInViewError, UnclearError
from robostream_bt.goals.syntax import parse_goal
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
        if sum(part is not None for part in (self.goal, self.say, self.image)) != 1:
            raise InputError(
                "give exactly one goal: relations (--goal), a sentence (--say) or a picture (--goal-image)"
            )
        if self.depth is not None and self.image is None:
            raise InputError("--goal-depth goes with --goal-image")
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
    answers: Sequence[tuple[str, str]] = (),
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
    answers: Sequence[tuple[str, str]] = (),
) -> Goal:
    """The goal in terms of the objects now known. InputError says what was not understood.

    The model is asked only about a sentence that the grammar cannot read, or a picture of another scene.
    ``earlier`` is the topic of the goal before, and ``answers`` the user's to the model's questions.
    """
    if request.say is not None:
        try:
            return read_sentence(request.say, world, earlier)
        except NotUnderstoodError:
            if model is None:
                raise
        return by_model.read_sentence(request.say, world, observation, model, answers)
    if request.image is not None:
        from robostream_bt.goals.picture import ForeignPicture, read_picture

        try:
            return read_picture(request.image, request.depth, world, observation)
        except ForeignPicture:
            if model is None:
                raise
        return by_model.read_picture(request.image, world, observation, model, answers)
    return bind(parse_goal(request.goal or "", world.predicates), world)
