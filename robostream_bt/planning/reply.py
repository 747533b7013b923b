"""Finds the directive in a model's reply."""

from __future__ import annotations

from typing import Any

from robostream_bt.errors import InputError
from robostream_bt.models.chat import Reply, json_objects

_REMARKS = ("review", "reason", "reasoning", "thought")


def directive_fields(reply: Reply) -> dict[str, Any]:
    """The skill and its arguments. InputError has the words that go back to the model if there are none."""
    for found in json_objects(reply.text):
        if "skill" in found:
            nested = found.get("arguments", found.get("args"))
            fields = {
                key: value for key, value in found.items() if key not in (*_REMARKS, "arguments", "args")
            }
            return fields | (nested if isinstance(nested, dict) else {})
    if reply.truncated:
        raise InputError("the answer was cut off before its directive; keep the review short")
    raise InputError('the answer holds no JSON object such as {"review": "...", "directive": {"skill": ...}}')
