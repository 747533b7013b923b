"""What one check found."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Literal

from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.settings import API_KEY_VARIABLE


@dataclass(frozen=True)
class Diagnosis:
    """One line of the report.

    Attributes:
        status: "absent" is for what does not work here but is not needed with these settings.
        exit_status: what it makes the command exit with.
    """

    name: str
    status: Literal["ok", "absent", "skipped", "failed"]
    detail: str
    remedy: str | None = None
    exit_status: int = 0


def without_key(text: str) -> str:
    """A server can echo the API key in any answer, and a user can paste it into any setting."""
    key = os.environ.get(API_KEY_VARIABLE, "").strip()
    return text.replace(key, "[key]") if key else text


def lacking(name: str, detail: str, remedy: str, needed: bool = True) -> Diagnosis:
    if needed:
        return Diagnosis(name, "failed", detail, remedy, ComponentError.exit_status)
    return Diagnosis(name, "absent", detail, remedy)


def raised(name: str, error: RobostreamError, remedy: str) -> Diagnosis:
    """Most errors end in a remedy of their own, after a semicolon. ``remedy`` is for the rest."""
    cause, semicolon, own = str(error).rpartition("; ")
    return Diagnosis(name, "failed", cause or own, own if semicolon else remedy, error.exit_status)
