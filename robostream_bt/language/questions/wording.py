"""Takes a question apart into its options, its moment, its unit and its words."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from robostream_bt.errors import InputError
from robostream_bt.language.open_nouns import with_open_nouns
from robostream_bt.language.words import Word, is_unknown, read_words
from robostream_bt.relations import Predicates
from robostream_bt.relations.knowledge import UNITS
from robostream_bt.robot import Cell

MAX_LENGTH = 2000
MAX_WORDS = 60
LETTERS = "ABCDEFGH"


_UNIT = f"(?:{'|'.join(UNITS)})"
_ASKED_UNIT = re.compile(rf"\(?\b(?:(?:give the )?answer )?in ({_UNIT}|degrees)\b\)?")
_COUNTING = (
    r"^(?:counting |count |starting |going |looking )?from (?:the )?"
    r"(left|right|top|bottom|front|back)(?: to (?:the )?\w+)?"
    r"(?:,? (?:and )?start(?:ing)? (?:at|from|with) (?:1|one))?[,.:]? (.*?)[ ?.]*$"
)
_MOMENT = re.compile(
    r"\b(?:(?P<start>(?:at|in) the (?:very )?(?:start|beginning)(?: of the run)?|initially|originally)"
    r"|(?P<side>after|before) step (?P<step>\d{1,6})|at the end(?: of the run)?(?! of))\b"
)
_PRESENT = {"was": "is", "were": "are", "did": "does"}
_SPELLED_OUT = (
    (r"\b(what|where|which|there|who|how)'?s\b", r"\1 is"),
    (r"(\d)([a-z]{1,2})\b(?<!st)(?<!nd)(?<!rd)(?<!th)", r"\1 \2"),
    (r"\b(left|right|top|bottom|front|back|rear)[ -]most\b", r"\1most"),
    (r"\b(?:the )?(left|right)[ -]hand\b", r"the \1"),
    (rf"\bhow many {_UNIT} (?=tall|wide|long|high|thick)", "how "),
    (rf"\bhow many {_UNIT} (?:(?:are there|are|is it|lie) between|separate)", "distance between"),
    (rf"\bhow many {_UNIT} (?=\w+er\b)", "how much "),
    (rf"\bhow many {_UNIT}\b", "how far"),
    (r"\b(?:most distant|(?:at |has )?the (?:greatest|largest|longest) distance(?= from))", "farthest"),
    (r"\b(?:at |has )the (?:least|smallest|shortest) distance(?= from| to)", "nearest"),
    (r"\bin an? (upright|lying|vertical|horizontal|upside[ -]down) (?:position|orientation)", r"\1"),
    (r"^(.*)[,.] (?:true or false|correct)\W*$", r"is it true that \1"),
    (r"^(?:would you say|do you think|true or false[:,?]?)(?: that)? (?=the )", "is it true that "),
    (r"^was (the [\w #]+ pressed)\b", r"is \1"),
    (r"\b(?:in|on)(?= the (?:front|back|rear) of\b)|\bin(?= the (?:left|right)(?: side)? of\b)", "at"),
    (r"\b(the [\w #]+)'s (nearest|closest) neighbou?r\b", r"\2 to \1"),
    (r"\b(nearest|closest) neighbou?r of\b", r"\1 object to"),
    # Phrases that stand first for emphasis go back to their plain places.
    (r"^compared (?:to|with) ([^,]+), (.*er)[ ?.]*$", r"\2 than \1"),
    (r"^((?:(?:to|on) the (?:left|right) of|in front of|behind|under|inside) [^,]+), (.*?)[ ?.]*$", r"\2 \1"),
    (r"^(the .+) (is|are) (what colou?r|what shape|how \w+|where)[ ?.]*$", r"\3 \2 \1"),
    (_COUNTING, r"\2 from the \1"),
    (r"(?<=[a-z])'s\b", " 's"),
)
#: Words that change nothing of what is asked. The camera's view is the only one there is.
_FILLER = re.compile(
    r"^\W*(?:(?:can|could|would) you )?(?:please )?(?:tell me|do you know|i want to know|question:)"
    r"|\b(?:approximately|approximate|roughly|exactly|currently|right now|now|still|actually|in total"
    r"|here(?<!from here)|(?:that )?you (?:can )?see(?<!can you see)(?<!do you see)|any(?= \w+er than)"
    r"|(?:separate|distinct|individual)(?= (?:objects|items|things))|(?:apart from|other than) itself"
    r"|altogether|yes or no|(?:in|of) (?:the|this) (?:scene|picture|image|frame|photo)(?= *(?:[,.?:]|$))"
    r"|in (?:the|this) (?:scene|picture|image|frame|photo)|about(?= how)"
    r"|(?:as )?(?:seen|viewed) (?:from|by) the camera"
    r"|from (?:my|your|the (?:camera|viewer|observer) 's) (?:view|viewpoint|point of view|perspective))\b"
)


@dataclass(frozen=True)
class Wording:
    """A question as it was put.

    Attributes:
        question: without its options.
        plain: in lower case, and without its moment and its unit.
        step: the step after which it is asked; 0 is the start, and None the latest look.
        unit: in which a length is wanted, if it says.
    """

    question: str
    options: tuple[str, ...]
    plain: str
    step: int | None
    unit: str


def read_wording(text: str, options: Sequence[str] = (), step: int | None = None) -> Wording:
    """Raises InputError for what is no question in any scene."""
    if len(text) + sum(map(len, options)) > MAX_LENGTH:
        raise InputError(f"the question is longer than the limit of {MAX_LENGTH:,} characters")
    question, inline = _without_options(text.replace("\ufeff", "").replace("\\n", "\n"))
    if inline and options:
        raise InputError("give the options once: in the question, or each with --option")
    if len(options) > len(LETTERS):
        raise InputError(f"a question has at most {len(LETTERS)} options")
    if not any(map(str.isalpha, question)):
        raise InputError("the question is empty; ask one, such as 'which object is the tallest?'")
    plain = question.lower().replace("’", "'")
    if moment := _MOMENT.search(plain):
        numbered = int(moment["step"]) - (moment["side"] == "before") if moment["step"] else None
        said = 0 if moment["start"] else numbered
        if step not in (None, said):
            raise InputError(f"the question says '{moment[0]}', but --step is {step}; leave one of them out")
        plain, step = plain.replace(moment[0], " "), said
    if moment or step is not None:
        plain = re.sub(r"\w+", lambda word: _PRESENT.get(word[0], word[0]), plain)
    asked = _ASKED_UNIT.search(plain) or re.search(rf"\bhow many ({_UNIT})\b", plain)
    unit = next((short for short, size in UNITS.items() if asked and size == UNITS.get(asked[1])), "")
    return Wording(
        question, inline or tuple(map(str.strip, options)), _ASKED_UNIT.sub(" ", plain), step, unit
    )


def words_in(text: str, cell: Cell, vocabulary: Collection[str], own: Predicates) -> list[Word]:
    """The words that count, each with its classes. Unknown ones may be a noun, for the scene to judge."""
    text = " ".join(text.lower().split())
    declared = " | ".join(phrase for predicate in own.values() for phrase in predicate.phrases)
    for pattern, replacement in (*_SPELLED_OUT, (r"\bthe the\b", "the"), (_FILLER.pattern, " ")):
        text = re.sub(pattern, partial(_unless_declared, declared, replacement), text)
    words: list[Word] = []
    for word in (
        word for word in read_words(text, cell, vocabulary) if word.text not in (",", ".", ":", "'")
    ):
        if words and words[-1].text in ("many", "which") and is_unknown(word, vocabulary):
            words.append(Word("the", "the", {}))  # which marks it as a noun
        words.append(word)
    return with_open_nouns(words, vocabulary)


def _unless_declared(declared: str, replacement: str, match: re.Match[str]) -> str:
    """Words of a user's own wording, such as "exactly" in "exactly behind B", stay as they are."""
    kept = re.search(rf"\b{re.escape(match[0].strip())}\b", declared) and match[0][0].isalpha()
    return match[0] if kept else match.expand(replacement)


def _without_options(text: str) -> tuple[str, tuple[str, ...]]:
    """Options are marked "A.", "A)", "(A)" or "A:", in order."""
    marks: list[re.Match[str]] = []
    for letter in LETTERS:
        pattern = re.compile(rf"(?<![^\s?:,;])(?:[(\[]{letter}[)\]][.:]?|{letter}[.):])\s*", re.IGNORECASE)
        if not (mark := pattern.search(text, marks[-1].end() if marks else 0)):
            break
        marks.append(mark)
    if len(marks) < 2:
        return " ".join(text.split()), ()
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    options = (
        text[mark.end() : end].strip().partition("\n")[0] for mark, end in zip(marks, ends, strict=True)
    )
    question = re.sub(r"(?i)\b(options|choices)\s*:?\s*$", "", text[: marks[0].start()])
    return " ".join(question.split()), tuple(re.sub(r"[\s,;.?]*(\bor)?$", "", each) for each in options)
