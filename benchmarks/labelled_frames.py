"""Reads the folder of labelled RGB-D frames that a segmentation benchmark is given."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame
from robostream_bt.perception import read_frame


def from_command_line(description: str | None) -> Iterator[tuple[str, Frame, Array]]:
    """Each frame's name, the frame and its true labels. The folder is checked at once."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    names = sorted(path.name.removesuffix("-label.png") for path in folder.glob("*-label.png"))
    if not names:
        parser.error(f"{folder} has no files named NAME-label.png")

    def read(name: str) -> tuple[str, Frame, Array]:
        color, depth, labels = (folder / f"{name}-{part}.png" for part in ("color", "depth", "label"))
        try:
            return name, read_frame(color, depth, folder / "camera.json"), np.array(Image.open(labels))
        except InputError as error:
            parser.error(str(error))

    return map(read, names)
