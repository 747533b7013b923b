"""``robostream install-SIMULATOR``."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from robostream_bt.cli.panels import Job, for_job
from robostream_sim.bridge.installation import Installation

_INTO = "A new or empty folder; by default one in ~/.local/share/robostream."


def install_command(simulator: Installation) -> Callable[..., None]:
    """For a ``robostream.commands`` entry point."""

    @for_job(Job.INSTALL)
    def install(
        into: Annotated[Path | None, typer.Option(metavar="DIR", help=_INTO)] = None,
        trial: Annotated[bool, typer.Option(help="Start it once, to see that it can render.")] = True,
    ) -> None:
        folder = into.expanduser().absolute() if into else simulator.usual_folder
        if not simulator.is_in(folder):
            notice = f"Installing {simulator.name} into {folder}. This takes a few minutes ..."
            print(notice, file=sys.stderr, flush=True)
            simulator.install(folder)
        if trial:
            simulator.trial(folder)
        print(f"{simulator.name} is in {folder}{', and it renders' * trial}. Try it:")
        if folder != simulator.usual_folder:
            print(f"  export {simulator.variable}={shlex.quote(str(folder))}")
        print(f"  robostream run {simulator.example}")

    install.__name__ = f"install_{simulator.name.lower()}"
    install.__doc__ = (
        f"Install {simulator.name} ({simulator.size}).\n\n"
        f"It comes from {simulator.sources}, and goes into a folder of its own, apart from this environment."
    )
    return install
