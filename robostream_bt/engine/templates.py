"""Text with blackboard keys in it, such as ``in({block}, {tray})``. Values go in as text, never as code."""

from __future__ import annotations

import re

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.values import to_text

KEY = re.compile(r"\{(@?[^\W\d][\w.-]*)\}")


def filled(text: str, blackboard: Blackboard) -> str:
    """The text with each ``{key}`` replaced by its value. ValueError if one has none, or is no text."""

    def value(match: re.Match[str]) -> str:
        if (key := match[1]) not in blackboard:
            raise ValueError(f"nothing has written {match[0]}")
        return to_text(filled_entry(key, blackboard))

    return KEY.sub(value, text)


def filled_entry(key: str, blackboard: Blackboard) -> object:
    """A key's value. Only text that a caller wrote into the tree is filled in, and from the caller's keys."""
    value, caller = blackboard[key], blackboard.giver(key)
    return filled(value, caller) if caller is not None and isinstance(value, str) else value
