"""Keeps the journal up to date with a tree: its structure, its nodes' states and its blackboards."""

from __future__ import annotations

import json
from typing import Any

from robostream_bt.engine import Kind, Status, Tree
from robostream_bt.engine.snapshot import blackboards, is_json
from robostream_bt.runs.journal import Journal

_LONGEST_VALUE = 500  # characters


class TreeRecorder:
    """Begins with the tree as it stands, which after a resume may be part of the way through.

    A condition keeps its answer until its parent ends, so that a guard costs no records while it holds.
    """

    def __init__(self, tree: Tree, journal: Journal) -> None:
        self._journal, self._nodes = journal, {node.path: node for node in tree.nodes}
        self._running: dict[str, str] = {}  # the last message of each running leaf
        self._answers: dict[str, dict[str, tuple[Status, str]]] = {}  # of conditions, by their parent's path
        self._shown: dict[
            tuple[str, str], tuple[Any, Any]
        ] = {}  # each entry's value, and how it was recorded
        journal.write("tree", nodes=tree.describe())
        for board in blackboards(tree.nodes):
            for key, value in board.items():
                self._written(board.scope, key, value)
        for node in tree.nodes:
            if node.state is not Status.IDLE:
                self._changed(node.path, node.state, node.feedback_message)
        tree.subscribe(self._changed)
        tree.blackboard.watchers.append(self._written)

    def note_feedback(self) -> None:
        """Record what running nodes have newly said of their progress, and values that changed in place."""
        if self._journal.checkpoint_due:
            for (scope, key), (value, shown) in list(self._shown.items()):
                if _shown(value) != shown:
                    self._written(scope, key, value)
        for path, message in list(self._running.items()):
            if (now := self._nodes[path].feedback_message) != message:
                self._changed(path, Status.RUNNING, now)

    def _changed(self, path: str, status: Status, message: str) -> None:
        node = self._nodes.get(path)
        if node is not None and node.kind is Kind.CONDITION:
            answers = self._answers.setdefault(path.rpartition("/")[0], {})
            if status is Status.IDLE or answers.get(path) == (status, message):
                return
            answers[path] = status, message
        self._running.pop(path, None)
        if status is not Status.RUNNING:
            for condition, (_, said) in self._answers.pop(path, {}).items():
                self._journal.write("node", path=condition, status=Status.IDLE.name, message=str(said))
        elif node is not None and not node.children:
            self._running[path] = message
        self._journal.write("node", path=path, status=status.name, message=str(message))

    def _written(self, scope: str, key: str, value: Any) -> None:
        shown = _shown(value)
        self._shown[scope, key] = value, shown
        self._journal.write("board", scope=scope, key=key, value=shown)


def _shown(value: Any) -> Any:
    if is_json(value) and len(text := json.dumps(value)) <= _LONGEST_VALUE:
        return json.loads(text)
    text = str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
