"""``robostream resume``, ``replay`` and ``control``: the commands that act on an existing run."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt import api
from robostream_bt.api.resumption import AlreadyDone
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import MODEL, Flags, with_flags
from robostream_bt.cli.operator import terminal_operator
from robostream_bt.inspector.terminal import printable
from robostream_bt.runs.control import COMMANDS
from robostream_bt.runs.remote import send
from robostream_bt.runs.result import read_report

ChangesOption = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="SETTING=VALUE", help="A setting that is to differ from the run's own."),
]


@with_flags("realtime", "approve", *MODEL, "no_fallback")
def resume(
    directory: options.RunDirArgument,
    changes: ChangesOption = None,
    web: run_monitor.WebOption = False,
    port: run_monitor.PortOption = None,
    groot: run_monitor.GrootOption = None,
    paused: run_monitor.PausedOption = False,
    *,
    flags: Flags,
    as_json: options.JsonOption = False,
) -> None:
    """Carry on a run that was killed, halted or has failed: look again, and repeat no finished step."""
    settings = {**options.assignments("--with", changes), **flags}
    opening = api.open_resume(directory, None, blackboard=None, operator=terminal_operator(), **settings)
    try:
        run_monitor.drive(opening, directory, run_monitor.Watching(as_json, web, port, groot, paused))
    except AlreadyDone as done:
        console, result = (
            Console(stderr=as_json, highlight=False),
            replace(done.result, run_dir=str(directory)),
        )
        console.print("This run had already succeeded, so nothing moved.")
        run_monitor.summarise(result, None, console)
        if as_json:
            print(json.dumps(read_report(result)))


def replay(
    directory: options.RunDirArgument, changes: ChangesOption = None, as_json: options.JsonOption = False
) -> None:
    """Run the executive again on a run's record, with no robot or model, and compare its decisions."""
    found = api.replay(directory, None, blackboard=None, **options.assignments("--with", changes))
    console, confirmed = Console(stderr=as_json, highlight=False), f"{found.decisions:,} decisions"
    if found.other_version:
        note = f"This run was recorded by another version, {printable(found.other_version)}"
        console.print(Text(f"{note}, whose decisions may differ from this one's.", "yellow"), soft_wrap=True)
    if found.altered_frames:
        frames = ", ".join(found.altered_frames)
        console.print(Text(f"Changed since it was recorded: {printable(frames)}", "yellow"), soft_wrap=True)
    if found.identical:
        console.print(Text.assemble(("Identical: ", "bold green"), f"all {confirmed} are as recorded."))
    else:
        words = printable(str(found.divergence))
        console.print(Text.assemble((f"Diverged after {confirmed}: ", "bold red"), words), soft_wrap=True)
    if as_json:
        print(json.dumps(found.to_json()))
    raise typer.Exit(found.result.exit_status)


def control(
    directory: options.RunDirArgument,
    command: Annotated[
        str, typer.Argument(help=", ".join(f"{name} {takes}".strip() for name, takes in COMMANDS.items()))
    ],
    argument: Annotated[str, typer.Argument(show_default=False)] = "",
) -> None:
    """Send a live run a command, from another terminal."""
    send(directory, command, argument)
