"""``robostream install-gazebo``."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from robostream_sim.gazebo import installation


def install_gazebo(
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A new or empty folder; by default ~/.local/share/robostream/gazebo."
        ),
    ] = None,
    trial: Annotated[bool, typer.Option(help="Start it once, to see that it can render.")] = True,
) -> None:
    """Install Gazebo from conda-forge with micromamba, for --backend gazebo. It takes 3 GB."""
    from robostream_sim.gazebo.backend import try_out  # the other commands start faster without it

    folder = into.expanduser().absolute() if into else installation.usual_folder()
    if not installation.is_installed(folder):
        print(f"Installing Gazebo into {folder}. This takes a few minutes ...", file=sys.stderr, flush=True)
        installation.install(folder)
    if trial:
        try_out(folder)
    print(f"Gazebo is in {folder}{', and it renders' * trial}. Try it:")
    if folder != installation.usual_folder():
        print(f"  export {installation.VARIABLE}={shlex.quote(str(folder))}")
    print("  robostream run hide-and-restore --backend gazebo")
