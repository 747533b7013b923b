"""Ordinary py_trees behaviours as nodes of a tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status as PyStatus
from py_trees.composites import Composite
from py_trees.decorators import Decorator

from robostream_bt.engine.node import Node
from robostream_bt.engine.status import FAILURE, IDLE, RUNNING, SUCCESS, Kind, Status
from robostream_bt.errors import InputError

_STATE = {
    PyStatus.INVALID: IDLE,
    PyStatus.RUNNING: RUNNING,
    PyStatus.SUCCESS: SUCCESS,
    PyStatus.FAILURE: FAILURE,
}


class Adapter(Node):
    """Stands for the py_trees ``behaviour`` in a tree, and gives it a path and a state.

    A py_trees composite goes on ticking and stopping its own children. Their adapters only mirror them.
    """

    def __init__(self, behaviour: Behaviour, /, **conditions: Any) -> None:
        super().__init__(name=behaviour.name, **conditions)
        self.behaviour = behaviour
        self.node_id = type(behaviour).__name__
        if isinstance(behaviour, Composite | Decorator):
            self.kind = Kind.CONTROL if isinstance(behaviour, Composite) else Kind.DECORATOR
        self.children = [child if isinstance(child, Node) else Adapter(child) for child in behaviour.children]
        self._mirrors = {mirror.behaviour: mirror for mirror in self._mirrors_below()}
        if behaviour.parent is None:
            behaviour.parent = self

    def on_tick(self) -> Status:
        if self.children:
            self.set_running()
        for ticked in self.behaviour.tick():
            if ticked in self._mirrors:
                self._mirrors[ticked]._reflect()
        self._reflect_all()
        if self.behaviour.status is PyStatus.INVALID:
            raise ValueError("its update() returned no status")
        return _STATE[self.behaviour.status]

    def on_halted(self) -> None:
        self.behaviour.stop(PyStatus.INVALID)
        self._reflect_all()

    def setup(self, **arguments: Any) -> None:
        self.behaviour.setup(**arguments)

    def shutdown(self) -> None:
        self.behaviour.shutdown()

    def _children_to_halt(self) -> list[Node]:
        return []

    def _mirrors_below(self) -> Iterator[Adapter]:
        for child in self.children:
            if isinstance(child, Adapter):
                yield child
                yield from child._mirrors.values()

    def _reflect(self) -> None:
        self.feedback_message = self.behaviour.feedback_message
        self.set_state(_STATE[self.behaviour.status])

    def _reflect_all(self) -> None:
        self.feedback_message = self.behaviour.feedback_message
        for mirror in self._mirrors.values():
            mirror._reflect()


def as_node(behaviour: Behaviour) -> Node:
    """``behaviour`` itself if it is a Node, or else its Adapter."""
    if not isinstance(behaviour, Behaviour):
        raise TypeError(f"a child must be a node or a py_trees behaviour, not {behaviour!r}")
    if isinstance(behaviour, Node):
        return behaviour
    if behaviour.parent is not None:
        raise InputError(f"'{behaviour.name}' is already a child of '{behaviour.parent.name}'")
    return Adapter(behaviour)
