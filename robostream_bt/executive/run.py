"""One goal or tree, from its checks to its report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import EXECUTIVE_TREE, check_relations, load_predicates, node_registry
from robostream_bt.engine import load_tree
from robostream_bt.errors import InputError
from robostream_bt.executive.core import Executive
from robostream_bt.goals import parse_goal
from robostream_bt.goals.request import GoalRequest
from robostream_bt.nodes.composition import Mission
from robostream_bt.runs.checkpoint import Resumption
from robostream_bt.runs.launch import Launch
from robostream_bt.runs.result import Result, write_report


@dataclass(frozen=True)
class RunSpec:
    """A tree, its first entries, and how to build it again or where an earlier process left it."""

    tree: Path | Behaviour
    blackboard: Mapping[str, Any]
    origin: Launch | Resumption

    @classmethod
    def of(
        cls,
        tree: str | Path | Behaviour | None,
        goal: str | GoalRequest | None,
        main: str | None,
        blackboard: Mapping[str, Any] | None,
        plugins: Sequence[str],
        task: str | None = None,
    ) -> RunSpec:
        """A user's tree under a Mission, or with None the executive's own loop. Raises InputError."""
        asked, predicates = _entries(goal), load_predicates(plugins)
        entries = {**(blackboard or {}), **asked}
        if "goal" in asked:
            parse_goal(asked["goal"], predicates)
        if tree is None:
            if main or blackboard:
                raise InputError("--main and --set go with a tree file")
            return cls(EXECUTIVE_TREE, entries, Launch(str(EXECUTIVE_TREE), task=task))
        if isinstance(tree, Behaviour):
            check_relations(tree, predicates)
            return cls(Mission(tree), entries, Launch(mission=True))
        root = load_tree(tree, node_registry(plugins), main, given=entries)
        launch = Launch(str(tree), main, mission=True, task=task)
        return cls(Mission(root), {**root.blackboard, **entries}, launch)

    def with_goal(self, goal: GoalRequest | None) -> RunSpec:
        return replace(self, blackboard={**self.blackboard, **_entries(goal)})


@dataclass
class Run:
    """A run that is checked and connected, and has not yet moved.

    Attributes:
        executive: has ``halt()`` and ``command()``, and the ``journal`` to subscribe to.
        report: after ``execute``, what ``--json`` prints: the result, with a simulator's true poses.
    """

    executive: Executive
    spec: RunSpec
    report: dict[str, Any] = field(default_factory=dict)

    def execute(self) -> Result:
        """Tick the tree until it ends. The arm is at rest afterwards."""
        if self.report:
            raise RuntimeError("this run has ended; open another")
        context = self.executive.context
        result = self.executive.run(self.spec.tree, self.spec.blackboard, self.spec.origin)
        report = context.backend.annotate(context.result.to_json())  # a backend counts the session's steps
        self.report = report | {"steps": report["steps"][result.earlier_steps :]}
        if context.journal.directory is not None:
            write_report(self.report, context.journal.directory)
        return result


def _entries(goal: str | GoalRequest | None) -> dict[str, Any]:
    request = GoalRequest(goal) if isinstance(goal, str) else goal
    return {key: value for key, value in asdict(request).items() if value} if request else {}
