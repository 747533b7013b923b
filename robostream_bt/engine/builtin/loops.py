"""Decorators that run their child more than once."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterable
from typing import Any, ClassVar

from robostream_bt.engine.builtin.decorators import parse_result
from robostream_bt.engine.kinds import Decorator
from robostream_bt.engine.ports import InOut, Input, Output, Port
from robostream_bt.engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, UNSTARTED, Status
from robostream_bt.engine.values import CONVERTERS, shown

FOREVER = -1


class _Counted(Decorator):
    """Runs its child again after each ``_again_after``, as often as its one port allows."""

    _again_after: ClassVar[Status]
    saved_attributes = ("_count",)
    _count = 0

    def on_tick(self) -> Status:
        self.set_running()
        while self._has_turns_left():
            starts = self.child.state in UNSTARTED
            status = self.child.execute()
            if status is RUNNING:
                return RUNNING
            self.child.halt()
            if status is SKIPPED:
                return SKIPPED
            if status is not self._again_after:
                self._count = 0
                return status
            self._count += 1
            # A child that finishes at once gets one turn a tick, so that no tick is endless.
            if starts and self._has_turns_left():
                return RUNNING
        self._count = 0
        return self._again_after

    def on_halted(self) -> None:
        self._count = 0

    def _has_turns_left(self) -> bool:
        limit = self.read(self.ports[0].name)
        return limit == FOREVER or self._count < limit


class Repeat(_Counted):
    """Runs its child until it has succeeded num_cycles times, and fails as soon as the child does."""

    ports = (Input("num_cycles", int, description="How many successes are needed; -1 repeats for ever."),)
    _again_after = SUCCESS


class RetryUntilSuccessful(_Counted):
    """Runs its child until it succeeds, and fails when it has failed num_attempts times."""

    ports = (Input("num_attempts", int, description="Attempts, the first included; -1 tries for ever."),)
    _again_after = FAILURE


class _Loop(Decorator):
    """Takes one value a turn. A deque on the blackboard is used up; any other sequence is copied."""

    saved_attributes = ("_remaining", "_child_running")
    _remaining: list[Any] | None = None
    _child_running = False

    def on_tick(self) -> Status:
        if self.state in UNSTARTED:
            self._remaining, self._child_running = None, False
        if not self._child_running and not self._take_next():
            return self.read("if_empty")
        self.set_running()
        status = self.child.execute()
        self._child_running = status is RUNNING
        return FAILURE if status is FAILURE else RUNNING

    def _take_next(self) -> bool:
        queue, convert = self.read("queue"), CONVERTERS[self.ports[-1].type]
        if isinstance(queue, deque):
            taken = [queue.popleft()] if queue else []
        else:
            if not isinstance(queue, Iterable):
                raise ValueError(f"the queue must be a sequence, not {shown(queue)}")
            remaining = list(map(convert, queue)) if self._remaining is None else self._remaining
            taken, self._remaining = remaining[:1], remaining[1:]
        for value in taken:
            self.write("value", convert(value))
        return bool(taken)


def _parse_queue(item_type: type, text: str) -> tuple[Any, ...]:
    items = text.removesuffix(";").split(";") if text else []
    return tuple(map(CONVERTERS[item_type], items))


def _loop_ports(item_type: type) -> tuple[Port, ...]:
    parse = functools.partial(_parse_queue, item_type)
    return (
        InOut("queue", object, description="A sequence, or values joined by ';'.", parse=parse),
        Input("if_empty", Status, SUCCESS, "The result when no value is left.", parse=parse_result),
        Output("value", item_type, "The value of this turn."),
    )


class LoopInt(_Loop):
    """Runs its child once for each whole number in a queue, and fails as soon as the child does."""

    ports = _loop_ports(int)


class LoopDouble(_Loop):
    """Runs its child once for each number in a queue, and fails as soon as the child does."""

    ports = _loop_ports(float)


class LoopBool(_Loop):
    """Runs its child once for each truth value in a queue, and fails as soon as the child does."""

    ports = _loop_ports(bool)


class LoopString(_Loop):
    """Runs its child once for each text in a queue, and fails as soon as the child does."""

    ports = _loop_ports(str)
