"""Asks the operator which object a name means, where it fits several."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from robostream_bt.consultation.questions import ask
from robostream_bt.execution.context import Context
from robostream_bt.goals.request import GoalRequest
from robostream_bt.runs.inbox import Waiting

_NONE = "none"


def with_name_settled(
    context: Context, request: GoalRequest, name: str, ids: Sequence[str]
) -> Waiting[GoalRequest | None]:
    """The request with the chosen id in the name's place. None if it does not say the name just once, or
    if none of them is meant."""
    text, words = request.goal or request.say or "", name.removeprefix("the ").split()
    pattern = re.compile(r"(?<![\w#])(?:the\s+)?" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", re.I)
    places = list(pattern.finditer(text))
    if len(places) > 1:  # "the cube" is not in "the red cube"
        places = [it for it in places if re.match(r"the\s", it[0], re.I) or _starts_a_name(text, it.start())]
    if len(places) != 1 or len(ids) < 2:
        return None
    question = f"Which object is '{name}'?"
    answer = yield from ask(context, question, (*ids, _NONE))
    context.journal.write("answer", question=question, answer=answer, by_default=False)
    if answer is None or answer == _NONE:
        return None
    settled = text[: places[0].start()] + answer + text[places[0].end() :]
    return replace(request, goal=settled) if request.goal else replace(request, say=settled)


def _starts_a_name(relations: str, index: int) -> bool:
    return relations[:index].rstrip().endswith(("(", ","))
