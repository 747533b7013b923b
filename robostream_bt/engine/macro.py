"""A node that is written as one tag and runs as a whole tree."""

from __future__ import annotations

import abc
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.engine.adapter import as_node
from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.builtin.subtree import subtree_blackboard
from robostream_bt.engine.node import Node
from robostream_bt.engine.status import FINISHED, Status


class Macro(Node):
    """An action to editors, the checker and dry runs; to the running tree, the nodes that ``expand`` gives.

    They have a blackboard of their own, on which each of the macro's ports is a key.
    """

    def __init__(self, /, *, name: str | None = None, **settings: Any) -> None:
        super().__init__(name=name, **settings)
        self.child = as_node(self.expand())
        self.child.parent, self.children = self, [self.child]

    @abc.abstractmethod
    def expand(self) -> Behaviour:
        """Build the tree that this node stands for."""

    def on_tick(self) -> Status:
        self.set_running()
        status = self.child.execute()
        if status in FINISHED:
            self.child.halt()
        return status

    def _blackboard_of_children(self) -> Blackboard:
        model = self.model()
        given = {port.name: value for port, value in model.with_defaults(self.settings) if value is not None}
        return subtree_blackboard(self.blackboard, given, model)
