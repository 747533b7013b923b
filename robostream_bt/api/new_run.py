"""Starts a session, or a run in a session of its own."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from py_trees.behaviour import Behaviour

from robostream_bt.catalogue import examples, open_backend
from robostream_bt.errors import InputError, suggestion
from robostream_bt.execution.context import Operator
from robostream_bt.executive import Executive, Run, RunSpec, Session
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend
from robostream_bt.runs.directory import Entry, remove_if_unused, unused_directory
from robostream_bt.runs.inheritance import inherited_from
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.launch import FOLDER as INPUTS
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings, load_settings
from robostream_bt.tasks import NamedTask, WorldTask, find_task, named_tasks, world_task

#: The name of a task or example, the path of an XML file, the root of a tree, or None for a goal alone.
Runnable = str | Path | Behaviour | None

_NOTHING_TO_RUN = (
    "give a task, a tree file, or a goal (--goal, --say or --goal-image). "
    "Try 'robostream run tower-three', or see 'robostream tasks'"
)


def run(what: Runnable = None, **options: Any) -> Result:
    """Run a task, a tree or a ``goal`` to its end. The options are those of ``open_run``."""
    with open_run(what, **options) as opened:
        return opened.execute()


@contextmanager
def open_session(
    *,
    scene: str | Path | None = None,
    after: str | Path | None = None,
    out: str | Path | None = None,
    operator: Operator | None = None,
    config: Path | None = None,
    connected: Backend | None = None,
    **settings: Any,
) -> Iterator[Session]:
    """Open the backend for any number of runs. Raises InputError or ComponentError.

    Args:
        scene: a scene file, for a simulator; or an outside simulator's task, for its world.
        after: the directory of an earlier run, whose memory it begins with. With no ``scene``, the embedded
            simulator's world is as that run left it.
        out: the run directory; without one, nothing is written.
        operator: answers AskOperator.
        connected: an open backend to use, and leave open, in place of the one that the settings name.
        settings: any of Settings, such as ``seed``, ``cell`` or ``plugins``. They override the environment
            and the ``config`` file.
    """
    with ExitStack() as stack:
        world = world_task(scene) or scene
        executive, _ = _connect(stack, load_settings(settings, config), world, out, connected, after)
        executive.context.operator = operator
        yield Session(executive)


@contextmanager
def open_run(
    what: Runnable = None,
    *,
    goal: str | GoalRequest | None = None,
    main: str | None = None,
    blackboard: Mapping[str, Any] | None = None,
    scene: str | Path | None = None,
    after: str | Path | None = None,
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
        scene, after, out, operator, config, connected, settings: as for ``open_session``.
    """
    chosen, name = load_settings(settings, config), None
    if isinstance(what, str) and (example := examples().get(what.lower())):
        name, what, scene = what.lower(), example.tree, scene or example.scene
        chosen = chosen.model_copy(update={"cell": chosen.cell or (example.cell and str(example.cell))})
    task = _named_task(what)
    world: object = world_task(scene) or scene
    if isinstance(task, WorldTask) and (scene or connected):
        raise InputError(f"'{what}' brings its own simulator and scene; leave out --scene")
    if what is None and goal is None:
        raise InputError(_NOTHING_TO_RUN)
    if task is not None:
        name, what = str(what).lower(), None
        world = task if isinstance(task, WorldTask) else world or task.scene(chosen.seed)
    spec = RunSpec.of(what, goal, main, blackboard, chosen.plugins, name)
    with ExitStack() as stack:
        executive, request = _connect(stack, chosen, world, out, connected, after)
        executive.context.operator = operator
        if goal is None:
            if task is not None and not isinstance(task, WorldTask) and not isinstance(world, WorldTask):
                folder = executive.journal.directory or Path(stack.enter_context(TemporaryDirectory()))
                request = task.request(chosen.seed, executive.context.backend, folder / INPUTS)
            if what is None and request is None:
                raise InputError(_NOTHING_TO_RUN)
            spec = spec.with_goal(request)
        yield Run(executive, spec)


def _connect(
    stack: ExitStack,
    settings: Settings,
    world: object,
    out: str | Path | None,
    connected: Backend | None,
    after: str | Path | None,
) -> tuple[Executive, GoalRequest | None]:
    """``world`` is a scene or an outside simulator's task. The latter may bring a goal."""
    directory, cell, request = None if out is None else unused_directory(Path(out)), None, None
    inherited, settings = (None, settings) if after is None else inherited_from(Path(after), settings)
    world = Path(after) if world is None and after and Path(after, Entry.SIMULATOR).is_dir() else world
    if directory is not None:
        stack.callback(remove_if_unused, directory, made=not directory.exists())
    journal = stack.enter_context(closing(Journal(directory)))
    if isinstance(world, WorldTask):
        opened = world.open(settings)
        backend, settings = stack.enter_context(closing(opened.backend)), opened.settings
        cell, request = None if settings.cell else opened.cell, opened.request
    else:
        backend = connected or stack.enter_context(closing(open_backend(settings, world, directory)))
    executive = stack.enter_context(closing(Executive(backend, settings, journal, cell=cell)))
    if inherited is not None:
        try:
            executive.inherit(inherited)
        except InputError as error:
            raise InputError(error.cause, Path(str(after), Entry.CHECKPOINT)) from None
    return executive, request


def _named_task(what: Runnable) -> NamedTask | None:
    if not isinstance(what, str) or Path(what).suffix.lower() == ".xml":
        return None
    if (task := find_task(what)) is None:
        raise InputError(f"'{what}' is neither a task nor an .xml file; {_instead_of(what)}")
    return task


def _instead_of(what: str) -> str:
    if Path(what).suffix.lower() in (".yaml", ".yml"):
        return "give a scene with --scene, a cell with --cell, or settings with --config"
    if "(" in what:
        return f"for a goal, write --goal {shlex.quote(what)}"
    if len(what.split()) > 2:
        return f"for an instruction, write --say {shlex.quote(what)}"
    return f"{suggestion(what, [*named_tasks(), *examples()])}'robostream tasks' lists the tasks"
