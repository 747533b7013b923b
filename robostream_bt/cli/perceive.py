"""``robostream perceive``: the objects in one frame on disk."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from PIL import Image
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt.api.single_frame import base_of, cell_of, perceive_frame
from robostream_bt.cli.flags import Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.geometry import Solid
from robostream_bt.models.pretrained import INSTALL
from robostream_bt.models.vision import uses_namer
from robostream_bt.perception import (
    BlindFrame,
    Observation,
    Token,
    describe,
    draw_labels,
    label_of,
    read_frame,
)
from robostream_bt.perception.thresholds import BASE_RADIUS
from robostream_bt.settings import Settings, load_settings

_SHOWN_NAMES = 3


@with_flags("segmenter", "taught", "device", "cell", "plugins")
def perceive(
    color: Annotated[Path, typer.Argument(metavar="COLOR", help="The colour image.")],
    depth: Annotated[
        Path, typer.Argument(metavar="DEPTH", help="Depth aligned to it: 16-bit PNG, float TIFF or .npy.")
    ],
    camera: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="The camera's intrinsics, such as the camera.json that 'snapshot' writes."
        ),
    ],
    find: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="What to look for, such as 'mug, cereal box'.")
    ] = None,
    robot: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE", help="The robot to ignore in a calibrated camera's frame, or 'none'."
        ),
    ] = "panda",
    labels_out: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Write a label image: one value for each object, and 0 elsewhere."),
    ] = None,
    picture: Annotated[Path | None, typer.Option(metavar="PNG", help="Write the labelled picture.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    *,
    flags: Flags,
) -> None:
    """Find, name and measure the objects in one RGB-D frame."""
    settings = load_settings(flags)
    words = _words(find or [], settings)
    frame, cell = read_frame(color, depth, camera), cell_of(settings)
    base = () if robot == "none" else base_of(robot)
    try:
        observation = perceive_frame(frame, settings, cell, base, words)
    except BlindFrame as error:
        raise BlindFrame(error.cause, depth) from None
    names = [describe(token.color, token.solid.shape) for token in observation.tokens]
    called = [token.names.fitting if token.names else () for token in observation.tokens]
    missing = [word for word in words if not any(word in own for own in called)]
    if labels_out:
        _save(
            Image.fromarray(observation.labels.astype(np.uint8 if len(names) < 256 else np.uint16)),
            labels_out,
        )
    if picture:
        numbered = {index: f"{index + 1} {(*called[index], name)[0]}" for index, name in enumerate(names)}
        _save(draw_labels(observation, numbered), picture)
    if as_json:
        print(json.dumps(_report(observation, names) | ({"not_found": missing} if words else {})))
    else:
        lumps = _obstacles(observation)
        Console().print(
            _table(observation, names)
            if names
            else f"There is no{' object' if lumps else 'thing'} on the table."
        )
        for lump in lumps:
            x, y, top = (round(1000 * value) for value in (*lump.center[:2], lump.top))
            print(f"An obstacle of unclear shape stands at x {x}, y {y}, up to z {top}.")
        if missing:
            print(f"Nothing in view fits: {', '.join(missing)}.")


def _words(given: list[str], settings: Settings) -> list[str]:
    names = (
        " ".join(word for word in name.lower().split() if word not in ("the", "a", "an"))
        for text in given
        for name in text.split(",")
    )
    words = list(dict.fromkeys(filter(None, names)))
    if words and settings.segmenter == "geometric" and not (settings.detector or uses_namer(settings)):
        raise InputError(f"--find needs a model that knows names: run {INSTALL}, and leave 'naming' on")
    if not words and settings.segmenter == "sam3":
        raise InputError("sam3 finds only what it is told to: add, for example, --find 'mug, cereal box'")
    if not all(word.isprintable() for word in words):
        raise InputError("--find takes words, and no control characters")
    return words


def _save(image: Image.Image, path: Path) -> None:
    try:
        image.save(path, format="PNG")
    except OSError as error:
        raise InputError(f"cannot write the image: {error.strerror or error}", path) from None


def _report(observation: Observation, names: list[str]) -> dict[str, Any]:
    return {
        "format": 1,
        "frame": "table" if observation.frame.camera_to_base is None else "base",
        "table_height": round(observation.table_height, 5),
        "camera_pose": observation.camera_pose.to_list(),
        "objects": [
            {"label": index + 1, "name": names[index], **_token_json(token)}
            for index, token in enumerate(observation.tokens)
        ],
        "obstacles": [box.to_json() for box in _obstacles(observation)],
    }


def _obstacles(observation: Observation) -> list[Solid]:
    """Without what rises from the robot's base, which is its arm."""
    lumps = observation.occupied.lumps
    return [it for it in lumps if not observation.arm or math.hypot(*it.center[:2]) > BASE_RADIUS]


def _token_json(token: Token) -> dict[str, Any]:
    arrays = {"centroid": token.centroid, "spread": token.spread, "evidence": token.evidence}
    return {
        "color": token.color,
        "rgb": token.rgb,
        **token.solid.to_json(),
        **({"noun": label} if (label := label_of(token.solid.shape)) else {}),
        "whole": token.whole,
        "pixels": token.pixels,
        **({"names": token.names.fitting} if token.names else {}),
        **{key: values.astype(float).round(5).tolist() for key, values in arrays.items()},
    }


def _table(observation: Observation, names: list[str]) -> Table:
    calibrated = observation.frame.camera_to_base is not None
    where = "the robot's base frame" if calibrated else "a frame on the table, below the camera"
    table = Table(
        "", "object", caption=f"Millimetres, in {where}.", box=box.SIMPLE_HEAD, collapse_padding=True
    )
    for heading in ("x", "y", "z", "size", "heading", "in view"):
        table.add_column(heading, justify="right", no_wrap=True)
    for number, (token, name) in enumerate(zip(observation.tokens, names, strict=True), 1):
        table.add_row(
            str(number),
            _called(token, name),
            *(str(round(1000 * value)) for value in token.solid.center),
            " × ".join(f"{1000 * side:.0f}" for side in token.solid.shape.size),
            f"{round(math.degrees(token.solid.yaw))}°",
            "whole" if token.whole else "part",
        )
    return table


def _called(token: Token, name: str) -> Text:
    names = ", ".join(token.names.fitting[:_SHOWN_NAMES]) if token.names else ""
    return Text.assemble(names, "\n", (name, "dim")) if names else Text(name)
