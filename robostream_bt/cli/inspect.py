"""``robostream inspect``."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Annotated

import typer
from rich.console import Console

from robostream_bt.cli import options, run_monitor
from robostream_bt.inspector.web import launch
from robostream_bt.runs.journal import read_journal


def inspect(
    directory: options.RunDirArgument,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here; by default only this machine can connect.")
    ] = launch.LOOPBACK,
    port: Annotated[
        int | None, typer.Option(metavar="N", help=f"By default {launch.DEFAULT_PORT}, or else a free one.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Show a live or finished run in the browser, and control or resume it."""
    next(read_journal(directory), None)  # a wrong path or format is said here, not on an empty page
    with launch.page_server(directory, host, port) as page, suppress(KeyboardInterrupt):
        url = page.url
        typer.echo(f"Inspector: {url}\nCtrl-C ends the inspector, and leaves the run as it is.", err=as_json)
        if as_json:
            typer.echo(json.dumps({"format": 1, "url": url, "run_dir": str(directory)}))
        run_monitor.resume_when_asked(page, directory, Console(stderr=as_json, highlight=False), lasting=True)
