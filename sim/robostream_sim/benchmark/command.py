"""``robostream bench``."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from robostream_bt.cli import options
from robostream_bt.cli.flags import METHOD, MODEL, ROBOT, Flags, with_flags
from robostream_bt.cli.panels import Job, for_job
from robostream_bt.errors import InputError, choices
from robostream_bt.settings import load_settings
from robostream_bt.tasks import WorldTask, find_task
from robostream_sim.benchmark.clutter import TASKS as CLUTTER_TASKS
from robostream_sim.benchmark.operated import require_operable, run_operated
from robostream_sim.benchmark.random_suite.generator import TASKS as RANDOM_TASKS
from robostream_sim.benchmark.report import OPERATED, as_table, summarise
from robostream_sim.benchmark.suites import SUITES as EMBEDDED
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.benchmark.sweep import Sweep
from robostream_sim.outside.simulators import LIBERO_TASKS, MANISKILL_TASKS, OGBENCH_TASKS, ROBOSUITE_TASKS

SUITES: dict[str, Collection[str]] = {
    "robosuite": ROBOSUITE_TASKS,
    "ogbench": dict(list(OGBENCH_TASKS.items())[:3]),
    "ogbench-long": dict(list(OGBENCH_TASKS.items())[3:]),
    "simpler": MANISKILL_TASKS,
    **{
        f"libero-{suite}": [f"libero/{suite}-{number}" for number in range(10)]
        for suite in ("object", "spatial", "goal", "10")
    },
    "libero-pro": [name for name in LIBERO_TASKS if name.count("-") == 2],
    **EMBEDDED,
    "random": RANDOM_TASKS,
    "clutter": CLUTTER_TASKS,
}


@for_job(Job.MEASURE)
@with_flags(*ROBOT, "cell", "approve", "motion", *MODEL, *METHOD)
def bench(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help=f"{', '.join(SUITES)}, or one task's name.")],
    episodes: Annotated[
        int, typer.Option(metavar="N", min=1, max=10_000, help="How often to run each task.")
    ] = 25,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="How many episodes at once; by default one for each core, or one with local models.",
        ),
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")
    ] = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where each episode's score is kept.")] = Path(
        "runs"
    ),
    as_json: options.JsonOption = False,
) -> None:
    """Run a suite of tasks many times, and report how often each succeeds.

    The simulator judges each episode; on ROS, you do. Run the same command again to carry on after a stop.
    """
    settings = load_settings(flags, config)
    if suite.lower() in {*SUITES, *TASKS, *CLUTTER_TASKS}:
        suite = suite.lower()
    elif not isinstance(find_task(suite), WorldTask):
        raise InputError(f"there is no suite or task '{suite}'; {choices(suite, SUITES)}")
    names = list(SUITES.get(suite, [suite]))
    wanted = [(name, settings.seed + number) for number in range(episodes) for name in names]
    sweep, notes = Sweep(suite, wanted, settings, out), Console(stderr=True, highlight=False)
    if sweep.scores:
        notes.print(f"Resuming: {len(sweep.scores)} of {len(wanted)} episodes have been run.")
    if settings.backend == OPERATED:
        require_operable(names)
        if (jobs or 1) > 1 or cluster:
            raise InputError("a real arm does one episode at a time; leave out --jobs and --cluster")
        for _ in sweep.run_in_turn(partial(run_operated, settings=settings, folder=out)):
            notes.print(f"{len(sweep.scores)} of {len(wanted)} episodes are judged.")
    else:
        with Progress(
            *Progress.get_default_columns(), MofNCompleteColumn(), console=notes, transient=True
        ) as progress:
            bar = progress.add_task(suite, total=len(wanted), completed=len(sweep.scores))
            has_weights = settings.chosen_planner == "local" or settings.segmenter != "geometric"
            for _ in sweep.run(jobs or (1 if has_weights else os.cpu_count() or 1), cluster):
                progress.advance(bar)
    summary = summarise(suite, names, sweep.scores, settings)
    (notes if as_json else Console()).print(as_table(summary))
    notes.print(f"Each episode's score: {sweep.path}", markup=False, soft_wrap=True)
    if as_json:
        print(json.dumps(summary))
