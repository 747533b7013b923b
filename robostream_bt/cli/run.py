"""``robostream run``."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.prompt import Prompt
from rich.text import Text

from robostream_bt.api import open_run
from robostream_bt.cli import options
from robostream_bt.cli.flags import METHOD, MODEL, ROBOT, Flags, with_flags
from robostream_bt.cli.operator import has_terminal, terminal_operator
from robostream_bt.engine import runnable_trees
from robostream_bt.executive import Executive
from robostream_bt.goals.request import GoalRequest
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.runs.journal import unused_directory
from robostream_bt.runs.picture import draw_run
from robostream_bt.runs.result import Result

_GOAL = "Goal"


@with_flags(*ROBOT, "cell", "motion", "realtime", "approve", *MODEL, *METHOD, "plugins")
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
    main: options.MainOption = None,
    entries: options.SetOption = None,
    scene: options.SceneOption = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run directory; by default a new one in runs/.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Reach a goal, or run a named task or a tree."""
    given, directory = (goal, say, goal_image, goal_depth), unused_directory(out)
    console = Console(stderr=as_json, highlight=False)
    with open_run(
        what,
        goal=GoalRequest(*given) if any(part is not None for part in given) else None,
        main=main or _chosen_tree(what),
        blackboard=options.assignments("--set", entries),
        scene=scene,
        out=directory,
        operator=terminal_operator(),
        config=config,
        **flags,
    ) as opened:
        journal = opened.executive.journal
        with _halting_on_signals(opened.executive), watch(journal, console):
            result = opened.execute()
    _summarise(result, None if journal.failure else draw_run(directory), console)
    if as_json:
        print(json.dumps(opened.report))
    raise typer.Exit(result.exit_status)


def _chosen_tree(what: str | None) -> str | None:
    """Of a file's several trees and no main one, the user's choice. With no terminal, loading lists them."""
    if what is None or not has_terminal() or len(trees := runnable_trees(what)) < 2:
        return None
    console = Console(stderr=True, highlight=False)
    for tree_id, description in trees.items():
        console.print(Text.assemble((printable(tree_id), "bold"), f"  {printable(description)}"))
    try:
        return Prompt.ask("Which tree?", choices=list(trees), show_choices=False, console=console)
    except EOFError:
        return None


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
