"""``robostream run``."""

from __future__ import annotations

from typing import Annotated

import typer
from rich.console import Console
from rich.prompt import Prompt
from rich.text import Text

from robostream_bt.api import open_run
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import METHOD, MODEL, ROBOT, Flags, with_flags
from robostream_bt.cli.operator import has_terminal, terminal_operator
from robostream_bt.cli.panels import Panel
from robostream_bt.engine import runnable_trees
from robostream_bt.goals.request import GoalRequest
from robostream_bt.inspector.terminal import printable
from robostream_bt.runs.directory import unused_directory


@with_flags(
    *ROBOT, "cell", "signals", "motion", "realtime", "plan_only", "approve", *MODEL, *METHOD, "plugins"
)
def run(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[TASK | TREE.xml]",
            help="A name from 'robostream tasks', or a tree file. Leave it out to give only a goal.",
        ),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(
            metavar="RELATIONS",
            help="What must hold in the end, such as 'on(red cube, blue cube)'.",
            rich_help_panel=Panel.GOAL,
        ),
    ] = None,
    say: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="An instruction in English, such as 'put the red cube in the tray'.",
            rich_help_panel=Panel.GOAL,
        ),
    ] = None,
    goal_image: Annotated[
        str | None,
        typer.Option(
            metavar="PNG",
            help="A picture of the wanted arrangement, taken by the robot's camera.",
            rich_help_panel=Panel.GOAL,
        ),
    ] = None,
    goal_depth: Annotated[
        str | None,
        typer.Option(
            metavar="PNG", help="That picture's depth image, if you have it.", rich_help_panel=Panel.GOAL
        ),
    ] = None,
    main: options.MainOption = None,
    entries: options.SetOption = None,
    scene: options.SceneOption = None,
    after: options.AfterOption = None,
    web: run_monitor.WebOption = False,
    port: run_monitor.PortOption = None,
    groot: run_monitor.GrootOption = None,
    paused: run_monitor.PausedOption = False,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    out: options.OutOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run a named task or a tree, or reach a goal that you give.

    robostream run tower-three --web
    robostream run --scene scene.yaml --say "put the red cube on the blue cube"
    robostream run task.xml --cell cell.yaml --backend ros --robot fr3
    """
    given, directory = (goal, say, goal_image, goal_depth), unused_directory(out)
    opening = open_run(
        what,
        goal=GoalRequest(*given) if any(part is not None for part in given) else None,
        main=main or _chosen_tree(what),
        blackboard=options.assignments("--set", entries),
        scene=scene,
        after=after,
        out=directory,
        operator=terminal_operator(),
        config=config,
        **flags,
    )
    run_monitor.drive(opening, directory, run_monitor.ViewOptions(as_json, web, port, groot, paused))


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
