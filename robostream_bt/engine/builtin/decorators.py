"""Decorators that change their child's result, or decide whether it is ticked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from robostream_bt.engine.kinds import Decorator
from robostream_bt.engine.ports import Input
from robostream_bt.engine.script import Program, parse_script
from robostream_bt.engine.status import FAILURE, FINISHED, RUNNING, SKIPPED, SUCCESS, Status
from robostream_bt.errors import choices


def parse_result(text: str) -> Status:
    """A status that a tick may return."""
    names = [status.name for status in Status if status is not Status.IDLE]
    if text.strip() not in names:
        raise ValueError(f"'{text}' is no result of a tick; {choices(text.upper(), names)}")
    return Status[text.strip()]


class _Translator(Decorator):
    _results: ClassVar[Mapping[Status, Status]]

    def on_tick(self) -> Status:
        self.set_running()
        status = self.child.execute()
        return self._results.get(status, status)


class Inverter(_Translator):
    """Turns its child's success into failure, and its failure into success."""

    _results: ClassVar = {SUCCESS: FAILURE, FAILURE: SUCCESS}


class ForceSuccess(_Translator):
    """Succeeds when its child finishes, however it does."""

    _results: ClassVar = {FAILURE: SUCCESS}


class ForceFailure(_Translator):
    """Fails when its child finishes, however it does."""

    _results: ClassVar = {SUCCESS: FAILURE}


class KeepRunningUntilFailure(_Translator):
    """Starts its child again on the tick after each success, and fails when the child does."""

    _results: ClassVar = {SUCCESS: RUNNING, SKIPPED: RUNNING}


class RunOnce(Decorator):
    """Lets its child finish once in the life of the tree. After that it skips, or repeats the result."""

    ports = (Input("then_skip", bool, True, "Skip afterwards; if false, repeat the child's result."),)
    saved_attributes = ("_succeeded",)
    _succeeded: bool | None = None

    def on_tick(self) -> Status:
        if self._succeeded is not None:
            return SKIPPED if self.read("then_skip") else SUCCESS if self._succeeded else FAILURE
        self.set_running()
        status = self.child.execute()
        if status in FINISHED:
            self._succeeded = status is SUCCESS
        return status


class Precondition(Decorator):
    """Ticks its child if a script holds, and otherwise returns the status in 'else'.

    Once the script has held, it is not asked again until the child has succeeded or failed.
    """

    ports = (
        Input("if", Program, description="The script that must hold.", parse=parse_script),
        Input("else", Status, FAILURE, "The result when it does not.", parse=parse_result),
    )
    saved_attributes = ("_open",)
    _open = False

    def on_tick(self) -> Status:
        if not self._open and not self.read("if").holds(self.blackboard):
            return self.read("else")
        self._open = True
        status = self.child.execute()
        self._open = status not in FINISHED
        return status
