"""Nodes that react when a key of the blackboard is written."""

from __future__ import annotations

from typing import ClassVar

from robostream_bt.engine.kinds import Decorator
from robostream_bt.engine.node import Node
from robostream_bt.engine.ports import Input
from robostream_bt.engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status


class Watcher(Node):
    """Base of the nodes whose port names a key to watch, and does not read it."""

    ports = (Input("entry", object, description="The key to watch, with or without braces."),)
    saved_attributes: ClassVar[tuple[str, ...]] = ("_revision",)
    _revision = 0

    def _was_written(self) -> bool:
        """Whether the key has been written since this node last asked."""
        revision = self.blackboard.revision(self.wiring.keys.get("entry") or self.read("entry"))
        seen, self._revision = self._revision, revision
        return revision not in (0, seen)


class WasEntryUpdated(Watcher):
    """Succeeds if a key has been written since this node's last tick, even with the same value."""

    def on_tick(self) -> Status:
        return SUCCESS if self._was_written() else FAILURE


class _OnUpdate(Watcher, Decorator):
    _otherwise: ClassVar[Status]
    saved_attributes = ("_revision", "_child_running")
    _child_running = False

    def on_tick(self) -> Status:
        if not self._child_running and not self._was_written():
            return self._otherwise
        status = self.child.execute()
        self._child_running = status is RUNNING
        return status

    def on_halted(self) -> None:
        self._child_running = False


class SkipUnlessUpdated(_OnUpdate):
    """Runs its child if a key has been written since the last time, and otherwise skips."""

    _otherwise = SKIPPED


class WaitValueUpdate(_OnUpdate):
    """Returns RUNNING until a key has been written since the last time, then runs its child."""

    _otherwise = RUNNING
