"""Gathers the commands: the core's, and those that other packages install."""

from __future__ import annotations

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
from robostream_bt.cli.usage import PlainCommand, PlainGroup


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A behavior-tree task executive for robot arms. Try: robostream run hide-and-restore",
        cls=PlainGroup,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    panels = {
        "Run": (
            run.run,
            shell.shell,
            resume.resume,
            control.control,
            tasks.tasks,
            *plugins.load_all("commands"),
        ),
        "Compose": (new.new, trees.check, trees.dry_run, trees.nodes, trees.draw),
        "Inspect": (inspect.inspect, explain.explain, replay.replay, export.export),
        "Look": (snapshot.snapshot, perceive.perceive, ask.ask, teach.teach, calibrate.calibrate),
        "Set up": (doctor.doctor, recover.recover, teach_pose.teach_pose),
    }
    for panel, commands in panels.items():
        for command in commands:
            app.command(cls=PlainCommand, rich_help_panel=panel)(command)
    return app
