"""Splits a sentence into words, and says what each can be."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from robostream_bt.errors import InputError
from robostream_bt.geometry.colors import color_word
from robostream_bt.language.lexicon import COMPARATIVES, NOUNS, PLAIN, SUPERLATIVES
from robostream_bt.relations.knowledge import UNITS
from robostream_bt.robot import Cell

MAX_LENGTH = 2000
MAX_WORDS = 300  # punctuation counts

_WORD = re.compile(r"#\d+|'s\b|\d+\.\d+|\w+(?:'\w+)?|\S")
_PUNCTUATION = str.maketrans(
    {"’": "'", ";": ".", "!": ".", "?": ".", "\n": ".", "—": ",", "–": ",", "&": " and "}
    | dict.fromkeys('-"“”()\ufeff', " ")
)
_NUMBERED_LINE = re.compile(r"^[ \t]*(?:step )?\d{1,2}[.):] ", re.MULTILINE)
_WRAPPED_LINE = re.compile(r"(?<=.{50})\n(?=[ \t]*[a-z])")  # any other line ends a sentence
_POSSESSIVE = re.compile(r"\b(?!(?:let|that|what|where|there|here|who|how)')([a-z]{3,})'s\b")
_NEGATION = re.compile(r"\b(is|are|was|were)n't\b")
_NAME = re.compile(r"\d?[^\W\d_]{2,}\d{0,2}|[^\W\d_]")  # as in "7up"
_MINUS = re.compile(r"(?<!\w)[-−–](?=[\d.])")
_MEASURE = re.compile(r"(\d)(x(?=\s*\d)|(?:mm|cm|m)\b)")  # as in "2x3" and "5cm"
#: Words that ask for nothing beyond what the robot does anyway.
_COURTESY = re.compile(
    r"(?:,\s*)?\b(?:please|pls|kindly|thank you(?: very much)?|thanks(?: a lot)?|for me|if you can"
    r"|carefully|gently|neatly|simply|one (?:at a time|by one))\b(?:\s*,)?"
)

_FORMS = """
    put putting, place placing placed, set setting, move moving moved, lay laying laid, drop dropping dropped,
    stack stacking stacked, unstack unstacking unstacked, build building built, rebuild rebuilding rebuilt,
    make making made, take taking taken, pick picking picked, lift lifting lifted, remove removing removed,
    swap swapping swapped, switch switching switched, exchange exchanging exchanged, cover covering covered,
    uncover uncovering uncovered, hide hiding hidden, reveal revealing revealed, restore restoring restored,
    return returning returned, sort sorting sorted, bridge bridging bridged, reverse reversing reversed,
    clear clearing cleared, empty emptying emptied, dismantle dismantling dismantled,
    restack restacking restacked, grab grabbing grabbed, grasp grasping grasped, grip gripping, hold holding,
    push pushing pushed, slide sliding slid, nudge nudging, drag dragging, press pressing pressed,
    open opening opened, close closing closed, shut shutting, pull pulling pulled, turn turning turned,
    rotate rotating rotated, flip flipping flipped, point points pointing pointed, face faces facing,
    aim aims aiming aimed, stand stands standing, lie lies lying, colour color colours colors,
    coloured colored, centre center
"""
_INFLECTIONS = {form: word for word, *forms in map(str.split, _FORMS.split(",")) for form in forms}
_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {name: number for number, name in enumerate(_NUMBER_NAMES.split())}
NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_RANK_NAMES = "first second third fourth fifth sixth seventh eighth ninth tenth"
RANKS = {name: number for number, name in enumerate(_RANK_NAMES.split(), 1)}
#: Parts of space: never the name of an object, though they stand where one would.
_REGIONS = re.compile(r"(corner|edge|side|end|centre|center|air|row|line|same|opposite|latter|former)s?")


class NotUnderstoodError(InputError):
    """The grammar cannot read the sentence. A model may be able to."""


@dataclass(frozen=True)
class Word:
    """A word as written, its dictionary form, and its value in each open class, such as noun or count."""

    text: str
    lemma: str
    classes: Mapping[str, str | float]


def check_sentence(text: str) -> None:
    """Refuse what is no sentence in any scene."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the sentence is longer than the limit of {MAX_LENGTH:,} characters")
    words = _split(text)
    if len(words) > MAX_WORDS:
        raise InputError(f"the sentence has more than the limit of {MAX_WORDS} words and punctuation marks")
    if not any(map(str.isalpha, "".join(words))):
        raise InputError("the sentence is empty; say what to do, such as 'put the red cube on the blue cube'")


