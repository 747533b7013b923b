"""Puts questions to the model off the tick, so that each call is counted and journalled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from robostream_bt.models.chat import Model, Question, Reply
from robostream_bt.nodes.context import Context
from robostream_bt.runs.inbox import Waiting

T = TypeVar("T")


@dataclass
class _Transcript:
    model: Model
    questions: list[Question] = field(default_factory=list)
    replies: dict[int, Reply] = field(default_factory=dict)

    def ask(self, question: Question) -> Reply:
        self.questions.append(question)
        reply = self.replies[len(self.questions)] = self.model.ask(question)
        return reply


def consult(context: Context, model: Model, job: str, work: Callable[[Model], T]) -> Waiting[T]:
    """Run ``work``, which may ask the model any number of questions."""
    transcript = _Transcript(model)
    try:
        return (yield from context.inbox.call(job, lambda: work(transcript)))
    finally:
        for number, question in enumerate(list(transcript.questions), 1):
            reply = transcript.replies.get(number)
            context.result.model_calls += 1
            answer = {"reply": reply.text, "truncated": reply.truncated} if reply else {"reply": None}
            context.journal.write("model", system=question.system, prompt=question.text, **answer)
