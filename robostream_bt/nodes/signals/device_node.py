"""What the nodes that reach a device share."""

from __future__ import annotations

import abc
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, ClassVar

from robostream_bt.consultation.questions import ask
from robostream_bt.engine import Input, Status
from robostream_bt.engine.values import to_int
from robostream_bt.nodes.bases import RobotNode, Routine
from robostream_bt.nodes.signals.fields_port import Fields
from robostream_bt.runs.inbox import Waiting
from robostream_bt.signals.request import DeviceError, Request

_AGAIN, _SKIP = "again", "skip"


def milliseconds(name: str, default: int, description: str, least: int = 1) -> Input:
    def parse(text: str) -> int:
        if (number := to_int(text)) < least:
            raise ValueError(f"expected whole milliseconds from {least} up, not {text!r}")
        return number

    return Input(name, int, default, description, parse)


TIMEOUT = milliseconds("msec", 5000, "how long it may take, by the wall clock")
REPEATABLE = Input("repeatable", bool, False, "whether a resumed run may send it again without asking")


class DeviceNode(RobotNode):
    """What is written out in its ports is checked before the run's first tick."""

    gives_way = True

    @abc.abstractmethod
    def check_literals(self, literals: Mapping[str, Any], ros_node: Any) -> None:
        """``literals`` are the ports' values that hold no key. Raises InputError or ComponentError."""

    def setup(self, **arguments: Any) -> None:
        self.check_early(lambda: self.check_literals(self.wiring.literals, arguments.get("node")))


class RequestNode(DeviceNode, Routine):
    """Sends one request, and waits for the reply off the tick. A halt withdraws it.

    One that acts is in the journal and the checkpoint before it is sent. So a resumed run knows that it
    may have been carried out, and does not do that twice without the operator's word.
    """

    repeatable: ClassVar[bool] = False
    _sent = _cut_off = False

    @abc.abstractmethod
    def request(self) -> Request:
        """Raises InputError."""

    def conclude(self, request: Request, reply: Any) -> None:
        """Write the outputs. Raises DeviceError if the reply says that it did not work."""

    def fields(self) -> Any:
        """The value of its Fields port."""
        return next((port.value(self) for port in self.ports if isinstance(port, Fields)), None)

    def run(self) -> Waiting[Status]:
        context, request = self.context, replace(self.request(), seconds=self.read("msec") / 1000)
        self.feedback_message = str(request)
        if request.acts and context.signals.locked:
            return self._pass_over(f"this run only plans, so it does not {request}")
        try:
            if self._cut_off and not (self.repeatable or self.read(REPEATABLE.name)):
                doubt = f"the run ended during '{request}', which may have been carried out"
                if (answer := (yield from self._ask(f"{doubt}. Send it again, or skip it?"))) is None:
                    return self.fail(f"{doubt}; resume at a terminal or with --web, and say what to do")
                if answer == _SKIP:
                    return self._pass_over(f"'{request}' is skipped")
            if request.acts:
                yield from self._announce(request)
            self.conclude(request, (yield from self._exchange(request)))
        except DeviceError as error:
            return self.fail(f"could not {request}: {error}")
        finally:
            self._sent = self._cut_off = False
        return Status.SUCCESS

    def on_running(self) -> Status:
        return super().on_running() if hasattr(self, "_routine") else self.on_start()

    def on_halted(self) -> None:
        if hasattr(self, "_routine"):
            super().on_halted()
        self._sent = self._cut_off = False

    def save(self) -> dict[str, Any]:
        return {"sent": True} if self._sent or self._cut_off else {}

    def restore(self, saved: dict[str, Any]) -> None:
        self._cut_off = True

    def _ask(self, question: str) -> Waiting[str | None]:
        context = self.context
        if context.operator is None and not context.attended:
            return None
        answer = yield from ask(context, question, (_AGAIN, _SKIP))
        context.journal.write("answer", question=question, answer=answer, by_default=False)
        return answer

    def _pass_over(self, notice: str) -> Status:
        self.context.tell(notice)
        for port in (port for port in self.ports if port.writes):
            self.write(port.name, 0 if port.type is int else "")
        return Status.SUCCESS

    def _announce(self, request: Request) -> Waiting[None]:
        inbox, journal = self.context.inbox, self.context.journal
        journal.write("output", node=self.path, request=str(request), data=request.data)
        self._sent = journal.checkpoint_due = True
        yield  # The checkpoint is written as the tick ends.
        yield from inbox.call("journal", journal.sync)

    def _exchange(self, request: Request) -> Waiting[Any]:
        devices = self.context.signals.devices
        reply = Future[Any]() if devices is None else devices.submit(request)
        try:
            return (yield from self.context.inbox.await_device(reply))
        finally:
            reply.cancel()
