"""Puts a query to a model, and reads the answer out of its reply."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from PIL.Image import Image

from robostream_bt.models.chat import Question, json_objects
from robostream_sim.benchmark.chrono.footage import MIN_FRAMES, Still
from robostream_sim.benchmark.chrono.questions import TEMPLATES, Answer, Interval, Kind, Option, Query

CLIP_RATE, EPISODE_RATE = 2.0, 1.0  # frames a second, as in RoboChrono's protocol
_SYSTEM = "You answer questions about recordings of manipulation tasks. Reply with one JSON object alone."
_CHOOSE = 'Choose one of {}. Reply as {{"choice": "<letter>", "reason": "<a few words>"}}.'
_LOCATE = (
    "Give the whole action, from its first motion to its last, in seconds between 0 and {:.1f}."
    ' Reply as {{"start": <seconds>, "end": <seconds>, "reason": "<a few words>"}}.'
)
_LONGEST = 5000  # characters at the end of a reply that are read as prose
_TIME = r"(?<![\d.:])((?:\d{1,3}:){0,2}\d{1,6}(?:\.\d{1,9})?)\s*(?:seconds|secs?|s)?"


def as_question(query: Query, most_frames: int) -> Question:
    """It has no schema: RoboChrono counts keeping to the format as part of the answer."""
    return Question(_SYSTEM, tuple(_parts(query, most_frames)))


def _parts(query: Query, most_frames: int) -> Iterator[str | Image]:
    if query.clip is not None:
        rate = EPISODE_RATE if query.kind is Kind.ACTION_TIME else CLIP_RATE
        count = min(most_frames, max(MIN_FRAMES, round(query.clip.seconds * rate)))
        yield f"A clip of {query.clip.seconds:.1f} s, which ends now."
        for seconds, frame in query.clip.frames(count):
            yield from (f"At {seconds:.1f} s:", frame)
    for number, picture in enumerate(query.pictures, 1):
        yield from (f"Image {number}:", picture.load())
    for letter, option in query.options.items():
        if isinstance(option, Still):
            yield from (f"Option {letter}:", option.load())
    if query.options or query.clip is None:
        yield f"{wording(query)}\n{_CHOOSE.format(', '.join(query.options))}"
    else:
        yield f"{wording(query)}\n{_LOCATE.format(query.clip.seconds)}"


def wording(query: Query) -> str:
    listing = "\n".join(f"{letter}. {text}" for letter, text in _texts(query.options).items())
    fields = {
        "options": listing,
        "goal": query.goal,
        "subtask": query.action.rstrip("."),
        "side": query.camera.removeprefix("wrist_"),
    }
    template = query.template or TEMPLATES[query.kind]
    text = re.sub(r"\{(options|goal|subtask|side)\}", lambda match: fields[match[1]], template)
    return text if "{options}" in template or not listing else f"{text}\nOptions:\n{listing}"


def _texts(options: Mapping[str, Option]) -> dict[str, str]:
    return {
        letter: option if isinstance(option, str) else " -> ".join(f"Image {number}" for number in option)
        for letter, option in options.items()
        if not isinstance(option, Still)
    }


def read_answer(query: Query, reply: str) -> Answer | None:
    """From the reply's last JSON object that has one, or else from its prose. None if it gives none."""
    prose = re.sub(r"<think>.*", "", reply.rpartition("</think>")[2], flags=re.DOTALL)
    for fields in json_objects(prose):
        if not query.options:
            ends = [fields.get(name, fields.get(f"{name}_time")) for name in Interval._fields]
            if None not in ends:
                return _interval("{} to {}".format(*ends))
        elif values := [fields[name] for name in ("choice", "answer", "option", "letter") if name in fields]:
            return _letter(str(values[0]), query.options)
    return _letter(prose[-_LONGEST:], query.options) if query.options else _interval(prose[-_LONGEST:])


def _letter(text: str, options: Mapping[str, Option]) -> str | None:
    if (alone := text.strip(" \n.()*`\"'").upper()) in options:
        return alone
    # "A" before a word is the article, unless that word carries on a verdict.
    for letter in re.findall(r"\b(?!A (?!is\b|because\b)[a-z])[A-Z]\b", text):
        if letter in options:
            return letter
    quoted = [letter for letter, words in _texts(options).items() if _plain(words) in _plain(text)]
    return quoted[0] if len(quoted) == 1 else None


def _plain(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


def _interval(text: str) -> Interval | None:
    labelled = re.findall(
        rf"start(?:_time)?\W{{1,4}}{_TIME}\W{{1,6}}end(?:_time)?\W{{1,4}}{_TIME}", text, re.I
    )
    ranges = labelled or re.findall(rf"{_TIME}\s*(?:[-–—,]|to|and)\s*{_TIME}", text)
    return Interval(*sorted(map(_seconds, ranges[-1]))) if ranges else None


def _seconds(text: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
