"""Markdown that reads alike on a code host and in the built site."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns that are empty throughout are left out."""
    cells = [[_escaped(cell) for cell in row] for row in rows]
    kept = [n for n in range(len(headings)) if any(row[n] for row in cells)]
    lines = ["| " + " | ".join(row[n] for n in kept) + " |" for row in (headings, *cells)]
    return "\n".join([lines[0], "|" + "---|" * len(kept), *lines[1:]])


def codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def sentence(text: str) -> str:
    """A docstring's phrase, with a capital and a full stop."""
    text = " ".join(text.replace("``", "`").split())
    return text and text[0].upper() + text[1:] + ("" if text[-1] in ".?" else ".")


def _escaped(cell: str) -> str:
    """A bar would end the cell. Within code, the two renderers disagree on its escape, so it is avoided."""
    return re.sub(r"`[^`]*`", lambda code: re.sub(r" ?\| ?", " or ", code[0]), cell).replace("|", r"\|")
