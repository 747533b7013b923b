"""The film that a backend may keep of a run's steps, from the fixed camera and one on the wrist.

A shot is ``film/STEP/MILLISECONDS-head.jpg`` and ``-wrist.jpg``, timed from its step's start.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal

from PIL import Image

from robostream_bt.files import Schema, read_document
from robostream_bt.geometry import Array
from robostream_sim.benchmark.chrono.footage import Still

HOW_TO_FILM = (
    "the simulator films its steps, from the wrist too, if you put 'film: true' in a file"
    " and give 'robostream run' that file as --backend-config"
)
_FOLDER, _INDEX = "film", "film.json"


class _Index(Schema):
    format: Literal[1]


def save_shot(run: Path, step: int, seconds: float, head: Array, wrist: Array) -> None:
    """Raises OSError."""
    folder = run / _FOLDER / f"{step:05d}"
    if not folder.is_dir():
        folder.mkdir(parents=True)
        (run / _FOLDER / _INDEX).write_text(json.dumps({"format": 1}))
    # A shot counts once its head picture has that name, so a crash leaves no half of one.
    stem, unfinished = f"{round(seconds * 1000):07d}", folder / "unfinished"
    Image.fromarray(wrist).save(folder / f"{stem}-wrist.jpg", quality=90)
    Image.fromarray(head).save(unfinished, "JPEG", quality=90)
    unfinished.replace(folder / f"{stem}-head.jpg")


def read_shots(run: Path, step: int, start: float, end: float) -> dict[Still, Still]:
    """The wrist's picture for each of the fixed camera's, in a step with these times. Empty if unfilmed."""
    heads = sorted((run / _FOLDER / f"{step:05d}").glob("[0-9]" * 7 + "-head.jpg"))
    if heads:
        read_document(run / _FOLDER / _INDEX, _Index)
    return {
        Still(head, time): Still(head.with_name(head.name.replace("head", "wrist")), time)
        for head in heads
        if (time := start + int(head.name[:7]) / 1000) <= end
    }
