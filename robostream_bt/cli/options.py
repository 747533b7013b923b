"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from robostream_bt import catalogue
from robostream_bt.cli.panels import Panel
from robostream_bt.engine import Registry
from robostream_bt.engine.values import number_or_text
from robostream_bt.errors import InputError
from robostream_bt.settings import load_settings

RUN_DIR = "RUN_DIR"
WATCH_PANEL = Panel.WATCH


def _option(*spellings: str, metavar: str | None = None, panel: Panel, help: str) -> Any:
    return Option(*spellings, metavar=metavar, help=help, rich_help_panel=panel)


RunDirArgument = Annotated[
    Path, Argument(metavar=RUN_DIR, help="A run's directory, which 'run' prints; by default it is in runs/.")
]
PluginOption = Annotated[
    list[str] | None,
    _option(
        "--plugin",
        metavar="MODULE",
        panel=Panel.FILES,
        help="Load your own skills, nodes and relations from a .py file or module.",
    ),
]
MainOption = Annotated[
    str | None, _option("--main", metavar="ID", panel=Panel.TREE, help="Which tree, if the file has several.")
]
SetOption = Annotated[
    list[str] | None,
    _option(
        "--set",
        metavar="KEY=VALUE",
        panel=Panel.TREE,
        help="Put a value on the blackboard, for the tree to read as {KEY}.",
    ),
]
JsonOption = Annotated[
    bool, _option("--json", panel=Panel.FILES, help="Print one JSON object; all else goes to standard error.")
]
ConfigOption = Annotated[
    Path | None,
    _option(
        metavar="FILE",
        panel=Panel.FILES,
        help="A file of settings; by default robostream.yaml, if this folder has one.",
    ),
]
SceneOption = Annotated[
    Path | None,
    _option(
        metavar="FILE",
        panel=Panel.SIMULATOR,
        help="What is on the table: a scene file, or another simulator's task, such as robosuite/Stack.",
    ),
]
OutOption = Annotated[
    Path | None,
    _option(
        metavar="DIR", panel=Panel.FILES, help="Where to record the run; by default a new directory in runs/."
    ),
]
AfterOption = Annotated[
    Path | None,
    _option(
        metavar=RUN_DIR,
        panel=Panel.FILES,
        help="Start with what an earlier run remembers of the scene, and check it by looking.",
    ),
]
ChangesOption = Annotated[
    list[str] | None,
    Option("--with", metavar="SETTING=VALUE", help="Change one of the run's settings, as in grip_force=30."),
]


def assignments(flag: str, entries: list[str] | None) -> dict[str, int | float | str]:
    """The values of a flag that takes KEY=VALUE."""
    values = {}
    for entry in entries or ():
        key, equals, value = entry.partition("=")
        if not (key.strip() and equals):
            raise InputError(f"{flag} takes KEY=VALUE, not '{entry}'")
        values[key.strip()] = number_or_text(value)
    return values


def node_registry(plugins: list[str] | None) -> Registry:
    return catalogue.node_registry(load_settings({"plugins": plugins or None}).plugins)
