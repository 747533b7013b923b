"""The flags that stand for settings, each declared once for every command that takes it."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from typer import Option

from robostream_bt.cli.options import PluginOption
from robostream_bt.cli.panels import Panel

#: The settings that the user gave as flags, as ``load_settings`` takes them.
Flags = Mapping[str, Any]
Command = Callable[..., None]

_TEXT = str | None


def _flag(kind: Any, spelling: str, metavar: str | None, panel: Panel, help: str) -> Any:
    return Annotated[kind, Option(spelling, metavar=metavar, help=help, rich_help_panel=panel)]


def _switch(spelling: str, panel: Panel, help: str) -> Any:
    return _flag(bool | None, spelling, None, panel, help)


_FLAGS = {
    "backend": _flag(
        _TEXT,
        "--backend",
        "NAME",
        Panel.CELL,
        "What to drive: mujoco (the built-in simulator, and the default), gazebo, or ros for a real arm.",
    ),
    "backend_config": _flag(
        _TEXT, "--backend-config", "FILE", Panel.CELL, "The backend's own settings, such as ROS topics."
    ),
    "robot": _flag(
        _TEXT,
        "--robot",
        "NAME|FILE",
        Panel.CELL,
        "The arm: panda (the default), fr3, ur5e, or your own robot file.",
    ),
    "cell": _flag(
        _TEXT,
        "--cell",
        "FILE",
        Panel.CELL,
        "The workcell: keep-out zones, fixtures, named places and known objects.",
    ),
    "signals": _flag(
        _TEXT,
        "--signals",
        "FILE",
        Panel.CELL,
        "The machines around the robot, with their signals and interlocks.",
    ),
    "motion": _flag(_TEXT, "--motion", "NAME", Panel.CELL, "The motion planner: builtin or moveit."),
    "seed": _flag(int | None, "--seed", "N", Panel.SIMULATOR, "Picks the random layout, light and noise."),
    "realtime": _switch("--realtime", Panel.SIMULATOR, "Run no faster than a real robot would."),
    "approve": _switch(
        "--approve/--no-approve", Panel.WATCH, "Ask before each step. This is the default on a real arm."
    ),
    "plan_only": _switch("--plan-only", Panel.WATCH, "Show the grasps and paths, and move nothing."),
    "plugins": PluginOption,
    "segmenter": _flag(
        _TEXT,
        "--segmenter",
        "NAME",
        Panel.PERCEPTION,
        "How objects are found in a frame: geometric (the default), sam2 or sam3.",
    ),
    "taught": _flag(
        _TEXT,
        "--taught",
        "FILE",
        Panel.PERCEPTION,
        "The objects that 'teach' has saved; by default the file beside the cell file.",
    ),
    "planner": _flag(
        _TEXT,
        "--planner",
        "NAME",
        Panel.PLANNER,
        "search (no model), endpoint (a model on a server) or local (a model here). By default search, "
        "unless there is an endpoint.",
    ),
    "endpoint": _flag(
        _TEXT, "--endpoint", "URL", Panel.PLANNER, "An OpenAI-compatible server of a vision-language model."
    ),
    "model": _flag(
        _TEXT,
        "--model",
        "NAME",
        Panel.PLANNER,
        "The model's name on the server; for local, a Hugging Face name or a folder.",
    ),
    "device": _flag(
        _TEXT,
        "--device",
        "NAME",
        Panel.PLANNER,
        "Where local models run, such as cpu or cuda; by default a GPU if there is one.",
    ),
    "stf_tokens": _flag(
        _TEXT,
        "--stf-tokens",
        "MODE",
        Panel.EXPERIMENTS,
        "How a local model encodes objects: frame (one pass over the image, the default) or masked (one "
        "for each object).",
    ),
    "demos": _flag(
        list[str] | None,
        "--demo",
        "RUN_DIR",
        Panel.PLANNER,
        "A recorded run to show the model as an example.",
    ),
    "steps_per_call": _flag(
        int | None,
        "--steps-per-call",
        "N",
        Panel.EXPERIMENTS,
        "The most steps that the model may give in one answer; the RoboStream paper has 1.",
    ),
    "no_fallback": _switch(
        "--no-fallback", Panel.PLANNER, "If the model cannot go on, fail instead of planning by search."
    ),
    "paper": _switch(
        "--paper",
        Panel.EXPERIMENTS,
        "Use the RoboStream paper's method alone, with none of this project's additions.",
    ),
    "no_stf_geometry": _switch(
        "--no-stf-geometry", Panel.EXPERIMENTS, "Leave the objects' positions and sizes out of the prompt."
    ),
    "no_cstg": _switch(
        "--no-cstg",
        Panel.EXPERIMENTS,
        "Leave the scene graph out of the prompt: relations, hidden objects and past events.",
    ),
}
#: What the flags that are not named after a setting stand for. A setting's own flag comes first.
_SHORTHANDS: Mapping[str, Flags] = {
    "paper": {
        "fallback": False,
        "steps_per_call": 1,
        "history": 0,
        "stf_tokens": "masked",
        "trust_model": True,
        "paper_prompt": True,
    },
    "no_fallback": {"fallback": False},
    "no_stf_geometry": {"stf_geometry": False},
    "no_cstg": {"cstg": False},
}

ROBOT = ("backend", "backend_config", "robot", "seed")
MODEL = ("planner", "endpoint", "model", "device")
METHOD = ("segmenter", "taught", "stf_tokens", "demos", "steps_per_call", *_SHORTHANDS)


def with_flags(*names: str) -> Callable[[Command], Command]:
    """Put these flags in the place of a command's keyword ``flags``, which then receives those given."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def flagged(**arguments: Any) -> None:
            command(flags=_settings({name: arguments.pop(name) for name in names}), **arguments)

        keyword = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(name, keyword, default=None, annotation=_FLAGS[name]) for name in names]
        parameters = [
            parameter.replace(kind=keyword)
            for own in inspect.signature(command, eval_str=True).parameters.values()
            for parameter in (added if own.name == "flags" else [own])
        ]
        vars(flagged)["__signature__"] = inspect.Signature(parameters)
        flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return flagged

    return decorate


def _settings(values: Mapping[str, Any]) -> Flags:
    given = {name: value for name, value in values.items() if value not in (None, [], ())}
    meant = {
        name: value for flag in given if flag in _SHORTHANDS for name, value in _SHORTHANDS[flag].items()
    }
    return meant | {name: value for name, value in given.items() if name not in _SHORTHANDS}
