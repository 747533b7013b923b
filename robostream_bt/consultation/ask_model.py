"""Puts questions to the model off the tick, so that each call is counted and journalled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import TypeVar

from robostream_bt.execution.context import Context
from robostream_bt.models.chat import Model, Question, Reply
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
            _record(context, question, transcript.replies.get(number))


def _record(context: Context, question: Question, reply: Reply | None) -> None:
    result, answer = context.result, asdict(reply) if reply else {"text": None}
    result.model_calls += 1
    if reply and reply.prompt_tokens is not None:
        result.prompt_tokens = (result.prompt_tokens or 0) + reply.prompt_tokens
    if reply and reply.cached_tokens is not None:
        result.cached_tokens = (result.cached_tokens or 0) + reply.cached_tokens
    context.journal.write(
        "model", system=question.system, prompt=question.text, reply=answer.pop("text"), **answer
    )
