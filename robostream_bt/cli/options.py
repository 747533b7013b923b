"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from robostream_bt import catalogue
from robostream_bt.engine import Registry
from robostream_bt.engine.values import number_or_text
from robostream_bt.errors import InputError
from robostream_bt.settings import load_settings

_CELL, _PLANNER = "Robot and cell", "Planner"

PluginOption = Annotated[
    list[str] | None,
    Option("--plugin", metavar="MODULE", help="A module or .py file with your own skills and nodes."),
]
MainOption = Annotated[str | None, Option("--main", metavar="ID", help="Which of the file's trees.")]
SetOption = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Put a value on the tree's blackboard.")
]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object; all else goes to standard error.")]
ConfigOption = Annotated[
    Path | None, Option(metavar="FILE", help="Settings file; robostream.yaml by default, if it is here.")
]
SceneOption = Annotated[
    Path | None, Option(metavar="FILE", help="A scene file, for a simulator.", rich_help_panel=_CELL)
]
BackendOption = Annotated[
    str | None,
    Option(metavar="NAME", help="The robot or simulator; mujoco by default.", rich_help_panel=_CELL),
]
RobotOption = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="panda (the default), fr3 or a robot file.", rich_help_panel=_CELL),
]
CellOption = Annotated[
    str | None,
    Option(
        metavar="FILE", help="Keep-outs, fixtures, named places and known objects.", rich_help_panel=_CELL
    ),
]
MotionOption = Annotated[
    str | None, Option(metavar="NAME", help="The motion planner; builtin by default.", rich_help_panel=_CELL)
]
SeedOption = Annotated[
    int | None, Option(metavar="N", help="Sets a simulator's layout, light and noise.", rich_help_panel=_CELL)
]
PlannerOption = Annotated[
    str | None,
    Option(
        metavar="search|endpoint",
        help="By default endpoint if there is one, else search.",
        rich_help_panel=_PLANNER,
    ),
]
EndpointOption = Annotated[
    str | None,
    Option(metavar="URL", help="An OpenAI-compatible server with a vision model.", rich_help_panel=_PLANNER),
]
ModelOption = Annotated[
    str | None,
    Option(metavar="NAME", help="The server's model; by default its first.", rich_help_panel=_PLANNER),
]
NoFallbackOption = Annotated[
    bool,
    Option("--no-fallback", help="Fail where search would stand in for the model.", rich_help_panel=_PLANNER),
]
PaperOption = Annotated[
    bool,
    Option(
        "--paper",
        help="Turn off what is added to the paper's method: the fallback.",
        rich_help_panel=_PLANNER,
    ),
]
NoGeometryOption = Annotated[
    bool,
    Option(
        "--no-stf-geometry",
        help="Ablation: leave the tokens' numbers out of the prompt.",
        rich_help_panel=_PLANNER,
    ),
]
NoCstgOption = Annotated[
    bool,
    Option(
        "--no-cstg",
        help="Ablation: leave relations, hidden objects and the log out of the prompt.",
        rich_help_panel=_PLANNER,
    ),
]


def switches(no_fallback: bool, paper: bool, no_stf_geometry: bool, no_cstg: bool) -> dict[str, Any]:
    """The settings that these flags turn off."""
    flags = {"fallback": no_fallback or paper, "stf_geometry": no_stf_geometry, "cstg": no_cstg}
    return {name: False for name, given in flags.items() if given}


def blackboard(entries: list[str] | None) -> dict[str, int | float | str]:
    """The values of ``--set``."""
    values = {}
    for entry in entries or ():
        key, equals, value = entry.partition("=")
        if not (key.strip() and equals):
            raise InputError(f"--set takes KEY=VALUE, not '{entry}'")
        values[key.strip()] = number_or_text(value)
    return values


def node_registry(plugins: list[str] | None) -> Registry:
    return catalogue.node_registry(load_settings({"plugins": plugins or None}).plugins)
