"""A tree that can be ticked, halted, watched and saved."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine import snapshot
from robostream_bt.engine.adapter import as_node
from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.context import Context, NodeError, Subscriber
from robostream_bt.engine.limits import MAX_DEPTH
from robostream_bt.engine.node import Node
from robostream_bt.engine.ports import key_in
from robostream_bt.engine.status import IDLE, RUNNING, Status
from robostream_bt.engine.templates import KEY
from robostream_bt.engine.values import as_written
from robostream_bt.errors import InputError


class Tree:
    """Joins the nodes under ``root`` to their services, clock and blackboard.

    ``nodes`` lists them depth first. Each is a Node: a py_trees behaviour appears as its Adapter.
    ``blackboard`` starts as a copy of the mapping given. Any thread may call the methods; they take turns.
    """

    def __init__(
        self,
        root: Behaviour,
        services: Any = None,
        clock: Callable[[], float] = time.monotonic,
        blackboard: Mapping[str, Any] | None = None,
    ) -> None:
        self.root = as_node(root)
        if self.root.path:
            raise InputError(f"'{self.root.name}' is already part of a tree; load or build it again")
        self.nodes = [node for node, _ in _walk(self.root)]
        self.blackboard = Blackboard({**self.root.blackboard, **(blackboard or {})})
        self._context = Context(services, clock, self.blackboard)
        self.root.attach(self._context, self.blackboard)
        self._lock = threading.RLock()
        self._busy = False
        self._halt_wanted = False

    def tick(self) -> Status:
        """Tick exactly once. After any result but RUNNING, the next tick starts the tree anew.

        If a node raises, every running node is halted and NodeError is raised.
        """
        with self._lock:
            if self._busy:
                raise RuntimeError("a tree cannot be ticked from within its own tick or halt")
            self._busy = True
            try:
                status = self.root.execute()
            except BaseException as error:
                for further in self._halt_all():
                    error.add_note(f"while halting: {further}")
                raise
            finally:
                self._busy = False
            if status is not RUNNING or self._halt_wanted:
                self.halt()
            return status

    def halt(self) -> None:
        """Stop every running node, once. Called from within a tick, it takes effect as the tick ends.

        A node that raises does not keep the others from stopping; its error is raised afterwards.
        """
        with self._lock:
            if self._busy:
                self._halt_wanted = True
            elif errors := self._halt_all():
                raise errors[0]

    def setup(self, **arguments: Any) -> None:
        """Call every node's py_trees ``setup``, for behaviours that need it before their first tick."""
        for node in self.nodes:
            try:
                node.setup(**arguments)
            except Exception as error:
                raise NodeError(node.path, error) from error

    def shutdown(self) -> None:
        """Halt, then call every node's py_trees ``shutdown``."""
        self.halt()
        for node in self.nodes:
            node.shutdown()

    def subscribe(self, callback: Subscriber) -> Callable[[], None]:
        """Call ``callback(path, status, feedback_message)`` on each change. Returns what unsubscribes."""

        def unsubscribe() -> None:
            self._context.subscribers = tuple(
                other for other in self._context.subscribers if other is not callback
            )

        self._context.subscribers += (callback,)
        return unsubscribe

    def intercept(self, callback: Callable[[Node], None] | None) -> None:
        """Call ``callback(node)`` before any node starts. The tick waits for it, as at a breakpoint."""
        self._context.interceptor = callback

    def describe(self) -> list[dict[str, Any]]:
        """The structure as JSON data, depth first.

        ``ports`` are a node's settings as they were written, and ``keys`` the scope and name of the
        blackboard entry that each wired port leads to, as does each ``{key}`` within a port's text.
        """
        return [
            {
                "path": node.path,
                "id": node.node_id,
                "name": node.name,
                "kind": node.kind.value,
                "depth": depth,
                "ports": {name: as_written(value) for name, value in node.settings.items()},
                "keys": _keys(node),
            }
            for node, depth in _walk(self.root)
        ]

    def save(self, encode: Callable[[Any], Any] | None = None) -> dict[str, Any]:
        """The nodes' progress and the blackboards as JSON data. Call it between ticks.

        ``encode`` makes JSON data of any other value on a blackboard, or raises TypeError. The keys of
        values that stay unsaved are listed under ``"unsaved"``.
        """
        with self._lock:
            return snapshot.take(self.nodes, encode)

    def restore(self, saved: Mapping[str, Any], decode: Callable[[Any], Any] | None = None) -> None:
        """Take up what ``save`` gave, in a tree of the same structure that is not running.

        A running action whose ``save`` gave nothing starts again, as does a running py_trees behaviour.
        """
        with self._lock:
            snapshot.apply(self.nodes, saved, decode)

    def _halt_all(self) -> list[Exception]:
        # After an exception a node may run below one that does not, so each is looked at.
        errors = []
        self._busy = True
        try:
            for node in self.nodes:
                while node.state is not IDLE:
                    try:
                        node.halt()
                    except Exception as error:
                        errors.append(error)
        finally:
            self._busy = self._halt_wanted = False
        return errors


def _keys(node: Node) -> dict[str, list[str]]:
    keys = dict(node.wiring.keys)
    for port, setting in node.settings.items():  # A subtree's ports are not wired, but remapped.
        if isinstance(setting, str) and port not in keys and not port.startswith("_"):
            whole = key_in(setting, port)
            keys |= {port: whole} if whole else {match[0]: match[1] for match in KEY.finditer(setting)}
    places = {port: node.blackboard.locate(key) for port, key in keys.items()}
    return {port: [board.scope, name] for port, (board, name) in places.items()}


def _walk(root: Node) -> Iterator[tuple[Node, int]]:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth >= MAX_DEPTH:
            raise InputError(f"the tree is nested deeper than the limit of {MAX_DEPTH}")
        yield node, depth
        pending += [(child, depth + 1) for child in reversed(node.children)]
