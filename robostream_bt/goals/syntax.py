"""Reads goals written as relations, before anything is known of the scene."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from robostream_bt.errors import InputError, choices
from robostream_bt.goals.goal import COMMANDS
from robostream_bt.goals.shorthands import SHORTHANDS
from robostream_bt.relations import BUILT_IN, Predicates

MAX_LENGTH = 10_000
MAX_RELATIONS = 200
_TESTS = ("if", "unless")
_RELATION = re.compile(r"\s*([a-z][a-z0-9_ -]{0,30})\(([^()]*)\)\s*", re.IGNORECASE)
_JOINER = re.compile(r",?\s*(and\s+then|then|and|if|unless|else|otherwise)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Condition:
    """Relations that are tested when the goal is read, and the outcome at which a phrase applies."""

    phrases: tuple[Phrase, ...]
    wanted: bool


@dataclass(frozen=True)
class Phrase:
    """A relation whose objects are still names, such as ``Phrase("on", ("red cube", "table"))``."""

    relation: str
    names: tuple[str, ...]
    condition: Condition | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.relation}({', '.join(self.names)})"


Stages = tuple[tuple[Phrase, ...], ...]


def parse_goal(text: str, own: Predicates | None = None, *, condition: bool = False) -> Stages:
    """Read relations joined by ``and`` into stages joined by ``then``.

    A stage may go on with ``if`` or ``unless`` and a condition, and then with ``else`` and other relations.

    Args:
        own: the user's predicates. With None they are not known yet, and any new name may be one of them.
        condition: the relations are only to be tested, so they may be such as no goal can ask for.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the goal is longer than the limit of {MAX_LENGTH:,} characters")
    if text.count("(") > MAX_RELATIONS:
        raise InputError(f"the goal has more than the limit of {MAX_RELATIONS} relations")
    text = text.lstrip("\ufeff").rstrip().rstrip(".")
    stages: list[dict[str, list[Phrase]]] = [{"": []}]  # of each, the phrases under the word before them
    position, part = 0, ""
    while True:
        if not (match := _RELATION.match(text, position)):
            raise _error(text, position, _not_a_relation(text, position))
        stages[-1][part].append(_phrase(text, match, own, condition or part in _TESTS))
        if match.end() == len(text):
            return tuple(map(_stage, stages))
        if not (joiner := _JOINER.match(text, match.end())):
            raise _error(text, match.end(), "expected 'and' or 'then'")
        word, position = joiner[1].lower().replace("otherwise", "else"), joiner.end()
        if word.endswith("then"):
            stages.append({(part := ""): []})
        elif word != "and":
            if condition or part not in (_TESTS if word == "else" else ("",)):
                raise _error(
                    text, joiner.start(1), "a stage of a goal is: relations if relations else relations"
                )
            stages[-1][part := word] = []


def _not_a_relation(text: str, position: int) -> str:
    cause = "expected a relation such as on(red cube, blue cube)"
    if text.count("(", position) > text.count(")", position):
        return f"{cause}; a closing bracket is missing"
    if "(" not in text and len(text.split()) > 2:
        return f"{cause}; give a sentence in English with --say, or in Achieve's port 'say'"
    return cause


def _stage(parts: dict[str, list[Phrase]]) -> tuple[Phrase, ...]:
    if not (tested := tuple(parts.get("if") or parts.get("unless") or ())):
        return tuple(parts[""])
    branches = ((parts[""], "if" in parts), (parts.get("else", []), "if" not in parts))
    return tuple(replace(it, condition=Condition(tested, wanted)) for its, wanted in branches for it in its)


@dataclass(frozen=True)
class RelationsReader:
    """Checks a port's text. A registry gives it the user's ``own`` predicates, so that a slip is found early.

    Attributes:
        condition: the text is one stage, to be tested, and is read into its phrases. A goal's stays text.
        subject: a name that one of the phrases must use.
    """

    condition: bool = False
    subject: str = ""
    own: Predicates | None = None

    def __call__(self, text: str) -> str | tuple[Phrase, ...]:
        stage, *later = parse_goal(text, self.own, condition=self.condition)
        if self.condition and later:
            raise InputError("a condition is about one moment, so it cannot say 'then'")
        if self.subject and not any(self.subject in phrase.names for phrase in stage):
            raise InputError(f"call the object '{self.subject}', as in on({self.subject}, table)")
        return stage if self.condition else text


def fault_of(phrase: Phrase, own: Predicates, condition: bool = False) -> str:
    """What is wrong with the relation's name or its number of arguments, if anything."""
    known = {name: each for name, each in {**BUILT_IN, **own}.items() if each.goal or condition}
    if not condition and str(phrase) in COMMANDS:
        return ""
    if (shorthand := SHORTHANDS.get(phrase.relation)) and phrase.relation not in own:
        if condition:
            return f"'{phrase.relation}' can only be asked for, and not tested"
        return f"write it as {shorthand.form}" * (
            len(phrase.names) not in shorthand.arities or not all(phrase.names)
        )
    if phrase.relation in known:
        predicate = known[phrase.relation]
        return f"write it as {predicate.form}" * (
            len(phrase.names) != predicate.arity or not all(phrase.names)
        )
    if phrase.relation in BUILT_IN:
        return (
            f"'{phrase.relation}' can only be tested or asked about; a goal takes {', '.join(sorted(known))}"
        )
    offered = choices(phrase.relation, [*known, *(() if condition else SHORTHANDS)])
    return f"there is no relation '{phrase.relation}'; {offered}, or load a --plugin"


def _phrase(text: str, match: re.Match[str], own: Predicates | None, condition: bool) -> Phrase:
    relation = re.sub(r"[ -]+", "_", match[1].strip().lower())
    names = tuple(" ".join(name.split()) for name in match[2].lower().split(","))
    names = tuple(name.removeprefix("the ") if name in ("the arm", "the gripper") else name for name in names)
    if (predicate := BUILT_IN.get(relation)) and len(names) == predicate.arity - 1:
        names += tuple(filter(None, [predicate.parameter(-1).default]))
    phrase = Phrase(relation, names)
    if (predicate or own is not None) and (fault := fault_of(phrase, own or {}, condition)):
        raise _error(text, match.start(1), fault)
    return phrase


def _error(text: str, position: int, cause: str) -> InputError:
    rest = text[position:].strip()
    found = f"at {rest[:40]!r}" if rest else "at its end"
    *lines, last = text[: len(text) - len(text[position:].lstrip())].split("\n")
    line = f"line {len(lines) + 1}, " if lines else ""
    return InputError(f"in the goal, {line}column {len(last) + 1}, {found}: {cause}")