def read_words(text: str, cell: Cell, vocabulary: Collection[str], given: Sequence[str] = ()) -> list[Word]:
    """The sentence's words, with each of the cell's names, and each that an object was ``given``, as one."""
    words = list(_join_names(_split(text), cell, given))
    for index, word in enumerate(words[1:], 1):
        named = words[max(index - 1 - ("hue" in words[index - 1].classes), 0)].text == "the"
        if named and is_unknown(word, vocabulary) and could_be_noun(word.text):
            words[index] = replace(word, classes={"stranger": word.text})
    return words


def is_unknown(word: Word, vocabulary: Collection[str]) -> bool:
    return word.lemma not in vocabulary and word.text not in vocabulary and set(word.classes) <= {"stranger"}


def quote(words: Sequence[Word]) -> str:
    """The words as a message shows them."""
    return repr(re.sub(r" ([,.:])", r"\1", " ".join(word.text for word in words)).strip(" ,."))


def _split(text: str) -> list[str]:
    text = _WRAPPED_LINE.sub(" ", _NUMBERED_LINE.sub(". ", text)).lower()
    text = _NUMBERED_LINE.sub(". ", text).replace(" - ", " , ")
    text = _MINUS.sub(" minus ", text).translate(_PUNCTUATION)
    text = _POSSESSIVE.sub(r"\1 's", text).replace("#", " #").replace("there's", "there is")
    text = _MEASURE.sub(r"\1 \2 ", _NEGATION.sub(r"\1 not", text).replace("×", "x"))
    return _WORD.findall(_COURTESY.sub(lambda match: " , " if match[0].count(",") == 1 else " ", text))


def _join_names(texts: list[str], cell: Cell, given: Sequence[str]) -> Iterator[Word]:
    names: dict[tuple[str, ...], dict[str, str | float]] = {tuple(_split(it)): {"noun": it} for it in given}
    for kind, ending, entries in (
        ("place", "", cell.named_places.values()),
        ("noun", "", cell.objects),
        ("nouns", "s", cell.objects),
    ):
        for entry in entries:
            names.setdefault(tuple(_split(entry.name + ending)), {})[kind] = entry.name
    start = 0
    while start < len(texts):
        length = max(
            (len(name) for name in names if tuple(texts[start : start + len(name)]) == name), default=0
        )
        parts = tuple(texts[start : start + max(length, 1)])
        text = " ".join(parts)
        yield Word(text, _INFLECTIONS.get(text, text), _classes(text) | names.get(parts, {}))
        start += len(parts)


def _classes(text: str) -> dict[str, str | float]:
    singular = "box" if text == "boxes" else text.removesuffix("s")
    number = float(text) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text) else NUMBERS.get(text)
    ordinal = re.fullmatch(r"([1-9][0-9]?)(st|nd|rd|th)", text)
    classes: dict[str, str | float | None] = {
        "hue": color_word(text),
        "plain": text if text in PLAIN else None,
        "more": text if text in COMPARATIVES else None,
        "most": text if text in SUPERLATIVES else None,
        "unit": text if text in UNITS else None,
        "noun": text if text in NOUNS and text != "one" else None,
        "nouns": singular if singular != text and singular in NOUNS and singular != "one" else None,
        "id": text if re.fullmatch(r"#\d+", text) else None,
        "count": int(number) if number is not None and number in range(2, 13) else None,
        "rank": int(ordinal[1]) if ordinal else RANKS.get(text),
        "number": number,
    }
    return {name: value for name, value in classes.items() if value is not None}


def could_be_noun(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not text.endswith("ly") and not _REGIONS.fullmatch(text)
