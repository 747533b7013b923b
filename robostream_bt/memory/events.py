"""The entries of the causal log."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

INITIAL_SCENE = "initial scene"
OUTSIDE = "outside"


class EventKind(StrEnum):
    APPEARED = "appeared"
    MOVED_AS_PLANNED = "moved as planned"
    MOVED_UNEXPECTEDLY = "moved unexpectedly"
    COLLIDED = "collided"
    CONTACT = "contact"
    OCCLUDED = "occluded"
    REVEALED = "revealed"
    DISAPPEARED = "disappeared"
    ACTION_DONE = "action done"
    STAGE_DONE = "stage done"


@dataclass(frozen=True)
class Event:
    """Something that happened.

    Attributes:
        time: seconds on the backend's clock.
        place: where, in the base frame.
        source: INITIAL_SCENE, "action N" or OUTSIDE.
        subject: the id of the object that it happened to, if one.
        text: the event as a sentence.
    """

    kind: EventKind
    time: float
    place: tuple[float, ...]
    source: str
    subject: str | None
    text: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
