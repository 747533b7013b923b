"""``robostream replay``."""

from __future__ import annotations

import json

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt import api
from robostream_bt.cli import options
from robostream_bt.inspector.terminal import printable


def replay(
    directory: options.RunDirArgument,
    changes: options.ChangesOption = None,
    plugins: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Replay a run with no robot or model, and check that it decides the same."""
    settings = options.assignments("--with", changes) | ({"plugins": plugins} if plugins else {})
    found = api.replay(directory, None, blackboard=None, **settings)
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
