"""``robostream run``."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt import plugins
from robostream_bt.catalogue import EXECUTIVE_TREE
from robostream_bt.cli import options
from robostream_bt.errors import InputError, choices
from robostream_bt.executive import Executive
from robostream_bt.goals.request import GoalRequest
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.robot import BackendOptions, load_robot
from robostream_bt.runs.journal import unused_directory
from robostream_bt.runs.picture import draw_run
from robostream_bt.runs.result import Result
from robostream_bt.settings import load_settings
from robostream_bt.tasks import NamedTask, named_tasks

_GOAL = "Goal"


def run(
    what: Annotated[
        str | None,
        typer.Argument(metavar="[TASK | TREE.xml]", help="A name from 'robostream tasks', or a tree file."),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(metavar="RELATIONS", help="Such as 'on(red cube, blue cube)'.", rich_help_panel=_GOAL),
    ] = None,
    say: Annotated[
        str | None, typer.Option(metavar="TEXT", help="An instruction in English.", rich_help_panel=_GOAL)
    ] = None,
    goal_image: Annotated[
        str | None,
        typer.Option(
            metavar="PNG", help="The wanted arrangement, from the robot's camera.", rich_help_panel=_GOAL
        ),
    ] = None,
    goal_depth: Annotated[
        str | None,
        typer.Option(metavar="PNG", help="That picture's depth, if you have it.", rich_help_panel=_GOAL),
    ] = None,
    scene: options.SceneOption = None,
    backend: options.BackendOption = None,
    robot: options.RobotOption = None,
    cell: options.CellOption = None,
    motion: options.MotionOption = None,
    seed: options.SeedOption = None,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Run a simulator no faster than a robot.")
    ] = False,
    planner: options.PlannerOption = None,
    endpoint: options.EndpointOption = None,
    model: options.ModelOption = None,
    no_fallback: options.NoFallbackOption = False,
    paper: options.PaperOption = False,
    no_stf_geometry: options.NoGeometryOption = False,
    no_cstg: options.NoCstgOption = False,
    plugin: options.PluginOption = None,
    config: options.ConfigOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run directory; by default a new one in runs/.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Reach a goal, or run a named task or a tree."""
    flags = {
        "backend": backend,
        "robot": robot,
        "cell": cell,
        "motion": motion,
        "seed": seed,
        "planner": planner,
    }
    flags |= {"endpoint": endpoint, "model": model, "realtime": realtime or None}
    off = options.switches(no_fallback, paper, no_stf_geometry, no_cstg)
    settings = load_settings({**flags, **off, "plugins": plugin or None}, config)
    given = (goal, say, goal_image, goal_depth)
    request = GoalRequest(*given) if what is None or any(part is not None for part in given) else None
    tree, task = _tree_or_task(what)
    arm, directory = load_robot(settings.robot), unused_directory(out)
    setting: object = scene
    if task is not None:
        its_scene, its_goal = task.prepare(settings.seed, arm, directory)
        setting, request = scene or its_scene, request or its_goal
    opener = plugins.load("backends", settings.backend)
    console = Console(stderr=as_json, highlight=False)
    with closing(opener(BackendOptions(arm, setting, settings.seed, settings.realtime, directory))) as opened:
        executive = Executive(opened, settings, directory)
        with _halting_on_signals(executive), watch(executive.journal, console):
            result = executive.run(tree, asdict(request) if request else None)
        report = opened.annotate(result.to_json())
    _summarise(result, None if executive.journal.failure else draw_run(directory), console)
    if as_json:
        print(json.dumps(report))
    raise typer.Exit(result.exit_status)


def _tree_or_task(what: str | None) -> tuple[Path, NamedTask | None]:
    if what is None:
        return EXECUTIVE_TREE, None
    if Path(what).suffix.lower() == ".xml":
        return Path(what), None
    tasks = named_tasks()
    if what.lower() not in tasks:
        raise InputError(f"'{what}' is neither a task nor an .xml file; {choices(what, tasks)}")
    return EXECUTIVE_TREE, tasks[what.lower()]


@contextmanager
def _halting_on_signals(executive: Executive) -> Iterator[None]:
    before = {
        number: signal.signal(number, lambda *_: executive.halt())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _summarise(result: Result, picture: Path | None, console: Console) -> None:
    steps = f"{len(result.steps)} step{'s' * (len(result.steps) != 1)}"
    if result.status == "success":
        grounds = {
            "observed": "the goal was seen to hold",
            "remembered": "the goal holds, in part from memory of what is hidden",
            "model": "only the model's word says so; nothing checked it",
            None: "the tree succeeded",
        }
        console.print(Text.assemble((f"Success in {steps}: ", "bold green"), grounds[result.verified]))
    else:
        title = {
            "halted": f"Halted after {steps}: ",
            "failure": f"Failed after {steps}: " if result.steps else "Nothing moved: ",
        }
        Console(stderr=True).print(
            Text.assemble((title[result.status], "bold red"), printable(result.reason or "")), soft_wrap=True
        )
    console.print(
        Text(f"Run directory: {result.run_dir}" + (f"\nPicture: {picture}" if picture else "")),
        soft_wrap=True,
    )
