"""The errors that users meet, each with the exit status that the command line gives it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from pathlib import Path


class RobostreamError(Exception):
    """A fault that its message explains in full, so that no traceback is needed."""

    exit_status = 1


class InputError(RobostreamError):
    """Something the user gave is wrong. Nothing has moved because of it."""

    exit_status = 2

    def __init__(self, cause: str, file: str | Path | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class ComponentError(RobostreamError):
    """A program, device or server is missing or does not answer. The message says how to get it."""

    exit_status = 3


def listing(parts: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def choices(wrong: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, and the rest."""
    names = sorted(valid)
    if not names:
        return "there are none"
    nearest = difflib.get_close_matches(wrong, names, n=1)
    listing = f"choose from {', '.join(names)}"
    return f"did you mean '{nearest[0]}'? Otherwise {listing}" if nearest else listing


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """Such as "did you mean 'x'? ", or nothing. For names that are too many to list."""
    names = {name.lower(): name for name in valid}
    nearest = difflib.get_close_matches(wrong.lower(), names, n=1)
    return f"did you mean '{names[nearest[0]]}'? " if nearest else ""
