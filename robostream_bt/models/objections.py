"""The two replies that a model may give to any question: that it cannot, and a question of its own."""

from __future__ import annotations

from robostream_bt.errors import RobostreamError
from robostream_bt.models.chat import Reply, json_objects, spoken

_LONGEST = 300  # characters that reach the user

INSTRUCTIONS = """\
If the robot cannot do what is asked, give {"cannot": "why"} in its place. If only the user can say what is
meant, give {"ask": "your question"}."""
#: Their schemas, to stand beside those of a directive or a goal. Strict servers take no choice at the top.
FORMS = [
    {
        "type": "object",
        "properties": {key: {"type": "string"}},
        "required": [key],
        "additionalProperties": False,
    }
    for key in ("cannot", "ask")
]


class Objection(RobostreamError):
    """``text`` is the model's reason, or its question."""

    def __init__(self, text: str, is_question: bool) -> None:
        super().__init__(text)
        self.text, self.is_question = text, is_question


def raise_objection(reply: Reply) -> None:
    """If the reply is one, or has one in place of its directive or its goal."""
    for found in json_objects(spoken(reply.text)):
        for fields in (found, found.get("directive"), found.get("goal")):
            for key in ("cannot", "ask"):
                if isinstance(fields, dict) and isinstance(text := fields.get(key), str) and text.strip():
                    raise Objection(" ".join(text.split())[:_LONGEST], key == "ask")
