"""Nodes that speak to the operator."""

from __future__ import annotations

import threading
from functools import partial

from robostream_bt.engine import Action, ForceFailure, IfThenElse, Input, Node, Output, Status
from robostream_bt.errors import InputError, choices
from robostream_bt.nodes.composing.library import TaskMacro, call
from robostream_bt.nodes.context import Operator, RobotNode, Routine
from robostream_bt.runs.inbox import Waiting

YES, NO = "yes", "no"
_ASKINGS = 3  # how often a question is put before unclear answers count as none


class Tell(RobotNode, Action):
    """Show a message and keep it in the journal."""

    ports = (Input("message"),)

    def on_start(self) -> Status:
        self.feedback_message = self.read("message")
        self.context.tell(self.feedback_message)
        return Status.SUCCESS


class Fail(RobotNode, Action):
    """Fail with a reason. If the tree fails with it, that is the run's reason."""

    ports = (Input("reason"),)

    def on_start(self) -> Status:
        self.explain(self.read("reason"))
        return Status.FAILURE


_QUESTION = (
    Input("question"),
    Input("choices", str, "", "the answers allowed, joined by ';'; without it, yes or no"),
    Input("default", str, "", "the answer if there is no operator, or none comes in time"),
    Input("msec", int, 0, "how long to wait, by the wall clock; 0 is for ever"),
    Output("answer", str),
)


class AwaitAnswer(Routine):
    """Put the question to the operator, off the tick. A halt withdraws it."""

    ports = _QUESTION

    def run(self) -> Waiting[Status]:
        context, question, default = self.context, self.read("question"), self.read("default")
        listed = [choice.strip() for choice in self.read("choices").split(";") if choice.strip()]
        allowed = listed or [YES, NO]
        if default and _meant(default, allowed) is None:
            raise InputError(f"the default '{default}' is no answer; {choices(default, allowed)}")
        heard = yield from self._hear(f"{question} [{'/'.join(allowed)}]", allowed)
        answer = heard or _meant(default, allowed)
        context.journal.write("answer", question=question, answer=answer, by_default=heard is None)
        if heard is None:
            silence = (
                "no answer came to" if context.operator else "there is no terminal or operator to answer"
            )
            if answer is None:
                return self.fail(f"{silence} '{question}', and it has no default")
            context.tell(f"{silence} '{question}', so the default stands: {answer}")
        self.feedback_message = str(answer)
        self.write("answer", answer)
        if answer == NO and not listed:
            return self.fail(f"the answer to '{question}' was no")
        return Status.SUCCESS

    def _hear(self, prompt: str, allowed: list[str]) -> Waiting[str | None]:
        context, withdrawn = self.context, threading.Event()
        if context.operator is None:
            return None
        consult = partial(_consult, context.operator, prompt, withdrawn, self.read("msec") / 1000)
        try:
            for _ in range(_ASKINGS):
                self.feedback_message = prompt
                context.tell(prompt)
                reply = yield from context.inbox.call("operator", consult)
                if reply is None:
                    break
                if (answer := _meant(reply, allowed)) is not None:
                    return answer
        finally:
            withdrawn.set()
        return None


class AskOperator(TaskMacro):
    """Ask, while the tree goes on ticking; then look, since the operator may have changed the scene.

    Yes succeeds and no fails; with ``choices``, each of them succeeds. If nobody is there or answers in
    time, ``default`` is the answer, and without one the node fails.
    """

    ports = _QUESTION

    def expand(self) -> Node:
        ask = AwaitAnswer(name="AwaitAnswer", **{port.name: "{=}" for port in self.ports})
        return IfThenElse(ask, call("Look"), ForceFailure(call("Look")), name="ask, then look")


def _consult(operator: Operator, prompt: str, withdrawn: threading.Event, seconds: float) -> str | None:
    timer = threading.Timer(seconds, withdrawn.set)
    if seconds > 0:
        timer.start()
    try:
        return operator(prompt, withdrawn)
    finally:
        timer.cancel()


def _meant(reply: str, allowed: list[str]) -> str | None:
    """The one answer that the reply is, or begins."""
    reply = reply.strip().lower()
    exact = [answer for answer in allowed if answer.lower() == reply]
    fitting = exact or [answer for answer in allowed if reply and answer.lower().startswith(reply)]
    return fitting[0] if len(fitting) == 1 else None
