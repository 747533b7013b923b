"""Sees an opened run through at the command line: its views, its signals and its last words."""

from __future__ import annotations

import json
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt.api import Run
from robostream_bt.cli.operator import has_terminal
from robostream_bt.cli.options import WATCH_PANEL
from robostream_bt.executive import Executive
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.runs.picture import draw_run
from robostream_bt.runs.preview import PICTURE
from robostream_bt.runs.result import Result


def _option(spelling: str, help: str, metavar: str | None = None, **limits: Any) -> Any:
    return typer.Option(spelling, metavar=metavar, help=help, rich_help_panel=WATCH_PANEL, **limits)


_PORT = {"metavar": "PORT", "min": 1, "max": 65534}
WebOption = Annotated[bool, _option("--web", "Watch and control the run in a browser.")]
PortOption = Annotated[int | None, _option("--port", "The page's port; it implies --web.", **_PORT)]
GrootOption = Annotated[int | None, _option("--groot", "Let Groot2 watch the tree; usually 1667.", **_PORT)]
PausedOption = Annotated[bool, _option("--paused", "Start paused; go on from the page or 'control'.")]

_GROUNDS = {
    "observed": "the goal was seen to hold",
    "remembered": "the goal holds, in part from memory of what is hidden, pressed or turned",
    "operator": "the operator says so; nothing else checked it",
    "model": "only the model's word says so; nothing checked it",
    None: "the tree succeeded",
}


@dataclass(frozen=True)
class ViewOptions:
    """How the user wants to follow a run."""

    as_json: bool
    web: bool
    port: int | None
    groot: int | None
    paused: bool


def drive(opening: AbstractContextManager[Run], directory: Path, wanted: ViewOptions) -> NoReturn:
    """Execute the run, report on it, and exit with its status."""
    console = Console(stderr=wanted.as_json, highlight=False)
    with ExitStack() as views:
        with opening as run:
            executive = run.executive
            url = _open_views(views, executive, directory, wanted, console)
            with watch(executive.journal, console), halting_on_signals(executive):
                result = run.execute()
        picture = directory / PICTURE if result.plan else None
        with suppress(OSError):  # a full disk has ended the run already, and its reason says so
            picture = picture or (None if executive.journal.failure else draw_run(directory))
        for note in run.report.get("notes", ()):
            console.print(Text(printable(note)), soft_wrap=True)
        resumable = getattr(executive.context.backend, "resumable", True)
        summarise(result, picture, console, resumable and not executive.context.settings.plan_only)
        if wanted.as_json:
            print(json.dumps(run.report), flush=True)
        elif url and has_terminal() and sys.stdout.isatty() and result.status != "halted":
            console.print(Text(f"The inspector stays open at {url} until you press Ctrl-C."), soft_wrap=True)
            with suppress(KeyboardInterrupt):
                threading.Event().wait()
    raise typer.Exit(result.exit_status)


def tell_outcome(result: Result, console: Console) -> None:
    steps = _counted(len(result.steps))
    for collision in result.collisions:
        console.print(Text.assemble(("Collision: ", "bold yellow"), printable(collision)), soft_wrap=True)
    if result.status == "success":
        console.print(Text.assemble((f"Success in {steps}: ", "bold green"), _GROUNDS[result.verified]))
        if result.read_by:
            console.print("That goal is the model's reading of what you asked.")
    elif result.exit_status == 0:
        console.print(Text.assemble((f"Planned {_counted(len(result.plan))}: ", "bold"), "nothing moved"))
    else:
        failed = f"Failed after {steps}: " if result.steps else "Failed before any step: "
        title = f"Halted after {steps}: " if result.status == "halted" else failed
        words = Text.assemble((title, "bold red"), printable(result.reason or ""))
        Console(stderr=True).print(words, soft_wrap=True)


def summarise(result: Result, picture: Path | None, console: Console, resumable: bool = True) -> None:
    tell_outcome(result, console)
    lines = [f"Run directory: {result.run_dir}", *([f"Picture: {picture}"] if picture else [])]
    if result.steps and result.status != "success":
        resuming = ", or carry on with 'robostream resume'" * resumable
        lines.append(f"Ask why with 'robostream explain'{resuming}.")
    console.print(Text("\n".join(lines)), soft_wrap=True)


def _counted(steps: int) -> str:
    return f"{steps} step{'s' * (steps != 1)}"


def _open_views(
    views: ExitStack, executive: Executive, directory: Path, wanted: ViewOptions, console: Console
) -> str | None:
    """Gives the web page's address, if there is one."""
    url = None
    if wanted.groot is not None:
        from robostream_bt.inspector import groot

        port = views.enter_context(groot.serving(executive.journal, wanted.groot))
        console.print(Text(f"Groot2 can connect to port {port}"))
    if wanted.web or wanted.port is not None:
        from robostream_bt.inspector import web

        url = views.enter_context(web.serving(directory, port=wanted.port))
        executive.context.attended = True
        console.print(Text(f"Inspector: {url}"), soft_wrap=True)
    if wanted.paused:
        executive.command("pause")
        console.print(Text(f"Paused; go on with: robostream control {directory} resume"), soft_wrap=True)
    return url


@contextmanager
def halting_on_signals(executive: Executive) -> Iterator[list[int]]:
    """SIGHUP too, so that a terminal that closes stops the arm, unless nohup has it ignored.

    It gives the list that the signals are added to as they come.
    """
    received: list[int] = []

    def halt(number: int, _: object) -> None:
        received.append(number)
        executive.halt()

    numbers = [signal.SIGINT, signal.SIGTERM]
    numbers += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN)
    before = {number: signal.signal(number, halt) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
