"""A goal as a user gives it, and its reading into a checkable one."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.goals.goal import Goal, bind
from robostream_bt.goals.syntax import parse_goal
from robostream_bt.memory import World
from robostream_bt.models.chat import Model
from robostream_bt.perception import Observation


@dataclass(frozen=True)
class GoalRequest:
    """Exactly one of: ``goal`` in relations, ``say`` in English, or the path of an ``image`` (and ``depth``)."""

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


def read_goal(
    request: GoalRequest, world: World, observation: Observation, model: Model | None = None
) -> Goal:
    """The goal in terms of the objects now known. InputError says what was not understood."""
    return bind(parse_goal(request.goal or ""), world)
