"""Ticks trees under py_trees_ros where it is installed, so that its watcher and viewer attach."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status as PyStatus

from robostream_bt.engine import Status, Tree
from robostream_bt.ros.packages import is_installed

_SHOWN = {Status.RUNNING: PyStatus.RUNNING, Status.FAILURE: PyStatus.FAILURE}


class _Root(Behaviour):
    """The one root that py_trees_ros knows. Each task's tree goes under it, so watchers stay attached."""

    def __init__(self) -> None:
        super().__init__("robostream")
        self.tree: Tree | None = None
        self.result = Status.IDLE

    def update(self) -> PyStatus:
        assert self.tree is not None
        self.result = self.tree.tick()
        return _SHOWN.get(self.result, PyStatus.SUCCESS)

    def tick(self) -> Iterator[Behaviour]:
        self.status = self.update()
        assert self.tree is not None
        yield from (node for node in self.tree.nodes if node.state is not Status.IDLE)
        yield self

    def tip(self) -> Behaviour | None:
        return next(filter(None, (child.tip() for child in self.children)), None) or super().tip()


class Host:
    """An ``Executive.host``. Every behaviour's ``setup`` gets the ROS ``node``, as py_trees_ros's expect."""

    def __init__(self, node: Any) -> None:
        self._node, self._root = node, _Root()
        self._outer: Any = None
        if is_installed("py_trees_ros"):
            from py_trees_ros.trees import BehaviourTree

            # Its ``shutdown`` is never called, since that would destroy the node.
            self._outer = BehaviourTree(self._root)
            self._outer.setup(node=node)

    def setup(self, tree: Tree) -> None:
        tree.setup(node=self._node)
        self._root.tree, self._root.children, tree.root.parent = tree, [tree.root], self._root

    def tick(self, tree: Tree) -> Status:
        if self._outer is None:
            return tree.tick()
        self._outer.tick()
        return self._root.result
