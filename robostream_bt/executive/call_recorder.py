"""Journals what each call of a user's node did, so that a replay need not make it."""

from __future__ import annotations

import copy
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from robostream_bt.engine import Node, Status, Tree
from robostream_bt.engine.snapshot import is_json
from robostream_bt.executive.user_nodes import UserMethod, user_methods
from robostream_bt.nodes import Context
from robostream_bt.runs.decisions import decision_in
from robostream_bt.runs.journal import Record

#: Where the objects come from that the executive's own nodes hand each other, such as a proposal.
_WORKINGS = tuple(f"robostream_bt.{name}" for name in ("nodes", "planning", "execution", "memory", "goals"))
_LARGEST_ARRAY = 10_000  # numbers; more are a picture or a cloud, which only other nodes of the user's read


class CallRecorder:
    """Writes a ``call`` record, unless the call went just as the one before it did.

    Its ``effects`` are in their order, each a list that begins with what it is:

    - ``execute`` or ``halt``, and the number of a child;
    - ``state``, and the one that the node took before it returned;
    - ``write``, a blackboard's scope, a key and a value;
    - ``jobs``, and how many it handed to the inbox;
    - ``explain``, the run's reason and the node that gave it;
    - ``act``: it moved the robot, changed memory or wrote one of the executive's own objects, which no record
      can stand in for.
    """

    def __init__(self, tree: Tree, context: Context) -> None:
        self._context = context
        self._counts = Counter[UserMethod]()
        self._last: dict[UserMethod, Record] = {}
        self._open: list[tuple[Node, list[Any] | None]] = []  # innermost last; None for a child's own turn
        self._jobs, self._reason = 0, self._explanation()
        methods = list(user_methods(tree))
        for method in methods:
            method.intercept(self._record)
        for parent in {method.node for method in methods if method.owner is method.node}:
            for number, child in enumerate(parent.children):
                for name in ("execute", "halt"):
                    UserMethod(child, child, name).intercept(partial(self._pass_to_child, parent, number))
        if methods:
            tree.blackboard.watchers.append(self._written)
            tree.subscribe(self._state_changed)

    def _record(self, method: UserMethod, call: Callable[[], Any]) -> Any:
        effects: list[Any] = []
        outcome: Record = {"effects": effects}
        node, journal = method.node, self._context.journal
        containers = {key: copy.deepcopy(value) for key, value in _wired_containers(node)}
        self._counts[method] += 1
        number = self._counts[method]
        journal.subscribe(listener := partial(self._heard, effects))
        try:
            with self._turn(node, effects):
                answer = call()
                for key, value in _wired_containers(node):
                    if containers.get(key, value) != value:  # it may have been changed in place
                        board, name = node.blackboard.locate(key)
                        if (written := ["write", board.scope, name, _as_data(value)]) not in effects:
                            effects.append(written)
            outcome["returned"] = answer.name if isinstance(answer, Enum) else None
            return answer
        except Exception as error:
            outcome["error"] = [type(error).__name__, str(error)]
            raise
        finally:
            journal.unsubscribe(listener)
            outcome["message"] = str(method.owner.feedback_message)
            if outcome != self._last.get(method):
                self._last[method] = outcome
                journal.write("call", path=node.path, method=method.name, number=number, **outcome)

    def _pass_to_child(self, parent: Node, number: int, method: UserMethod, call: Callable[[], Any]) -> Any:
        if self._open and self._open[-1][0] is parent:
            self._note(method.name, number)
        with self._turn(method.node, None):
            return call()

    @contextmanager
    def _turn(self, node: Node, effects: list[Any] | None) -> Iterator[None]:
        self._catch_up()
        self._open.append((node, effects))
        try:
            yield
        finally:
            self._catch_up()
            self._open.pop()

    def _note(self, *effect: Any) -> None:
        if self._open and (effects := self._open[-1][1]) is not None:
            self._catch_up()
            effects.append(list(effect))

    def _catch_up(self) -> None:
        """Note what gives no notice of itself."""
        jobs, reason = self._context.inbox.jobs, self._explanation()
        if self._open and (effects := self._open[-1][1]) is not None:
            effects += [["jobs", jobs - self._jobs]] * (jobs != self._jobs)
            effects += [["explain", *map(_as_data, reason)]] * (reason != self._reason)
        self._jobs, self._reason = jobs, reason

    def _explanation(self) -> tuple[str | None, str | None]:
        return self._context.result.reason, self._context.culprit

    def _written(self, scope: str, key: str, value: Any) -> None:
        if self._open and self._open[-1][1] is not None:
            if type(value).__module__.startswith(_WORKINGS):
                self._note("act")
            self._note("write", scope, key, _as_data(value))

    def _state_changed(self, path: str, state: Status, message: str) -> None:
        if self._open and self._open[-1][0].path == path:
            self._note("state", state.name)

    def _heard(self, effects: list[Any], record: Record) -> None:
        is_its_turn = self._open[-1][1] is effects
        if is_its_turn and record["type"] != "node" and decision_in(record) and ["act"] not in effects:
            self._note("act")


def _wired_containers(node: Node) -> Iterator[tuple[str, Any]]:
    for key in node.wiring.keys.values():
        if isinstance(value := node.blackboard.get(key), list | dict) and is_json(value):
            yield key, value


def _plain(value: Any) -> Any:
    is_small_array = isinstance(value, np.ndarray | np.generic) and value.size <= _LARGEST_ARRAY
    return value.tolist() if is_small_array else str(value)


def _as_data(value: Any) -> Any:
    """Arrays and tuples become lists, and other objects their text."""
    try:
        return json.loads(json.dumps(value, default=_plain, allow_nan=False))
    except (TypeError, ValueError, RecursionError):
        return str(value)
