"""An answer, in words and as a value."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from robostream_bt.memory import Thing

FORMAT = 1

Status = Literal["answered", "tie", "unknown"]
Type = Literal["objects", "count", "boolean", "length", "size", "angle", "position", "word", "text"]
_UNITS = {"length": "m", "size": "m", "position": "m", "angle": "degrees"}


@dataclass(frozen=True)
class Answer:
    """What ``ask`` gives.

    Attributes:
        type, value: names of objects, a count, true or false, a length, a length, width and height, an
            angle, a centre, a word such as a colour, or a model's text. The value is None if it is not known.
        objects: those that it is about, the answer's own first.
        choice: the letter of the option that fits, if there were options and one does.
        source: "graph", or the kind of model that answered: "endpoint" or "local".
        remembered: whether it rests on an object that was not in view.
        details: further figures, such as the ``gap`` beside a distance between centres.
    """

    text: str
    type: Type
    value: Any
    objects: tuple[Thing, ...] = field(default=(), repr=False, compare=False)
    status: Status = "answered"
    choice: str | None = None
    source: str = "graph"
    remembered: bool = False
    details: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "status": self.status,
            "answer": self.text,
            "type": self.type,
            "value": self.value,
            "unit": _UNITS.get(self.type),
            "choice": self.choice,
            "details": self.details,
            "objects": [_described(thing) for thing in self.objects],
            "source": self.source,
            "remembered": self.remembered,
        }


def _described(thing: Thing) -> dict[str, Any]:
    return {
        "id": thing.id,
        "name": thing.name,
        "color": thing.color,
        "presence": thing.presence.value,
        "position": thing.solid.center.round(4).tolist() if thing.placed else None,
        "size": [round(side, 4) for side in thing.solid.shape.size],
    }
