"""Stands in for a user's nodes in a replay, so that they command no device again."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable
from typing import Any

from py_trees.common import Status as PyStatus

from robostream_bt.engine import NodeError, Status, Tree
from robostream_bt.engine.snapshot import blackboards
from robostream_bt.executive.user_nodes import UserMethod, user_methods
from robostream_bt.nodes import Context
from robostream_bt.runs.journal import Record
from robostream_bt.runs.replay import Recording, recorded_error

_REMEDY = "if it reaches devices only through inbox.fetch, give its class 'ticked_in_replay = True'"


class CallPlayer:
    """Gives each call the effects and the answer that CallRecorder kept of it."""

    def __init__(self, recording: Recording, tree: Tree, context: Context) -> None:
        self._recording, self._context = recording, context
        self._boards = {board.scope: board for board in blackboards(tree.nodes)}
        self._counts = Counter[UserMethod]()
        self._last: dict[UserMethod, Record] = {}
        for method in user_methods(tree):
            if getattr(method.owner, "ticked_in_replay", False):
                continue
            method.intercept(self._play)
            if method.name == "on_tick":  # it makes no progress of its own to keep or take up
                UserMethod(method.node, method.node, "save").intercept(lambda *_: {})
                UserMethod(method.node, method.node, "restore").intercept(lambda *_: None)

    def _play(self, method: UserMethod, _: Callable[[], Any]) -> Any:
        self._counts[method] += 1
        path = method.node.path
        call = self._recording.call(path, method.name, self._counts[method]) or self._last.get(method)
        if call is None:
            if method.name in ("on_tick", "update"):
                self._recording.lack(f"no record of what the node {path} did", f"no way to know; {_REMEDY}")
            return None
        self._last[method], from_child = call, None
        for effect in call["effects"]:
            try:
                self._bring_about(method, effect)
            except NodeError as error:  # the record says whether the node let it pass
                from_child = error
        method.owner.feedback_message = call["message"]
        if "error" in call:
            raise from_child if from_child else recorded_error(*call["error"])
        return (PyStatus if method.name == "update" else Status).__members__.get(call.get("returned", ""))

    def _bring_about(self, method: UserMethod, effect: list[Any]) -> None:
        node, context = method.node, self._context
        match effect:
            case ["execute", number]:
                node.children[number].execute()
            case ["halt", number]:
                node.children[number].halt()
            case ["state", name]:
                node.set_state(Status[name])
            case ["write", scope, key, value]:
                self._boards[scope][key] = copy.deepcopy(value)
            case ["jobs", count]:
                self._recording.passed_over.update(context.inbox.reserve(count))
            case ["explain", reason, culprit]:
                context.result.reason, context.culprit = reason, culprit
            case _:
                acted = f"the node {node.path} work on the robot, memory or the executive's own objects"
                self._recording.diverge(acted, f"no way to follow without ticking it; {_REMEDY}")
                self._recording.stop()
