"""``robostream explain``."""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
from typing import Annotated

from typer import Argument, Option

from robostream_bt.cli import options
from robostream_bt.errors import InputError
from robostream_bt.inspector.lines import printable

_WIDEST = 110  # columns


def explain(
    directory: options.RunDirArgument,
    words: Annotated[
        list[str] | None,
        Argument(metavar="[OBJECT]", help="An object to ask about, such as 'red cube', 'the cup' or '#2'."),
    ] = None,
    named: Annotated[str | None, Option("--object", metavar="NAME", help="The same as OBJECT.")] = None,
    step: Annotated[
        int | None, Option(metavar="N", help="Explain this step; with OBJECT, say where that was after it.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say why a run failed or stopped, or where an object is and why."""
    from robostream_bt.runs import explanation
    from robostream_bt.runs.explanation.account import BULLET

    if words and named is not None:
        raise InputError("name the object once: as OBJECT, or with --object")
    found = explanation.explain(directory, " ".join(words) if words else named, step)
    if as_json:
        print(json.dumps(found.to_json()))
        return
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for line in map(printable, found.lines):
        indent = " " * len(BULLET) * line.startswith(BULLET)
        wrapper = textwrap.TextWrapper(width, subsequent_indent=indent, break_on_hyphens=False)
        print(wrapper.fill(line) if sys.stdout.isatty() else line)
