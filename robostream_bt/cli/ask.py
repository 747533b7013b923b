"""``robostream ask``."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from robostream_bt import api
from robostream_bt.cli import options
from robostream_bt.cli.flags import MODEL, ROBOT, Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.geometry import Frame
from robostream_bt.inspector.lines import printable
from robostream_bt.perception import read_frame

_USAGE = "a run's directory, a snapshot's directory, COLOR DEPTH --camera FILE, or --scene FILE"
_LIKE_A_PATH = re.compile(r"\S*/\S*|\S+\.[A-Za-z]\w{1,3}")


@with_flags(*MODEL, "segmenter", "taught", "cell", "plugins", *ROBOT)
def ask(
    words: Annotated[
        list[str],
        Argument(
            metavar="SOURCE QUESTION", help=f"SOURCE is {_USAGE}. The question may come before or after it."
        ),
    ],
    camera: Annotated[
        Path | None, Option(metavar="FILE", help="The camera file, for COLOR and DEPTH.")
    ] = None,
    step: Annotated[
        int | None, Option(metavar="N", help="Ask of a run as it was after this step; 0 is its start.")
    ] = None,
    choices: Annotated[
        list[str] | None, Option("--option", metavar="TEXT", help="One option of a multiple-choice question.")
    ] = None,
    scene: options.SceneOption = None,
    as_json: options.JsonOption = False,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
) -> None:
    """Ask about a run or a camera frame, such as 'what is under the cup?'."""
    paths = [word for word in words if os.path.exists(word) or _LIKE_A_PATH.fullmatch(word)]  # noqa: PTH110
    if not paths and len(words) == 2 and not (scene or "backend" in flags):
        paths = [word for word in words if " " not in word][:1]  # a folder that is not there
    question = " ".join(word for word in words if word not in paths)
    if len(paths) == 1 and scene is None and Path(paths[0]).suffix.lower() in (".yaml", ".yml"):
        scene, paths = Path(paths[0]), []
    if not (paths or scene or "backend" in flags):
        raise InputError(f"say what to ask about: {_USAGE}")
    source = _source(paths, camera)
    answer = api.ask(source, question, options=choices or (), step=step, scene=scene, config=config, **flags)
    print(json.dumps({"question": question} | answer.to_json()) if as_json else printable(answer.text))


def _source(paths: list[str], camera: Path | None) -> str | Frame | None:
    if len(paths) == 2 and camera is not None:
        return read_frame(paths[0], paths[1], camera)
    if len(paths) > 1 or camera is not None:
        raise InputError(f"a frame is given as COLOR DEPTH --camera FILE; otherwise give one of {_USAGE}")
    return paths[0] if paths else None
