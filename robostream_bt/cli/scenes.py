"""``robostream snapshot`` and ``robostream tasks``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt.cameras.realsense import RealSenseCamera
from robostream_bt.catalogue import EXAMPLES, examples, open_backend
from robostream_bt.cli import options
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.perception import write_frame
from robostream_bt.settings import load_settings
from robostream_bt.tasks import named_tasks


@with_flags(*ROBOT)
def snapshot(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write color.png, depth.png and camera.json.")
    ],
    scene: options.SceneOption = None,
    realsense: Annotated[
        str | None,
        typer.Option(
            metavar="any|SERIAL|FILE", help="Take it from a RealSense camera or recording, with no robot."
        ),
    ] = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
) -> None:
    """Save one frame of the camera, for 'perceive' or as a goal image."""
    if realsense is None:
        with closing(open_backend(load_settings(flags, config), scene)) as opened:
            frame = opened.camera.capture()
    elif scene or "backend" in flags:
        raise InputError("--realsense opens the camera alone; leave out --scene and --backend")
    else:
        with closing(RealSenseCamera(None if realsense.lower() == "any" else realsense)) as camera:
            frame = camera.capture()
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
