"""Reads goals written as relations, before anything is known of the scene."""

from __future__ import annotations

import re
from dataclasses import dataclass

from robostream_bt.errors import InputError, choices
from robostream_bt.goals.relations import RELATIONS
from robostream_bt.memory import START

MAX_LENGTH = 10_000
MAX_RELATIONS = 200
_RELATION = re.compile(r"\s*([a-z][a-z_ -]{0,30})\(([^()]*)\)\s*", re.IGNORECASE)
_JOINER = re.compile(r",?\s*(and\s+then|then|and)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    """A relation whose objects are still names, such as ``Phrase("on", ("red cube", "table"))``."""

    relation: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.relation}({', '.join(self.names)})"


Stages = tuple[tuple[Phrase, ...], ...]


def parse_goal(text: str) -> Stages:
    """Read relations joined by ``and`` into stages joined by ``then``."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the goal is longer than the limit of {MAX_LENGTH:,} characters")
    if text.count("(") > MAX_RELATIONS:
        raise InputError(f"the goal has more than the limit of {MAX_RELATIONS} relations")
    text = text.lstrip("\ufeff").rstrip().rstrip(".")
    stages: list[list[Phrase]] = [[]]
    position = 0
    while True:
        if not (match := _RELATION.match(text, position)):
            raise _error(text, position, "expected a relation such as on(red cube, blue cube)")
        stages[-1].append(_phrase(text, match))
        if match.end() == len(text):
            return tuple(map(tuple, stages))
        if not (joiner := _JOINER.match(text, match.end())):
            raise _error(text, match.end(), "expected 'and' or 'then'")
        if joiner[1].lower() != "and":
            stages.append([])
        position = joiner.end()


def _phrase(text: str, match: re.Match[str]) -> Phrase:
    relation = re.sub(r"[ -]+", "_", match[1].strip().lower())
    if relation not in RELATIONS:
        raise _error(
            text, match.start(1), f"there is no relation '{relation}'; {choices(relation, RELATIONS)}"
        )
    names = tuple(" ".join(name.split()) for name in match[2].lower().split(","))
    if relation == "restored" and len(names) == 1:
        names += (START,)
    if len(names) != RELATIONS[relation].arity or not all(names):
        raise _error(text, match.start(1), f"write it as {RELATIONS[relation].form}")
    return Phrase(relation, names)


def _error(text: str, position: int, cause: str) -> InputError:
    rest = text[position:].strip()
    found = f"at {rest[:40]!r}" if rest else "at its end"
    *lines, last = text[: len(text) - len(text[position:].lstrip())].split("\n")
    line = f"line {len(lines) + 1}, " if lines else ""
    return InputError(f"in the goal, {line}column {len(last) + 1}, {found}: {cause}")
