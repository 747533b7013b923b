"""What the executive asks of a model, whatever serves it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from PIL.Image import Image

from robostream_bt.errors import ComponentError

_SEARCHED = 20_000  # characters at the end of a reply that are searched for JSON


class ModelUnavailableError(ComponentError):
    """The model gave no answer this time, though it may later."""


@dataclass(frozen=True)
class Question:
    """Standing instructions, then text and pictures in order, and the JSON schema of a good answer."""

    system: str
    parts: tuple[str | Image, ...]
    schema: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part if isinstance(part, str) else "[picture]" for part in self.parts)


@dataclass(frozen=True)
class Reply:
    text: str
    truncated: bool = False


class Model(Protocol):
    def ask(self, question: Question) -> Reply:
        """Blocks until the model answers. Raises ModelUnavailableError or another ComponentError."""


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Every whole JSON object in a reply, the last first, be it in prose, a fence or a cut-off object."""
    text = re.sub(r"<think>.*?(</think>|$)", "", text[-_SEARCHED:], flags=re.DOTALL)
    for opening in reversed([match.start() for match in re.finditer(r'\{\s*"', text)][-200:]):
        try:
            yield json.JSONDecoder(strict=False).raw_decode(text, opening)[0]
        except (ValueError, RecursionError):
            continue
