"""What each operator of the script language does to its operands."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from robostream_bt.engine.values import TOLERANCE, compared_as_number, is_number, shown, to_int, to_text

MAX_TEXT_LENGTH = 1_000_000
MAX_INTEGER = 2**63  # past this, arithmetic goes on in floating point

_Binary = Callable[[Any, Any], Any]
_ARITHMETIC: dict[str, _Binary] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_BITWISE: dict[str, _Binary] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_ORDER: dict[str, _Binary] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class ScriptError(ValueError):
    """A script cannot be parsed, or cannot be run on the values that it meets."""


def is_true(value: Any) -> bool:
    """A number is true unless it is zero. Text must spell a number, 'true' or 'false'."""
    try:
        return compared_as_number(value) != 0
    except ValueError:
        raise ScriptError(f"{shown(value)} is neither true nor false") from None


def unary(symbol: str, value: Any) -> Any:
    if symbol == "!":
        return not is_true(value)
    return -_number(symbol, value) if symbol == "-" else ~to_int(_number(symbol, value))


def binary(symbol: str, left: Any, right: Any) -> Any:
    if symbol == "&&":
        return is_true(left) & is_true(right)
    if symbol == "||":
        return is_true(left) | is_true(right)
    if symbol == ".." or (symbol == "+" and isinstance(left, str) and isinstance(right, str)):
        return _joined(to_text(left), to_text(right))
    left, right = _number(symbol, left), _number(symbol, right)
    if symbol in _BITWISE:
        return _BITWISE[symbol](to_int(left), to_int(right))
    if symbol == "/" and right == 0:
        raise ScriptError("division by zero")
    result = _ARITHMETIC[symbol](left, right)
    if not math.isfinite(result) and math.isfinite(left) and math.isfinite(right):
        raise ScriptError(f"the result of '{symbol}' is too large")
    return float(result) if abs(result) > MAX_INTEGER else result


def compare(symbol: str, left: Any, right: Any) -> bool:
    """Numbers compare by value and text by spelling. Other objects can only be equal or not."""
    if is_number(left) or is_number(right):
        left, right = compared_as_number(left), compared_as_number(right)
        equal = left == right or abs(left - right) <= TOLERANCE
    elif symbol in _ORDER and not (isinstance(left, str) and isinstance(right, str)):
        raise ScriptError(f"'{symbol}' cannot order {shown(left)} and {shown(right)}")
    else:
        equal = bool(left == right)
    return _ORDER[symbol](left, right) if symbol in _ORDER else equal == (symbol == "==")


def _number(symbol: str, value: Any) -> Any:
    if not is_number(value):
        raise ScriptError(f"'{symbol}' needs a number, not {shown(value)}")
    return value


def _joined(left: str, right: str) -> str:
    if len(left) + len(right) > MAX_TEXT_LENGTH:
        raise ScriptError(f"the text grows past the limit of {MAX_TEXT_LENGTH:,} characters")
    return left + right
