"""Questions and their answers, wherever they come from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from robostream_sim.benchmark.chrono.footage import Footage, Still


class Kind(StrEnum):
    CURRENT_ACTION = "current_action"
    NEXT_ACTION = "next_action"
    NEXT_ACTION_WITH_GOAL = "next_action_with_goal"
    FRAME_MATCH = "frame_match"
    VIEW_MATCH = "view_match"
    FRAME_ORDER = "frame_order"
    ACTION_TIME = "action_time"


class Interval(NamedTuple):
    """Seconds from the start of a video."""

    start: float
    end: float


#: An action in words, a picture, or the numbers (from 1) of a question's pictures in some order.
Option = str | Still | tuple[int, ...]
#: An option's letter, or for ACTION_TIME an interval.
Answer = str | Interval

#: How the questions that are made from runs are worded, with the fields of RoboChrono's templates.
TEMPLATES: Mapping[Kind, str] = {
    Kind.CURRENT_ACTION: "Which action does the clip show?\nOptions:\n{options}",
    Kind.NEXT_ACTION: "Which action comes after the one in the clip?\nOptions:\n{options}",
    Kind.NEXT_ACTION_WITH_GOAL: (
        "The goal is: {goal}.\nWhich action comes after the one in the clip?\nOptions:\n{options}"
    ),
    Kind.FRAME_MATCH: "Which option is a picture from the clip?",
    Kind.VIEW_MATCH: "Which option did the camera on the gripper take at the same moment as Image 1?",
    # Blocks are unstacked as readily as they are stacked, so only the goal gives time a direction.
    Kind.FRAME_ORDER: (
        "The goal is: {goal}.\nIn which order were the images taken, earliest first?\nOptions:\n{options}"
    ),
    Kind.ACTION_TIME: 'From when to when does the robot do this: "{subtask}"?',
}


@dataclass(frozen=True)
class Query:
    """All that whoever answers may know of a question. It holds no key.

    Attributes:
        action: the one to find, for ACTION_TIME.
        camera: the one that VIEW_MATCH asks about.
        template: its wording if not that of TEMPLATES, with {options}, {goal}, {subtask} and {side} in it.
    """

    kind: Kind
    clip: Footage | None = None
    pictures: tuple[Still, ...] = ()
    options: Mapping[str, Option] = field(default_factory=dict)
    action: str = ""
    goal: str = ""
    camera: str = ""
    template: str = ""

    @property
    def stills(self) -> list[Still]:
        """The pictures and the options that are pictures."""
        return [*self.pictures, *(option for option in self.options.values() if isinstance(option, Still))]


@dataclass(frozen=True)
class Item:
    """A question with its key.

    Attributes:
        memory: answers from what the CSTG held at the question's moment, where that was recorded.
    """

    id: str
    query: Query
    key: Answer
    memory: Callable[[Query], Answer | None] | None = None
