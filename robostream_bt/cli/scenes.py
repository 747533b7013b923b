"""``robostream snapshot`` and ``robostream tasks``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt import plugins
from robostream_bt.catalogue import EXAMPLES, examples
from robostream_bt.cli import options
from robostream_bt.errors import InputError
from robostream_bt.perception import write_frame
from robostream_bt.robot import BackendOptions, load_robot
from robostream_bt.settings import load_settings
from robostream_bt.tasks import named_tasks


def snapshot(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write color.png, depth.png and camera.json.")
    ],
    scene: options.SceneOption = None,
    backend: options.BackendOption = None,
    robot: options.RobotOption = None,
    seed: options.SeedOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Save one frame of the camera, for 'perceive' or as a goal image."""
    settings = load_settings({"backend": backend, "robot": robot, "seed": seed}, config)
    opener = plugins.load("backends", settings.backend)
    with closing(opener(BackendOptions(load_robot(settings.robot), scene, settings.seed))) as opened:
        frame = opened.camera.capture()
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_frame(frame, out)
    except OSError as error:
        raise InputError(f"cannot write the frame here: {error.strerror}", out) from None
    print(f"Wrote color.png, depth.png and camera.json in {out}")


def tasks() -> None:
    """List the tasks and example trees that 'run' knows by name."""
    _print_summaries("task", {name: task.summary for name, task in named_tasks().items()})
    print()
    _print_summaries("example tree", {name: example.summary for name, example in examples().items()})
    print(f"\nThe trees, with their scenes, are in {EXAMPLES}")


def _print_summaries(heading: str, summaries: dict[str, str]) -> None:
    table = Table(heading, "what happens", box=None, header_style="dim")
    table.columns[0].no_wrap = True
    for name, summary in summaries.items():
        table.add_row(Text(name, "bold"), Text(summary))
    Console().print(table)
