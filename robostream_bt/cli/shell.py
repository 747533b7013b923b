"""``robostream shell``."""

from __future__ import annotations

import json
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt.api import GoalRequest, Result, Session, open_session
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import METHOD, MODEL, ROBOT, Flags, with_flags
from robostream_bt.cli.operator import has_terminal, terminal_operator
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.executive.core import INTERRUPTED
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.runs.directory import unused_directory
from robostream_bt.runs.picture import draw_run

_LONGEST_LINE = 8000
_REQUEST = re.compile(r"(can|could|would|will) you\b(?! (see|tell)\b)", re.IGNORECASE)
_QUESTION = re.compile(r"(what|where|which|who|why|how|is|are|does|was|were)\b.*|.*\?", re.IGNORECASE)
_RELATIONS = re.compile(r"\w+\(.*")
_TREE = re.compile(r"(?:run )?(.+\.xml)", re.IGNORECASE)
_HELP = """Type one of these on each line:
  an instruction   put the red cube on the tray
  a question       what is under the cup?
  relations        on(red cube, blue cube)
  a tree file      run task.xml
Ctrl-C stops the arm. 'quit' or Ctrl-D ends the session."""


@with_flags(*ROBOT, "cell", "signals", "motion", "realtime", "approve", *MODEL, *METHOD, "plugins")
def shell(
    scene: options.SceneOption = None,
    after: options.AfterOption = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    out: options.OutOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON result a line.")] = False,
) -> None:
    """Type instructions and questions one by one; the robot remembers the scene between them."""
    directory, console, worst = unused_directory(out), Console(stderr=as_json, highlight=False), 0
    ending: int | None = None
    given = {"scene": scene, "after": after, "out": directory, "config": config, **flags}
    with open_session(operator=terminal_operator(), **given) as session:
        for line in _lines(console):
            with run_monitor.halting_on_signals(session.executive) as received:
                report = _obeyed(session, line, console)
            if as_json:
                print(json.dumps(report), flush=True)
            worst = max(worst, status := report.get("exit_status", 0))
            halted = report["status"] == "halted" or bool(received)
            dismissed = bool(set(received) - {signal.SIGINT}) or (halted and not has_terminal())
            if dismissed or status == ComponentError.exit_status:
                ending = INTERRUPTED if dismissed else status
                break
        has_looked = not session.executive.context.memory.is_empty
    if has_looked:
        with suppress(OSError):
            draw_run(directory)
        console.print(
            Text(f"To go on from here: robostream shell --after {shlex.quote(str(directory))}"),
            soft_wrap=True,
        )
    raise typer.Exit(ending or (0 if has_terminal() else worst))


def _lines(console: Console) -> Iterator[str]:
    if has_terminal():
        import readline  # noqa: F401  # for its editing and its history

        console.print(Text(_HELP))
    while True:
        try:
            line = console.input("robostream> ") if has_terminal() else input()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not has_terminal():
                raise
            console.print()  # It only clears the line.
            continue
        except UnicodeDecodeError:
            raise InputError("the input is not UTF-8 text") from None
        if (word := (line := line.strip("\ufeff \t\r")).lower()) in ("quit", "exit"):
            return
        if word == "help":
            console.print(Text(_HELP))
        elif line and not line.startswith("# "):
            yield line


def _obeyed(session: Session, line: str, console: Console) -> dict[str, Any]:
    """What ``--json`` prints for the line."""
    executive = session.executive
    try:
        if len(line) > _LONGEST_LINE:
            raise InputError(f"a line may have up to {_LONGEST_LINE:,} characters")
        if _QUESTION.fullmatch(line) and not _REQUEST.match(line):
            answer = session.ask(line)
            console.print(Text(printable(answer.text)), soft_wrap=True)
            return {"question": line} | answer.to_json()
        tree = _TREE.fullmatch(line)
        goal = GoalRequest(line) if _RELATIONS.fullmatch(line) else GoalRequest(say=line)
        run = session.prepare(Path(tree[1]).expanduser()) if tree else session.prepare(goal=goal)
    except RobostreamError as error:
        print("error: " + "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        return Result(reason=str(error), exit_status=error.exit_status).to_json()
    with watch(executive.journal, console):
        result = run.execute()
    run_monitor.tell_outcome(result, console)
    return run.report
