"""Sees an opened run through at the command line: its views, its signals and its last words."""

from __future__ import annotations

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from rich.console import Console
from rich.text import Text

from robostream_bt.api import Run, open_resume
from robostream_bt.cli.operator import has_terminal, terminal_operator
from robostream_bt.cli.options import WATCH_PANEL
from robostream_bt.errors import InputError, RobostreamError
from robostream_bt.executive import Executive
from robostream_bt.executive.core import INTERRUPTED
from robostream_bt.inspector.terminal import printable, watch
from robostream_bt.inspector.web.launch import PageServer, page_server
from robostream_bt.runs.checkpoint import Past
from robostream_bt.runs.picture import draw_run
from robostream_bt.runs.preview import PICTURE
from robostream_bt.runs.result import Result
from robostream_bt.runs.seal import is_own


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
            page = _open_views(views, run.executive, directory, wanted, console)
            result, signalled = _execute(run, console)
        _report(run, result, directory, console)
        lasting = has_terminal() and sys.stdout.isatty()
        if wanted.as_json:
            print(json.dumps(run.report), flush=True)
        elif page and not signalled and (lasting or _was_halted(result)):
            until = "you press Ctrl-C" if lasting else "no page shows it"
            console.print(Text(f"The inspector stays open at {page.url} until {until}."), soft_wrap=True)
            result = resume_when_asked(page, directory, console, lasting) or result
    raise typer.Exit(result.exit_status)


def resume_when_asked(page: PageServer, directory: Path, console: Console, lasting: bool) -> Result | None:
    """Carry the run on in this process, paused, each time that the page asks. Gives the last result.

    It ends on a signal; and unless ``lasting``, once the run has ended by itself or no page is open.
    """
    result = problem = None
    with suppress(KeyboardInterrupt):
        while page.await_resume(problem, lasting):
            try:
                if not is_own(directory, Past.read(directory).setup):
                    raise InputError("nothing shows that this run is your own; use 'robostream resume'")
                with open_resume(directory, operator=terminal_operator()) as run:
                    run.executive.context.attended = True
                    run.executive.command("pause")
                    console.print("Resumed from the page, and paused. Ctrl-C now halts the run.")
                    result, signalled = _execute(run, console)
            except RobostreamError as error:
                console.print(Text(f"The run cannot be resumed: {printable(problem := str(error))}"))
                continue
            problem = None
            _report(run, result, directory, console)
            if signalled or not (lasting or _was_halted(result)):
                break
    return result


def _was_halted(result: Result) -> bool:
    return result.exit_status == INTERRUPTED


def _execute(run: Run, console: Console) -> tuple[Result, bool]:
    """Also gives whether a signal came."""
    with watch(run.executive.journal, console), halting_on_signals(run.executive) as received:
        return run.execute(), bool(received)


def _report(run: Run, result: Result, directory: Path, console: Console) -> None:
    context, picture = run.executive.context, directory / PICTURE if result.plan else None
    with suppress(OSError):  # a full disk has ended the run already, and its reason says so
        picture = picture or (None if context.journal.failure else draw_run(directory))
    for note in run.report.get("notes", ()):
        console.print(Text(printable(note)), soft_wrap=True)
    resumable = getattr(context.backend, "resumable", True)
    summarise(result, picture, console, resumable and not context.settings.plan_only)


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
) -> PageServer | None:
    page = None
    if wanted.groot is not None:
        from robostream_bt.inspector import groot

        port = views.enter_context(groot.serving(executive.journal, wanted.groot))
        console.print(Text(f"Groot2 can connect to port {port}"))
    if wanted.web or wanted.port is not None:
        page = views.enter_context(attending_page(executive, directory, wanted.port, console))
    if wanted.paused:
        executive.command("pause")
        console.print(Text(f"Paused; go on with: robostream control {directory} resume"), soft_wrap=True)
    return page


@contextmanager
def attending_page(
    executive: Executive, directory: Path, port: int | None, console: Console
) -> Iterator[PageServer]:
    """Serve the page, at which someone may then answer questions."""
    with page_server(directory, port=port) as page:
        executive.context.attended = True
        console.print(Text(f"Inspector: {page.url}"), soft_wrap=True)
        yield page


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
