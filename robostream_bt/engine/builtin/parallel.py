"""Controls that keep several children running at once, all ticked from the one thread."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine.kinds import Control
from robostream_bt.engine.ports import Input
from robostream_bt.engine.status import FAILURE, FINISHED, RUNNING, SKIPPED, SUCCESS, Status
from robostream_bt.engine.values import number_in


class _Concurrent(Control):
    """Counts its children's results. Each of its ports is a threshold on such a count."""

    saved_attributes = ("_done", "_successes", "_failures")

    def __init__(self, /, *children: Behaviour, name: str | None = None, **settings: Any) -> None:
        super().__init__(*children, name=name, **settings)
        self._forget()

    @classmethod
    def faults(cls, settings: Mapping[str, Any], children: int) -> Iterator[str]:
        yield from super().faults(settings, children)
        for port in cls.ports:
            count = number_in(str(settings.get(port.name)))
            if count is not None and count > children:
                yield f"{port.name} of {cls.node_id} is {count}, more than its {children} children"

    def on_halted(self) -> None:
        self._forget()

    def _threshold(self, port: str) -> int:
        """A negative count is taken from the end, as a Python index is: -1 is all the children."""
        count, children = self.read(port), len(self.children)
        if count > children:
            raise ValueError(f"{port} is {count}, more than its {children} children")
        return count if count >= 0 else max(children + count + 1, 0)

    def _count(self, index: int, status: Status) -> None:
        self._done[index] = status in FINISHED
        self._successes += status is SUCCESS
        self._failures += status is FAILURE

    def _finish(self, status: Status) -> Status:
        self._forget()
        self.halt_children()
        return status

    def _forget(self) -> None:
        self._done = [False] * len(self.children)
        self._successes: int = 0
        self._failures: int = 0


class Parallel(_Concurrent):
    """Ticks all unfinished children, until enough have succeeded or failed; then halts the rest.

    It also fails as soon as too few children are left to succeed. With a negative success_count, a
    skipped child counts as a success.
    """

    ports = (
        Input("success_count", int, -1, "Successes that make it succeed; -1 is all the children."),
        Input("failure_count", int, 1, "Failures that make it fail; -1 is all the children."),
    )

    def on_tick(self) -> Status:
        needed, fatal = self._threshold("success_count"), self._threshold("failure_count")
        skips_count = self.read("success_count") < 0
        self.set_running()
        skipped = 0
        for index, child in enumerate(self.children):
            if not self._done[index]:
                status = child.execute()
                self._count(index, status)
                skipped += status is SKIPPED
            if self._successes + (skipped if skips_count else 0) >= needed:
                return self._finish(SUCCESS)
            if self._failures == fatal or len(self.children) - self._failures < needed:
                return self._finish(FAILURE)
        return SKIPPED if skipped == len(self.children) else RUNNING


class ParallelAll(_Concurrent):
    """Ticks all children until every one has finished, then fails if max_failures or more did."""

    ports = (Input("max_failures", int, 1, "Failures that make it fail; -1 is all the children."),)

    def on_tick(self) -> Status:
        fatal = self._threshold("max_failures")
        self.set_running()
        skipped = 0
        for index, child in enumerate(self.children):
            if not self._done[index]:
                status = child.execute()
                self._count(index, status)
                skipped += status is SKIPPED
        if skipped == len(self.children):
            return SKIPPED
        if skipped + self._successes + self._failures < len(self.children):
            return RUNNING
        return self._finish(FAILURE if self._failures >= fatal else SUCCESS)
