"""A robot, its memory and its journal, in which many runs happen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.errors import InputError
from robostream_bt.executive.core import Executive
from robostream_bt.executive.run import Run, RunSpec
from robostream_bt.goals.request import GoalRequest
from robostream_bt.runs.result import Result


@dataclass(frozen=True)
class Session:
    """Runs goals and trees one after another. Each starts with a look, and with all that is remembered.

    Attributes:
        executive: has ``halt()`` and ``command()``, and the ``journal`` to subscribe to.
    """

    executive: Executive

    def run(self, tree: str | Path | Behaviour | None = None, **options: Any) -> Result:
        """Run a tree or a ``goal`` to its end. The options are those of ``prepare``."""
        return self.prepare(tree, **options).execute()

    def prepare(
        self,
        tree: str | Path | Behaviour | None = None,
        *,
        goal: str | GoalRequest | None = None,
        main: str | None = None,
        blackboard: Mapping[str, Any] | None = None,
    ) -> Run:
        """Check an XML file, a tree's root or a goal, and move nothing. Raises InputError."""
        if tree is None and goal is None:
            raise InputError("give a tree or a goal")
        spec = RunSpec.of(tree, goal, main, blackboard, self.executive.context.settings.plugins)
        return Run(self.executive, spec)
