"""The root that a user's tree runs under."""

from __future__ import annotations

from py_trees.behaviour import Behaviour

from robostream_bt.engine import Blackboard, Inverter, Macro, Node, NodeError, Sequence, Status
from robostream_bt.engine.context import Context as TreeContext
from robostream_bt.errors import InputError
from robostream_bt.nodes import NODES
from robostream_bt.nodes.bases import RobotNode
from robostream_bt.nodes.composition.library import TREES, Look


class Mission(RobotNode, Sequence):
    """Looks once, so that any node can come first, and then runs the tree.

    If the tree fails, the run's reason names the node of the user's that caused it, and says why.
    """

    def __init__(self, tree: Behaviour) -> None:
        super().__init__(Look(name="first look"), tree, name="task")
        self._nodes: dict[str, Node] = {}
        self._failures: dict[str, tuple[str, str]] = {}  # by a running parent's path: a failed path, and why

    def attach(self, context: TreeContext, blackboard: Blackboard, parent_path: str = "") -> None:
        super().attach(context, blackboard, parent_path)
        self._nodes = {node.path: node for node in self.iterate() if isinstance(node, Node)}
        context.subscribers += (self._note,)

    def on_tick(self) -> Status:
        try:
            status = super().on_tick()
        except NodeError as error:
            if isinstance(cause := error.__cause__, InputError) and cause.file is None:
                raise self._located(error.path, cause.cause) from error
            raise
        if status is Status.FAILURE:
            (path, why), culprit = self._failures[self.path], self.context.culprit
            self.explain(str(self._located(path, why or _bare_reason(self._nodes[path]))))
            self.context.culprit = culprit if culprit and culprit.startswith(f"{path}/") else path
        return status

    def _note(self, path: str, status: Status, message: str) -> None:
        """Hand each failure up to the parent. A parent's is its latest child's that came with a reason."""
        if status is Status.RUNNING or path not in self._nodes:
            return
        below, parent = self._failures.pop(path, None), path.rpartition("/")[0]
        if status is Status.FAILURE:
            if isinstance(self._nodes[path], NODES):  # the loop's leaves keep one reason among them
                message = self.context.result.reason or message
            failure = (path, message) if below is None or isinstance(self._nodes[path], Macro) else below
            if failure[1] or parent not in self._failures:
                self._failures[parent] = failure

    def _located(self, path: str, why: str) -> InputError:
        """``why``, at the node that the user wrote: not within a macro or a library's tree."""
        steps = path.split("/")
        trail = [self._nodes["/".join(steps[:depth])] for depth in range(2, len(steps) + 1)]
        node = next(filter(_hides_its_nodes, trail), trail[-1])
        return InputError(f"node {node.path}: {why}", *(node.origin or (None, None)))


def _hides_its_nodes(node: Node) -> bool:
    origins = (child.origin for child in node.children)
    return isinstance(node, Macro) or any(origin and origin[0].parent == TREES for origin in origins)


def _bare_reason(node: Node) -> str:
    if isinstance(node, Inverter):
        return node.child.feedback_message or f"{node.child.name} succeeded"
    return "it failed, and gave no reason"
