"""``robostream inspect``."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Annotated

import typer

from robostream_bt.cli import options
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
    """Show a live or finished run in the browser, and control a live one."""
    from robostream_bt.inspector.web.server import Inspector, serve

    next(read_journal(directory), None)  # a wrong path or format is said here, not on an empty page
    token = launch.new_token()
    with launch.listen(host, port) as listener, suppress(KeyboardInterrupt):
        url = launch.address(listener, token)
        typer.echo(f"Inspector: {url}\nCtrl-C ends the inspector, and leaves the run as it is.", err=as_json)
        if as_json:
            typer.echo(json.dumps({"format": 1, "url": url, "run_dir": str(directory)}))
        serve(Inspector(directory), listener, host, token)
