"""``robostream resume``."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console

from robostream_bt import api
from robostream_bt.api.resumption import AlreadyDone
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import MODEL, Flags, with_flags
from robostream_bt.cli.operator import terminal_operator
from robostream_bt.runs.result import read_report


@with_flags("realtime", "approve", "signals", "plugins", *MODEL, "no_fallback")
def resume(
    directory: options.RunDirArgument,
    changes: options.ChangesOption = None,
    recover: Annotated[
        bool,
        typer.Option("--recover", help="Reset the arm's reflex or protective stop. Clear its cause first."),
    ] = False,
    web: run_monitor.WebOption = False,
    port: run_monitor.PortOption = None,
    groot: run_monitor.GrootOption = None,
    paused: run_monitor.PausedOption = False,
    *,
    flags: Flags,
    as_json: options.JsonOption = False,
) -> None:
    """Carry on a run that was halted, was killed or failed. No finished step is repeated."""
    settings = {**options.assignments("--with", changes), **flags}
    opening = api.open_resume(
        directory, None, blackboard=None, operator=terminal_operator(), recover=recover, **settings
    )
    try:
        run_monitor.drive(opening, directory, run_monitor.ViewOptions(as_json, web, port, groot, paused))
    except AlreadyDone as done:
        console, result = (
            Console(stderr=as_json, highlight=False),
            replace(done.result, run_dir=str(directory)),
        )
        console.print("This run had already succeeded, so nothing moved.")
        run_monitor.summarise(result, None, console)
        if as_json:
            print(json.dumps(read_report(result)))
