"""``robostream chrono``."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from robostream_bt.cli import options
from robostream_bt.cli.flags import MODEL, Flags, with_flags
from robostream_bt.cli.panels import Job, for_job
from robostream_bt.errors import InputError, RobostreamError, choices
from robostream_bt.executive.core import INTERRUPTED
from robostream_bt.inspector.terminal import printable
from robostream_bt.models.factory import open_model
from robostream_bt.models.local import DEFAULT_MODEL
from robostream_bt.settings import load_settings
from robostream_sim.benchmark.chrono.questions import Kind

_LOG_PERIOD = 10.0  # s

T = TypeVar("T")


@for_job(Job.MEASURE)
@with_flags(*MODEL)
def chrono(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Run directories, RoboChrono scenarios, or folders of either."),
    ],
    kind: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"Only this kind: {', '.join(Kind)}.")
    ] = None,
    questions: Annotated[int, typer.Option(metavar="N", min=1, help="The most questions of each kind.")] = 50,
    frames: Annotated[
        int, typer.Option(metavar="N", min=2, max=768, help="The most frames from one clip.")
    ] = 64,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Picks questions and wrong options.")] = 0,
    write: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the questions here, in RoboChrono's format.")
    ] = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Score a model on RoboChrono's questions about robot videos."""
    from robostream_sim.benchmark.chrono import quiz, scenario_writer, scores, table

    settings, kinds = load_settings(flags, config), _kinds(kind)
    notes = Console(stderr=True, highlight=False, soft_wrap=True)
    with notes.status("Gathering questions"):
        found = quiz.gather(sources, kinds, questions, seed)
    lacking = [f"no {name} questions: {reason}" for name, reason in found.missing.items()]
    if (kind and lacking) or not found.items:
        raise InputError(lacking[0])
    model, count = open_model(settings), len(found.items)
    if model is None:
        lacking.append("no model is asked: give --endpoint URL or --planner local")
    for line in lacking:
        notes.print(Text(line))
    if write is not None:
        written = list(
            _progress(scenario_writer.write_scenarios(found.items, write), "Writing", count, notes)
        )
        notes.print(Text(f"{len(written)} questions are in {write}"))
    outcomes, reason, exit_status = [], None, 0
    try:
        for outcome in _progress(quiz.answer(found.items, model, frames), "Asking", count, notes):
            outcomes.append(outcome)
    except KeyboardInterrupt:
        reason, exit_status = "interrupted", INTERRUPTED
    except RobostreamError as error:
        if not outcomes:
            raise
        reason, exit_status = str(error), error.exit_status
    summary = scores.summarise(outcomes, model is not None)
    (notes if as_json else Console()).print(table.as_table(summary))
    if reason is not None:
        notes.print(Text(f"error: stopped after {len(outcomes)} of {count} questions: {printable(reason)}"))
    if as_json:
        # An endpoint learns its model's name from the server, if the settings have none.
        name = model and (settings.model or getattr(model, "model", DEFAULT_MODEL))
        asked = {"model": name, "seed": seed}
        print(json.dumps(summary | asked | {"frames": frames, "missing": found.missing, "reason": reason}))
    raise typer.Exit(exit_status)


def _kinds(names: list[str] | None) -> list[Kind]:
    wanted = [part.strip().lower().replace("-", "_") for name in names or Kind for part in name.split(",")]
    for name in wanted:
        if name not in list(Kind):
            raise InputError(f"there is no kind of question '{name}'; {choices(name, Kind)}")
    return [kind for kind in Kind if kind in wanted]


def _progress(work: Iterable[T], title: str, total: int, console: Console) -> Iterator[T]:
    """A bar on a terminal; in a log, a line now and then."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar, logged = progress.add_task(title, total=total), time.monotonic()
        for done, result in enumerate(work, 1):
            yield result
            progress.advance(bar)
            if not console.is_terminal and time.monotonic() > logged + _LOG_PERIOD:
                logged = time.monotonic()
                console.print(f"{title}: {done} of {total}")
