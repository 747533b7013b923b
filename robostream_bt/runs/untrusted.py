"""Helps those who read a run directory that may have come from anywhere."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.runs.journal import FILE_NAME, Record


@contextmanager
def making_sense(directory: Path, record: Record | None = None) -> Iterator[None]:
    """Turn the error that a record with a missing or mistyped field causes into bad input."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        what, number = (f"this '{record['type']}' record", record.get("n")) if record else ("a record", None)
        cause = f"{what} is not as this release writes it ({error!r}); was the journal edited?"
        raise InputError(
            cause, directory / FILE_NAME, number + 1 if isinstance(number, int) else None
        ) from error


def kept_file(directory: Path, name: str) -> Path | None:
    """A file that a record names, unless it has been dropped or lies outside the run directory."""
    path = (directory / name).resolve()
    return path if path.is_relative_to(directory.resolve()) and path.is_file() else None


def kept_picture(directory: Path, name: str) -> Image.Image | None:
    """As ``kept_file``, read as a picture. One that a crash cut short counts as dropped."""
    if (path := kept_file(directory, name)) is None:
        return None
    try:
        with Image.open(path) as picture:
            return picture.copy()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
