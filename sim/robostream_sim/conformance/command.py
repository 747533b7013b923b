"""``robostream check-backend``."""

from __future__ import annotations

import json
import signal
import sys
from collections import Counter
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt import plugins
from robostream_bt.cli import options
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.cli.operator import has_terminal
from robostream_bt.cli.panels import Job, for_job
from robostream_bt.errors import InputError, choices
from robostream_bt.inspector.lines import printable
from robostream_bt.settings import load_settings
from robostream_sim.conformance import CHECKS, SCENE, Suite, Verdict

_STYLES = {"passed": "green", "failed": "bold red", "not run": "yellow"}
_WARNING = """\
This backend may be a real arm. The next checks open and close its gripper, and move it at half speed
between home and points 0.45 m in front of it and 0.22 m above the table{blocks}.
They know of no obstacle but the cell's keep-outs. Empty the gripper, and hold the emergency stop."""


@for_job(Job.SET_UP)
@with_flags(*ROBOT, "cell")
def check_backend(
    checks: Annotated[
        list[str] | None, typer.Argument(metavar="[CHECK]...", help="Which checks; all by default.")
    ] = None,
    opener: Annotated[
        str | None,
        typer.Option("--module", metavar="MODULE", help="A module or .py file with your open_backend."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Move hardware without asking.")] = False,
    scene_built: Annotated[
        bool, typer.Option("--scene-built", help="The three test blocks have been set out on the real table.")
    ] = False,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Test a backend's arm, gripper and camera. It asks before it moves a real arm."""
    settings, names = load_settings(flags, config), [name.lower() for name in checks or CHECKS]
    for name in set(names) - set(CHECKS):
        raise InputError(f"there is no check '{name}'; {choices(name, CHECKS)}")
    if opener and "backend" in flags:
        raise InputError("give either --backend or --module")
    backend = getattr(plugins.import_module(opener), "open_backend", None) if opener else settings.backend
    if backend is None:
        raise InputError("it has no function open_backend(options)", opener)
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that they, too, stop the arm
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    notes, verdicts = Console(stderr=True, highlight=False), []
    with Suite(
        backend,
        robot=settings.robot,
        config=settings.backend_config,
        cell=settings.cell,
        seed=settings.seed,
        may_move=lambda: yes or _ask(notes, scene_built),
        scene_built=scene_built,
    ) as suite:
        console = notes if as_json else Console(highlight=False)
        for name in names:
            verdicts.append(suite.run(name))
            console.print(_row(verdicts[-1]))
    counts = Counter[str](verdict.status for verdict in verdicts)
    console.print("\n" + ", ".join(f"{counts[status]} {status}" for status in _STYLES if counts[status]))
    if counts["not run"] and not scene_built:
        console.print(Text(f"With --scene-built, the known scene is that of {SCENE}"), soft_wrap=True)
    if as_json:
        status = "failure" if counts["failed"] else "success"
        report = {"format": 1, "status": status, "complete": not counts["not run"]}
        print(json.dumps(report | {"checks": list(map(asdict, verdicts))}))
    raise typer.Exit(1 if counts["failed"] else 0)


def _ask(notes: Console, scene_built: bool) -> bool:
    notes.print(Text(_WARNING.format(blocks=", and down to the blocks" * scene_built), "bold"))
    if not has_terminal():
        notes.print("There is no terminal to ask at, so nothing moves; --yes allows it.")
        return False
    notes.print("Type yes to move it: ", end="")
    return sys.stdin.readline().strip().lower() == "yes"


def _row(verdict: Verdict) -> Table:
    """A table of its own, so that each shows as its check ends."""
    row = Table.grid(padding=(0, 2))
    row.add_column(width=7)
    row.add_column(width=max(map(len, CHECKS)))
    row.add_column(overflow="fold")
    lines = [verdict.measured]
    if verdict.wanted is not None:
        lines = [verdict.claim, f"measured: {verdict.measured}", f"wanted: {verdict.wanted}"]
    words = Text("\n".join(map(printable, lines)))
    row.add_row(Text(verdict.status, _STYLES[verdict.status]), verdict.name, words)
    return row
