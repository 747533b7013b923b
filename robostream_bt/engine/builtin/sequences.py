"""Sequences and fallbacks: controls that try their children from first to last."""

from __future__ import annotations

from typing import ClassVar

from robostream_bt.engine.kinds import Control
from robostream_bt.engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, UNSTARTED, Status


class _InTurn(Control):
    """Goes on to the next child while each answers ``_goes_on_after``, and resumes at a running one."""

    _goes_on_after: ClassVar[Status]
    _yields: ClassVar[bool] = False
    _keeps_place: ClassVar[bool] = False
    saved_attributes = ("_index", "_skipped")
    _index = 0
    _skipped = 0

    def on_tick(self) -> Status:
        if self.set_running():
            self._skipped = 0
        while self._index < len(self.children):
            child = self.children[self._index]
            starts = child.state in UNSTARTED
            status = child.execute()
            if status is RUNNING:
                return RUNNING
            if status is not SKIPPED and status is not self._goes_on_after:
                return self._cut_short(status)
            self._index += 1
            if status is SKIPPED:
                self._skipped += 1
            elif self._yields and starts and self._index < len(self.children):
                return RUNNING
        all_skipped = self._skipped == len(self.children)
        self.halt_children()
        self._index = self._skipped = 0
        return SKIPPED if all_skipped else self._goes_on_after

    def on_halted(self) -> None:
        if not self._keeps_place:
            self._index = 0

    def _cut_short(self, status: Status) -> Status:
        if not self._keeps_place:
            self._index = 0
        for child in self.children[self._index :]:
            child.halt()
        return status


class Sequence(_InTurn):
    """Ticks its children in order until one fails, and succeeds if none does.

    The next tick resumes at a running child. After a failure or a halt it starts from the first.
    """

    _goes_on_after = SUCCESS


class AsyncSequence(Sequence):
    """A Sequence that returns RUNNING after a child that succeeds at once, so it can be interrupted."""

    _yields = True


class SequenceWithMemory(AsyncSequence):
    """A Sequence that keeps its place: after a failure or a halt it repeats no child that succeeded.

    It returns RUNNING after a child that succeeds at once.
    """

    _keeps_place = True


class Fallback(_InTurn):
    """Ticks its children in order until one succeeds, and fails if none does.

    The next tick resumes at a running child.
    """

    _goes_on_after = FAILURE


class AsyncFallback(Fallback):
    """A Fallback that returns RUNNING after a child that fails at once, so it can be interrupted."""

    _yields = True


class _Reactive(Control):
    """Starts from the first child on every tick, and lets at most one child run."""

    _goes_on_after: ClassVar[Status]

    def on_tick(self) -> Status:
        self.set_running()
        result = SKIPPED
        for child in self.children:
            status = child.execute()
            if status is RUNNING:
                for other in self.children:
                    if other is not child:
                        other.halt()
                return RUNNING
            if status is SKIPPED:
                child.halt()
                continue
            result = status
            if status is not self._goes_on_after:
                break
        self.halt_children()
        return result


class ReactiveSequence(_Reactive):
    """A Sequence that starts from its first child on every tick, so conditions guard what follows them.

    When an earlier child fails or starts running, the child that was running is halted.
    """

    _goes_on_after = SUCCESS


class ReactiveFallback(_Reactive):
    """A Fallback that starts from its first child on every tick, so earlier children take priority.

    When an earlier child succeeds or starts running, the child that was running is halted.
    """

    _goes_on_after = FAILURE
