"""Directives, as a journal has them, in the words of a question."""

from __future__ import annotations

import re
from dataclasses import dataclass

from robostream_bt.goals.picture.relations import PICTURE
from robostream_bt.memory import START, TABLE

_DIRECTIVE = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_SNAPSHOTS = {START: "back where it was at the start", PICTURE: "where the goal's picture has it"}


@dataclass(frozen=True)
class Action:
    """A verb, its first argument, and its other arguments by name."""

    verb: str
    subject: str
    others: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, directive: str) -> Action:
        """From text such as ``place(green cube, on=red cube)``."""
        if not (match := _DIRECTIVE.fullmatch(without_ids(directive))):
            return cls(directive, "")
        subject, *rest = re.split(r", (\w+)=", match[2])
        return cls(match[1], subject, tuple(zip(rest[::2], rest[1::2], strict=True)))

    def __str__(self) -> str:
        """Such as "Place the green cube on the red cube"."""
        words = [self.verb.replace("_", " ").capitalize(), self.subject and f"the {self.subject}"]
        named = dict(self.others)
        if named.keys() == {"side", "of"}:
            side = re.sub(r"^(left|right|in front)$", r"\1 of", named["side"].replace("_", " "))
            named = {side: named["of"]}
        words += [_phrase(name, value) for name, value in named.items()]
        return " ".join(filter(None, words))


def placing(subject: str, on: str = TABLE) -> Action:
    return Action("place", subject, (("on", on),))


def without_ids(text: str) -> str:
    """Twins are told apart by ids that no picture shows."""
    return re.sub(r" #\d+", "", text)


def _phrase(name: str, value: str) -> str:
    if name == "at":
        return _SNAPSHOTS.get(value, f"as in the '{value}' arrangement")
    return f"{name.replace('_', ' ')} the {value}"
