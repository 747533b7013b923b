"""``robostream shell``."""

from __future__ import annotations

import json
import re
import shlex
import signal
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt.api import GoalRequest, Result, Session, open_session
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import METHOD, MODEL, ROBOT, Flags, with_flags
from robostream_bt.cli.operator import has_terminal, terminal_operator
from robostream_bt.cli.page_prompt import PagePrompt
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.executive.core import INTERRUPTED
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.runs.control import READ_BACK
from robostream_bt.runs.directory import unused_directory
from robostream_bt.runs.picture import draw_run

_LONGEST_LINE = 8000
_REQUEST = re.compile(r"(can|could|would|will) you\b(?! (see|tell)\b)", re.IGNORECASE)
_QUESTION = re.compile(r"(what|where|which|who|why|how|is|are|does|was|were)\b.*|.*\?", re.IGNORECASE)
_RELATIONS = re.compile(r"\w+\(.*")
_NAMING = re.compile(r"call (#[1-9]\d*) (.+)", re.IGNORECASE)
_TREE = re.compile(r"(?:run )?(.+\.xml)", re.IGNORECASE)
_HELP = """Type one of these on each line:
  an instruction   put the red cube on the tray
  a question       what is under the cup?
  relations        on(red cube, blue cube)
  a name to teach  call #2 spare fuse
  a tree file      run task.xml
Ctrl-C stops the arm. 'quit' or Ctrl-D ends the session."""


@dataclass(frozen=True)
class _Outcome:
    """What ``--json`` prints for a line; and for the page, the ``reply`` to one that was no run."""

    report: dict[str, Any]
    reply: str | None = None
    refused: bool = False


@with_flags(*ROBOT, "cell", "signals", "motion", "realtime", "approve", *MODEL, *METHOD, "plugins")
def shell(
    scene: options.SceneOption = None,
    after: options.AfterOption = None,
    web: run_monitor.WebOption = False,
    port: run_monitor.PortOption = None,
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
    with ExitStack() as stack:
        session, prompt = stack.enter_context(open_session(operator=terminal_operator(), **given)), None
        if web or port is not None:
            stack.enter_context(run_monitor.attending_page(session.executive, directory, port, console))
            prompt = PagePrompt(session.executive.journal, directory, console)
            _look_first(session, console)
        if has_terminal():
            console.print(Text(_HELP))
        outcome = _Outcome({})
        while True:
            line, sent = (
                prompt.next_line(outcome.reply, outcome.refused) if prompt else (_typed(console), False)
            )
            if (word := (line := line.strip("\ufeff \t\r")).lower()) in ("quit", "exit"):
                break
            if word == "help":
                console.print(Text(_HELP))
            if word in ("help", "") or line.startswith("# "):
                outcome = _Outcome({}, _HELP)
                continue
            if sent:
                console.print(Text(printable(line)), soft_wrap=True)
            with run_monitor.halting_on_signals(session.executive) as received:
                outcome = _obeyed(session, line, sent, console)
            if as_json:
                print(json.dumps(outcome.report), flush=True)
            worst = max(worst, status := outcome.report.get("exit_status", 0))
            halted = bool(received) or (outcome.report["status"] == "halted" and not prompt)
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
    raise typer.Exit(ending or (0 if has_terminal() or prompt else worst))


def _look_first(session: Session, console: Console) -> None:
    """So that the page has a picture to point at."""
    executive = session.executive
    executive.context.inbox.post(READ_BACK)
    with watch(executive.journal, console), run_monitor.halting_on_signals(executive) as received:
        session.look()
    if received:
        raise typer.Exit(INTERRUPTED)


def _typed(console: Console) -> str:
    if has_terminal():
        import readline  # noqa: F401  # for its editing and its history
    while True:
        try:
            return console.input("robostream> ") if has_terminal() else input()
        except EOFError:
            return "quit"
        except KeyboardInterrupt:
            if not has_terminal():
                raise
            console.print()  # It only clears the line.
        except UnicodeDecodeError:
            raise InputError("the input is not UTF-8 text") from None


def _obeyed(session: Session, line: str, sent: bool, console: Console) -> _Outcome:
    """An instruction that was ``sent``, as from the page, is read back before anything moves."""
    executive = session.executive
    try:
        if len(line) > _LONGEST_LINE:
            raise InputError(f"a line may have up to {_LONGEST_LINE:,} characters")
        if _QUESTION.fullmatch(line) and not _REQUEST.match(line):
            answer = session.ask(line)
            console.print(Text(printable(answer.text)), soft_wrap=True)
            return _Outcome({"question": line} | answer.to_json(), answer.text)
        if naming := _NAMING.fullmatch(line):
            file = session.teach(naming[1], naming[2])
            kept = f"Its picture is in {file}." if file else "Too little of it shows to keep its picture."
            text = f"{naming[1]} is now '{executive.context.memory.world[naming[1]].name}'. {kept}"
            console.print(Text(printable(text)), soft_wrap=True)
            return _Outcome({"format": 1, "status": "success", "answer": text}, text)
        if (tree := _TREE.fullmatch(line)) and sent:
            raise InputError("a tree file is run only from the session's own terminal")
        goal = GoalRequest(line) if _RELATIONS.fullmatch(line) else GoalRequest(say=line)
        run = session.prepare(Path(tree[1]).expanduser()) if tree else session.prepare(goal=goal)
    except RobostreamError as error:
        print("error: " + "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        return _Outcome(Result(reason=str(error), exit_status=error.exit_status).to_json(), str(error), True)
    if sent:
        executive.context.inbox.post(READ_BACK)
    with watch(executive.journal, console):
        result = run.execute()
    run_monitor.tell_outcome(result, console)
    return _Outcome(run.report)
