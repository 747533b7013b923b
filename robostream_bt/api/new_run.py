"""Starts a run."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import (
    EXECUTIVE_TREE,
    check_relations,
    examples,
    load_predicates,
    node_registry,
    open_backend,
)
from robostream_bt.engine import load_tree
from robostream_bt.errors import InputError, choices
from robostream_bt.execution.context import Operator
from robostream_bt.executive import Executive
from robostream_bt.goals import parse_goal
from robostream_bt.goals.request import GoalRequest
from robostream_bt.nodes.composing import Mission
from robostream_bt.robot import Backend
from robostream_bt.runs.checkpoint import Resumption
from robostream_bt.runs.journal import FILE_NAME, Journal, unused_directory
from robostream_bt.runs.launch import Launch
from robostream_bt.runs.result import Result, write_report
from robostream_bt.settings import load_settings
from robostream_bt.tasks import NamedTask, WorldTask, find_task, named_tasks

#: The name of a task or example, the path of an XML file, the root of a tree, or None for a goal alone.
Runnable = str | Path | Behaviour | None


@dataclass
class Run:
    """A run that is checked and connected, and has not yet moved.

    Attributes:
        executive: has ``halt()`` and ``command()``, and the ``journal`` to subscribe to.
        report: after ``execute``, what ``--json`` prints: the result, with a simulator's true poses.
    """

    executive: Executive
    tree: Path | Behaviour
    blackboard: Mapping[str, Any]
    origin: Launch | Resumption
    report: dict[str, Any] = field(default_factory=dict)

    def execute(self) -> Result:
        """Tick the tree until it ends. The arm is at rest afterwards."""
        result = self.executive.run(self.tree, self.blackboard, self.origin)
        self.report = self.executive.context.backend.annotate(result.to_json())
        if self.executive.journal.directory is not None:
            write_report(self.report, self.executive.journal.directory)
        return result


def run(what: Runnable = None, **options: Any) -> Result:
    """Run a task, a tree or a ``goal`` to its end. The options are those of ``open_run``."""
    with open_run(what, **options) as opened:
        return opened.execute()


@contextmanager
def open_run(
    what: Runnable = None,
    *,
    goal: str | GoalRequest | None = None,
    main: str | None = None,
    blackboard: Mapping[str, Any] | None = None,
    scene: str | Path | None = None,
    out: str | Path | None = None,
    operator: Operator | None = None,
    config: Path | None = None,
    connected: Backend | None = None,
    **settings: Any,
) -> Iterator[Run]:
    """Check all that can be checked, then open the backend. Raises InputError or ComponentError.

    Args:
        goal: relations, or a GoalRequest for a sentence or a picture. A tree finds it under ``{goal}``.
        main: which of an XML file's trees.
        blackboard: the keys that a tree starts with.
        scene: a scene file, for a simulator; or an outside simulator's task, for its world.
        out: the run directory; without one, nothing is written.
        operator: answers AskOperator.
        connected: an open backend to use, and leave open, in place of the one that the settings name.
        settings: any of Settings, such as ``seed``, ``cell`` or ``plugins``. They override the environment
            and the ``config`` file.
    """
    chosen, named = load_settings(settings, config), None
    request = GoalRequest(goal) if isinstance(goal, str) else goal
    predicates = load_predicates(chosen.plugins)
    if request and request.goal:
        parse_goal(request.goal, predicates)
    if isinstance(what, str) and (example := examples().get(what.lower())):
        named, what, scene = what.lower(), example.tree, scene or example.scene
        chosen = chosen.model_copy(update={"cell": chosen.cell or (example.cell and str(example.cell))})
    found = _named_task(what)
    hosted, task = (found, None) if isinstance(found, WorldTask) else (None, found)
    if hosted is not None and (scene or connected):
        raise InputError(f"'{what}' brings its own simulator and scene; leave out --scene")
    if hosted is None and isinstance(elsewhere := scene and find_task(str(scene)), WorldTask):
        hosted = elsewhere
    if what is None or found is not None:
        _expect_goal_alone(found is not None or request is not None, main, blackboard)
        tree: Path | Behaviour = EXECUTIVE_TREE
        launch = Launch(str(tree), task=str(what).lower() if found else None)
    elif isinstance(what, Behaviour):
        check_relations(what, predicates)
        tree, launch = Mission(what), Launch(mission=True)
    else:
        root = load_tree(what, node_registry(chosen.plugins), main, given=_entries(blackboard, request))
        tree, launch = Mission(root), Launch(str(what), main, mission=True, task=named)
        blackboard = {**root.blackboard, **(blackboard or {})}  # over its ports' defaults
    directory = None if out is None else unused_directory(Path(out))
    with ExitStack() as stack:
        if directory is not None and not directory.exists():
            stack.callback(_remove_if_unused, directory)
        journal = stack.enter_context(closing(Journal(directory)))
        cell = None
        if hosted is not None:
            world = hosted.open(chosen)
            backend, chosen = stack.enter_context(closing(world.backend)), world.settings
            cell, request = None if chosen.cell else world.cell, request or world.request
            _expect_goal_alone(request is not None or launch.mission, None, None)
        else:
            setting = scene or (task and task.scene(chosen.seed))
            backend = connected or stack.enter_context(closing(open_backend(chosen, setting, directory)))
            if task is not None and request is None:
                folder = directory or Path(stack.enter_context(TemporaryDirectory()))
                request = task.request(chosen.seed, backend, folder)
        executive = stack.enter_context(closing(Executive(backend, chosen, journal, cell=cell)))
        executive.context.operator = operator
        yield Run(executive, tree, _entries(blackboard, request), launch)


def _remove_if_unused(directory: Path) -> None:
    """Of a run that never began, in a directory that was made for it."""
    if not any(directory.glob(f"{FILE_NAME}*")):
        shutil.rmtree(directory, ignore_errors=True)


def _entries(blackboard: Mapping[str, Any] | None, request: GoalRequest | None) -> dict[str, Any]:
    goal = {key: value for key, value in asdict(request).items() if value} if request else {}
    return {**(blackboard or {}), **goal}


def _named_task(what: Runnable) -> NamedTask | None:
    if not isinstance(what, str) or Path(what).suffix.lower() == ".xml":
        return None
    if (task := find_task(what)) is None:
        listed = choices(what, [*named_tasks(), *examples()])
        raise InputError(f"'{what}' is neither a task nor an .xml file; {listed}")
    return task


def _expect_goal_alone(has_goal: bool, main: str | None, blackboard: Mapping[str, Any] | None) -> None:
    if not has_goal:
        raise InputError("give a task, a tree file, or a goal (--goal, --say or --goal-image)")
    if main or blackboard:
        raise InputError("--main and --set go with a tree file")
