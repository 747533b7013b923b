"""What the executive asks of a model, whatever serves it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

from PIL.Image import Image

from robostream_bt.errors import ComponentError
from robostream_bt.geometry import Array

_SEARCHED = 20_000  # characters at the end of a reply that are searched for JSON


class ModelUnavailableError(ComponentError):
    """The model gave no answer this time, though it may later."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The visual part of an STF token: the pixels of ``color`` at which ``labels`` is ``label``.

    A model in this process makes one token of it, within the line of text. A server cannot be sent it.
    """

    color: Array
    labels: Array
    label: int


Part = str | Image | Evidence


@dataclass(frozen=True)
class Question:
    """Standing instructions, then text and pictures in order, and the JSON schema of a good answer."""

    system: str
    parts: tuple[Part, ...]
    schema: dict[str, Any] | None = None

    def laid_out(self) -> Iterator[Part]:
        """The parts, with the line breaks between them."""
        yield from self.parts[:1]
        for before, part in pairwise(self.parts):
            if not (isinstance(before, Evidence) or isinstance(part, Evidence)):
                yield "\n"
            yield part

    @property
    def text(self) -> str:
        return "".join(
            part if isinstance(part, str) else "[evidence]" if isinstance(part, Evidence) else "[picture]"
            for part in self.laid_out()
        )


@dataclass(frozen=True)
class Reply:
    """A model's answer.

    Attributes:
        prompt_tokens, cached_tokens: the question's length, and how much of it did not have to be read again,
            as the model or its server counts them. None where it does not.
    """

    text: str
    truncated: bool = False
    prompt_tokens: int | None = None
    cached_tokens: int | None = None


class Model(Protocol):
    def ask(self, question: Question) -> Reply:
        """Blocks until the model answers. Raises ModelUnavailableError or another ComponentError."""


def lines(rows: Iterable[Any]) -> str:
    """One JSON value a line, so that names and a user's words stay data."""
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def section(title: str, rows: Iterable[Any]) -> tuple[str, ...]:
    """The part that has these rows under a heading, or none if there are none."""
    text = lines(rows)
    return (f"# {title}\n{text}",) if text else ()


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Every whole JSON object in a reply, the last first, be it in prose, a fence or a cut-off object."""
    return (found for found, _, _ in reversed(list(json_spans(spoken(text)))))


def spoken(text: str) -> str:
    """The end of a reply, without what the model only thought."""
    return re.sub(r"<think>.*?(</think>|$)", "", text[-_SEARCHED:], flags=re.DOTALL)


def json_spans(text: str) -> Iterator[tuple[dict[str, Any], int, int]]:
    """Every whole JSON object, nested ones too, with its start and end, in the order in which they open."""
    for opening in [match.start() for match in re.finditer(r'\{\s*"', text)][-200:]:
        try:
            found, end = json.JSONDecoder(strict=False).raw_decode(text, opening)
        except (ValueError, RecursionError):
            continue
        yield found, opening, end
