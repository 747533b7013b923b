"""Finds the one option of a multiple-choice question that an answer bears out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from robostream_bt.errors import InputError
from robostream_bt.goals.resolver import find
from robostream_bt.language.questions import readings
from robostream_bt.language.questions.query import Query
from robostream_bt.language.questions.wording import LETTERS
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import NUMBERS, RANKS
from robostream_bt.memory import Thing
from robostream_bt.queries.answer import Answer
from robostream_bt.queries.by_graph import answer_to, from_graph
from robostream_bt.relations.knowledge import UNITS, Knowledge

#: How far from the measured value the nearest option may be: a share of it plus a length (m), or degrees.
_SHARE, _LENGTH, _ANGLE = 0.25, 0.01, 15
_UNKNOWN = re.compile(r".*\b(can ?not|can't|unable|unknown|not (known|sure|enough)|impossible|uncertain)\b.*")
_TIE = re.compile(r".*\b(same|equal|equally|equidistant|tie|tied|both|neither)\b.*")
_NO_OPTION = re.compile(r"none of (the (\w+ )?above|these|them).*")
_NOTHING = re.compile(r"nothing|none|no objects?|neither|it is empty|empty")
_YES, _NO = re.compile(r"(yes|true)\b.*"), re.compile(r"(no|false)\b.*")
_QUANTITY = re.compile(r"(?:~|≈|about|around|approximately)? ?(\d+(?:\.\d+)?) ?([a-z°]*)")


def with_choice(known: Knowledge, query: Query, answer: Answer, options: Sequence[str], unit: str) -> Answer:
    """The answer, led by its option. Where it names none of them, a "which" is asked of the options alone."""
    texts = [" ".join(option.lower().split()) for option in options]
    fitting = _fitting(known, query, answer, texts, unit) or _marked(texts, _NO_OPTION)
    if answer.status != "answered":
        special = _marked(texts, _TIE if answer.status == "tie" else _UNKNOWN)
        fitting = special or (_marked(texts, _UNKNOWN) if answer.status == "tie" else [])
    if not fitting and query.kind == "which" and query.claims and answer.status != "unknown":
        named = [thing for text in texts for thing in _named(known, query, text) or ()]
        if len(named) > 1:
            listed = Selector.of(*(thing.id for thing in named))
            answer = answer_to(known, replace(query, subject=listed))
            answer = replace(answer, text=f"Among the options: {answer.text[0].lower()}{answer.text[1:]}")
            fitting = _fitting(known, query, answer, texts, unit) if answer.status == "answered" else []
    if len(fitting) != 1:
        letters = " and ".join(LETTERS[index] for index in fitting)
        lead = f"Options {letters} fit alike." if fitting else "No option is borne out."
        return replace(answer, text=f"{lead} {answer.text}")
    letter = LETTERS[fitting[0]]
    return replace(answer, text=f"Option {letter}. {answer.text}", choice=letter)


def _fitting(known: Knowledge, query: Query, answer: Answer, texts: list[str], unit: str) -> list[int]:
    if answer.status != "answered":
        return []
    if answer.type == "boolean":
        return _marked(texts, _YES if answer.value else _NO) or _true_of(known, query, answer, texts)
    if answer.type == "count":
        return [index for index, text in enumerate(texts) if _number(text) == answer.value]
    if answer.type in ("length", "angle"):
        return _nearest(answer, texts, unit)
    if answer.type == "objects":
        ids = {thing.id for thing in answer.objects}
        named = [{thing.id for thing in _named(known, query, text) or ()} for text in texts]
        same = [index for index, each in enumerate(named) if each and each == ids]
        within = [index for index, each in enumerate(named) if each and each < ids]
        kind = [index for index, each in enumerate(named) if each > ids]
        return (same or within or kind) if ids else _marked(texts, _NOTHING)
    words = _ways(str(answer.value))
    same = [index for index, text in enumerate(texts) if _ways(text) == words]
    return same or _true_of(known, query, answer, texts)


def _marked(texts: list[str], pattern: re.Pattern[str]) -> list[int]:
    return [index for index, text in enumerate(texts) if pattern.fullmatch(text)]


def _number(text: str) -> int | None:
    word = re.fullmatch(r"(?:the |there (?:is|are) )?(\d+|[a-z]+)(?:st|nd|rd|th)?(?: [a-z]+){0,2}", text)
    if word is None or re.search(r"\b(or|more|less|fewer|than|least|most)\b", text):
        return None
    return int(word[1]) if word[1].isdecimal() else (NUMBERS | RANKS | {"none": 0}).get(word[1])


def _nearest(answer: Answer, texts: list[str], unit: str) -> list[int]:
    angle = answer.type == "angle"
    scales = (
        dict.fromkeys(("", "°", "deg", "degree", "degrees"), 1.0) if angle else UNITS | {"": UNITS.get(unit)}
    )
    values = [answer.value, answer.details.get("supplement", answer.value)]
    errors = {
        index: min(abs(float(found[1]) * scale - value) for value in values)
        for index, text in enumerate(texts)
        if (found := _QUANTITY.fullmatch(text)) and (scale := scales.get(found[2]))
    }
    least = min(errors.values(), default=float("inf"))
    if least > (_ANGLE if angle else _SHARE * answer.value + _LENGTH):
        return []
    return [index for index, error in errors.items() if error <= least + (1 if angle else 0.001)]


def _ways(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]+", text.replace("gray", "grey").replace("behind", "back")))
    return words - {"the", "to", "a", "on", "in", "of", "it", "is", "and", "towards", "side"}


def _named(known: Knowledge, query: Query, text: str) -> list[Thing] | None:
    """The objects that an option names. "The left one" is among those that the question asks about."""
    for phrase, rule in (
        (text, "thing"),
        (f"the {text}", "thing"),
        (f"{text} one", "thing"),
        (f"the {text} one", "thing"),
        (text, "list"),
    ):
        with suppress(InputError):
            selector = readings(phrase, known.world.cell, known.world.predicates, rule)[0]
            return find(
                known,
                selector,
                None if selector.terms or selector.listed else find(known, query.subject).things,
            ).things
    return None


def _true_of(known: Knowledge, query: Query, answer: Answer, texts: list[str]) -> list[int]:
    """The options that are true, as statements of their own or as said of the answer's objects."""
    first, second, *_ = *(thing.id for thing in answer.objects), "", ""
    kind = query.kind.replace("orientation", "heading")
    forms = {"heading": ("is {0} pointing {2}",), "side": ("is {0} {2} of {1}", "is {0} {2} {1}")}
    true = []
    for index, text in enumerate(texts):
        subject, verb, claim = (
            *re.split(r"\b(is|are)\b", re.sub(r"^it\b", first, text), maxsplit=1),
            "",
            "",
        )[:3]
        questions = [form.format(first, second, text) for form in (*forms.get(kind, ()), "is {0} {2}")]
        for question in [f"{verb} {subject} {claim}"] if verb else questions:
            with suppress(InputError):
                true += [index] * (from_graph(known, question)[1].value is True)
                break
    return true
