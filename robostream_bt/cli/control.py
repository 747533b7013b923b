"""``robostream control``."""

from __future__ import annotations

from typing import Annotated

import typer

from robostream_bt.cli import options
from robostream_bt.runs.control import COMMANDS
from robostream_bt.runs.remote import send


def control(
    directory: options.RunDirArgument,
    command: Annotated[
        str, typer.Argument(help=", ".join(f"{name} {takes}".strip() for name, takes in COMMANDS.items()))
    ],
    argument: Annotated[str, typer.Argument(show_default=False, help="The NODE, on|off or TEXT.")] = "",
) -> None:
    """Pause, step, halt or answer a live run, from another terminal."""
    send(directory, command, argument)
