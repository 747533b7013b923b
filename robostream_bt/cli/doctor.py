"""``robostream doctor``."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from robostream_bt.cli import options
from robostream_bt.cli.checkup.diagnosis import Diagnosis, raised, without_key
from robostream_bt.cli.flags import MODEL, Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.inspector.terminal import printable
from robostream_bt.settings import CONFIG_FILE, Settings, load_settings

FORMAT = 1
_STYLES = {"ok": "green", "absent": "yellow", "skipped": "dim", "failed": "bold red"}


@with_flags("backend", "backend_config", "robot", "cell", "motion", *MODEL, "segmenter", "plugins")
def doctor(*, flags: Flags, config: options.ConfigOption = None, as_json: options.JsonOption = False) -> None:
    """Check the installation, the settings, the model server and a robot on ROS. Nothing moves."""
    console, findings = Console(stderr=as_json, highlight=False), []
    with console.status("Checking"):
        for finding in map(_without_key, _examine(flags, config)):
            findings.append(finding)
            console.print(_row(finding))
    failed = [finding.name for finding in findings if finding.status == "failed"]
    verdict = f"Failed: {', '.join(failed)}." if failed else "All that these settings need is in place."
    console.print(Text(f"\n{verdict}", _STYLES["failed" if failed else "ok"]))
    exit_status = max(finding.exit_status for finding in findings)
    if as_json:
        report = {"format": FORMAT, "status": "failure" if failed else "success", "exit_status": exit_status}
        print(json.dumps(report | {"checks": [asdict(finding) for finding in findings]}))
    raise typer.Exit(exit_status)


def _examine(flags: Flags, config: Path | None) -> Iterator[Diagnosis]:
    from robostream_bt.cli.checkup import components, configuration, endpoint, local  # slow to import

    found: list[Diagnosis] = []
    try:
        settings = load_settings(flags, config)
    except InputError as error:
        yield raised("settings", error, "correct it, and run this again for the checks that depend on it")
        settings = Settings()
    else:
        file = config or os.environ.get("ROBOSTREAM_CONFIG") or (Path(CONFIG_FILE).is_file() and CONFIG_FILE)
        yield Diagnosis("settings", "ok", f"{file or 'no file'}; the planner is {settings.chosen_planner}")
        yield from (found := list(configuration.check_configuration(settings)))
        yield from endpoint.check_endpoint(settings)
    needed = configuration.needed_components(settings)
    for component in components.COMPONENTS:
        found.append(components.check_component(component, component.name in needed))
        yield found[-1]
    yield components.check_ffmpeg()
    yield from local.check_local(settings)
    if settings.backend != "ros":
        return
    if any(finding.status == "failed" for finding in found):
        yield Diagnosis("connection", "skipped", "the robot is checked once those above are in place")
    else:
        from robostream_bt.cli.checkup.robot import check_robot  # it needs ROS

        yield from check_robot(settings)


def _without_key(finding: Diagnosis) -> Diagnosis:
    remedy = finding.remedy and without_key(finding.remedy)
    return replace(finding, detail=without_key(finding.detail), remedy=remedy)


def _row(finding: Diagnosis) -> Table:
    words = Text(printable(finding.detail))
    if finding.remedy:
        words.append(f"\n→ {printable(finding.remedy)}", "bold" if finding.status == "failed" else "dim")
    row = Table.grid(Column(width=9), Column(width=14), Column(overflow="fold"))
    row.add_row(Text(finding.status, _STYLES[finding.status]), finding.name, words)
    return row
