"""``robostream snapshot``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from robostream_bt.cameras.realsense import RealSenseCamera
from robostream_bt.cameras.rig import CameraRig
from robostream_bt.catalogue import open_backend
from robostream_bt.cli import options
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.perception import write_frame
from robostream_bt.settings import load_settings
from robostream_bt.tasks import world_task


@with_flags(*ROBOT)
def snapshot(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write color.png, depth.png and camera.json.")
    ],
    scene: options.SceneOption = None,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of the backend's cameras; its first by default.")
    ] = None,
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
    """Save one frame of a camera, for 'perceive' or as a goal image."""
    if realsense is None:
        settings, task = load_settings(flags, config), world_task(scene)
        with closing(task.open(settings).backend if task else open_backend(settings, scene)) as opened:
            frame = CameraRig.of(opened).capture(camera)
    elif scene or camera or "backend" in flags:
        raise InputError("--realsense opens the camera alone; leave out --scene, --camera and --backend")
    else:
        with closing(RealSenseCamera(None if realsense.lower() == "any" else realsense)) as device:
            frame = device.capture()
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_frame(frame, out)
    except OSError as error:
        raise InputError(f"cannot write the frame here: {error.strerror}", out) from None
    print(f"Wrote color.png, depth.png and camera.json in {out}")
