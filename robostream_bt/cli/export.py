"""``robostream export``."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from robostream_bt.cli import options
from robostream_bt.inspector.lines import printable


def export(
    directory: options.RunDirArgument,
    out: Annotated[Path, Argument(metavar="OUT", help="A .mcap, .gif, .mp4, .webm or .ply file to write.")],
    speed: Annotated[
        float, Option(metavar="N", help="How many times faster than life an animation plays.")
    ] = 3.0,
    as_json: options.JsonOption = False,
) -> None:
    """Save a run as a video, a GIF, MCAP for Foxglove, or a mesh of its last scene."""
    from robostream_bt.inspector.export import export_run

    notes = export_run(directory, out, speed)
    for note in notes:
        print(printable(note), file=sys.stderr)
    size = out.stat().st_size
    if as_json:
        print(json.dumps({"format": 1, "file": str(out), "bytes": size, "notes": notes}))
    else:
        print(printable(f"Wrote {out} ({size / 1e6:.1f} MB)"))
