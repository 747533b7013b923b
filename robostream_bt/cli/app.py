"""Gathers the commands: the core's, and those that other packages install."""

from __future__ import annotations

from collections.abc import Callable

import typer

from robostream_bt import plugins
from robostream_bt.cli import (
    ask,
    calibrate,
    control,
    doctor,
    explain,
    export,
    inspect,
    new,
    perceive,
    recover,
    replay,
    resume,
    run,
    shell,
    snapshot,
    tasks,
    teach,
    teach_pose,
    trees,
)
from robostream_bt.cli.panels import Job, job_of
from robostream_bt.cli.usage import PlainCommand, PlainGroup

_HELP = """A behavior-tree task executive for robot arms.

Try it in the simulator:  robostream run hide-and-restore
Start your own task:      robostream new my-cell
Read about a command:     robostream COMMAND --help
"""


def build_app() -> typer.Typer:
    app = typer.Typer(
        help=_HELP, cls=PlainGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    jobs: dict[Job, list[Callable[..., None]]] = {
        Job.RUN: [run.run, tasks.tasks, shell.shell, control.control, resume.resume],
        Job.COMPOSE: [new.new, trees.nodes, trees.check, trees.dry_run, trees.draw],
        Job.INSPECT: [inspect.inspect, explain.explain, replay.replay, export.export],
        Job.LOOK: [snapshot.snapshot, perceive.perceive, ask.ask, teach.teach, calibrate.calibrate],
        Job.SET_UP: [doctor.doctor, teach_pose.teach_pose, recover.recover],
    }
    for command in plugins.load_all("commands"):
        jobs.setdefault(job_of(command), []).append(command)
    for job in Job:
        for command in jobs.get(job, ()):
            app.command(cls=PlainCommand, rich_help_panel=job)(command)
    return app
