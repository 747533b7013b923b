"""Conversions between the text of an XML attribute and the values that ports and scripts work on."""

from __future__ import annotations

import enum
import math
import numbers
import re
from collections.abc import Callable
from typing import Any

# BehaviorTree.CPP takes two numbers for equal within the precision of a 32-bit float.
TOLERANCE = 2.0**-23

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_REAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]+)?")
_TRUTH = {"true": True, "false": False}


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def is_number(value: object) -> bool:
    return isinstance(value, int | float | numbers.Real)


def number_in(text: str) -> int | float | None:
    """The finite number that ``text`` spells, if it spells one."""
    text = text.strip()
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _REAL.fullmatch(text) and math.isfinite(float(text)) else None


def number_or_text(text: str) -> int | float | str:
    """An untyped literal as the blackboard holds it, so that scripts can count with it."""
    number = number_in(text)
    return text if number is None else number


def to_float(value: Any) -> float:
    number: Any = number_in(value) if isinstance(value, str) else value
    if not is_number(number):
        raise ValueError(f"expected a number, not {shown(value)}")
    return float(number)


def to_int(value: Any) -> int:
    number: Any = number_in(value) if isinstance(value, str) else value
    if not is_number(number) or number % 1 != 0:
        raise ValueError(f"expected a whole number, not {shown(value)}")
    return int(number)


def to_bool(value: Any) -> bool:
    truth = _TRUTH.get(value.strip().lower(), number_in(value)) if isinstance(value, str) else value
    if truth not in (0, 1):
        raise ValueError(f"expected true or false, not {shown(value)}")
    return bool(truth)


def to_text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, enum.Enum):
        return value.name
    if not isinstance(value, str | numbers.Real):
        raise ValueError(f"expected text, not {shown(value)}")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_written(value: object) -> str:
    """Any value as it would stand in an XML attribute."""
    return to_text(value) if isinstance(value, bool | enum.Enum) else str(value)


def compared_as_number(value: Any) -> float:
    """A value that is compared with a number: text may spell a number, 'true' or 'false'."""
    return to_float(_TRUTH.get(value, value) if isinstance(value, str) else value)


CONVERTERS: dict[object, Callable[[Any], Any]] = {str: to_text, int: to_int, float: to_float, bool: to_bool}
