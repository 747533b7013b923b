"""Finds the directives in a model's reply."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from robostream_bt.errors import InputError
from robostream_bt.models.chat import Reply, json_spans, spoken

Fields = dict[str, Any]

_REMARKS = ("cannot", "ask", "review", "reason", "reasoning", "thought")
_DEEPEST = 6  # levels of wrapping in which a directive is looked for
#: What stands between two steps of one list, be it bare, marked, worded, or in an answer that was cut off.
_BETWEEN = re.compile(r'[\s,;.\[]*("then"\s*:[\s\[]*|(step ?)?\d+[.):]\s*|[-*•]\s*|(and )?then,?\s*)?', re.I)


def directive_fields(reply: Reply) -> list[Fields]:
    """The skill and the arguments of each step, in order. Of several answers, the last counts.

    InputError has the words that go back to the model if there is no step.
    """
    text, reached = spoken(reply.text), 0
    steps: list[Fields] = []
    for found, start, end in json_spans(text):
        if start >= reached and (inside := list(_steps(found, _DEEPEST))):
            between = _BETWEEN.fullmatch(text, reached, start)
            follows = between and ("directive" not in found or "," in between[0])
            steps, reached = steps + inside if follows else inside, end
    if steps:
        return steps
    if reply.truncated:
        raise InputError("the answer was cut off before its directive; keep the review short")
    raise InputError('the answer holds no JSON object such as {"review": "...", "directive": {"skill": ...}}')


def _steps(value: Any, depth: int) -> Iterator[Fields]:
    if isinstance(value, dict):
        if "skill" in value:
            nested = value.get("arguments", value.get("args"))
            own = {k: v for k, v in value.items() if k not in (*_REMARKS, "arguments", "args", "then")}
            yield own | (nested if isinstance(nested, dict) else {})
        whole = "skill" in value or "directive" in value
        value = [value.get("directive"), value.get("then")] if whole else list(value.values())
    for inner in value if isinstance(value, list) and depth else ():
        yield from _steps(inner, depth - 1)
