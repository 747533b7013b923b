"""Nodes that speak to the operator."""

from __future__ import annotations

from robostream_bt.consultation.questions import NO, YES, ask, meant
from robostream_bt.engine import Action, ForceFailure, IfThenElse, Input, Node, Output, Status
from robostream_bt.errors import InputError, choices
from robostream_bt.nodes.bases import RobotNode, Routine
from robostream_bt.nodes.composition.library import TaskMacro, call
from robostream_bt.runs.inbox import Waiting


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
        if default and meant(default, allowed) is None:
            raise InputError(f"the default '{default}' is no answer; {choices(default, allowed)}")
        self.feedback_message, heard = question, None
        if attended := context.operator is not None or context.attended:
            heard = yield from ask(context, question, allowed, self.read("msec") / 1000)
        answer = heard or meant(default, allowed)
        context.journal.write("answer", question=question, answer=answer, by_default=heard is None)
        if heard is not None:
            context.memory.forget_failures()
        if heard is None:
            silence = "no answer came to" if attended else "there is no terminal or operator to answer"
            if answer is None:
                return self.fail(f"{silence} '{question}', and it has no default")
            context.tell(f"{silence} '{question}', so the default stands: {answer}")
        self.feedback_message = str(answer)
        self.write("answer", answer)
        if answer == NO and not listed:
            return self.fail(f"the answer to '{question}' was no")
        return Status.SUCCESS


class AskOperator(TaskMacro):
    """Ask, while the tree goes on ticking; then look, since the operator may have changed the scene.

    Yes succeeds and no fails; with ``choices``, each of them succeeds. If nobody is there or answers in
    time, ``default`` is the answer, and without one the node fails.
    """

    ports = _QUESTION

    def expand(self) -> Node:
        asking = AwaitAnswer(name="AwaitAnswer", **{port.name: "{=}" for port in self.ports})
        return IfThenElse(asking, call("Look"), ForceFailure(call("Look")), name="ask, then look")
