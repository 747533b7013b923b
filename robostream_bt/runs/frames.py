"""The frames that a run keeps beside its journal."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.perception import Observation, write_frame


def frame_folder(number: int) -> str:
    return f"frames/{number:05d}"


def save_observation(observation: Observation, folder: Path) -> None:
    """Write what ``robostream perceive`` reads, and the masks that were found in it."""
    folder.mkdir(parents=True, exist_ok=True)
    write_frame(observation.frame, folder)
    Image.fromarray(observation.labels.astype(np.uint16)).save(folder / "labels.png", compress_level=1)
