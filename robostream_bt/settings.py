"""Settings, from flags, then ROBOSTREAM_* variables, then a config file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BeforeValidator, Field

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Schema, read_document

CONFIG_FILE = "robostream.yaml"
API_KEY_VARIABLE = "ROBOSTREAM_API_KEY"

_FILES = ("cell", "signals", "backend_config", "taught")  # a config file names them relative to itself
_FILES_OR_NAMES = ("robot", "model", "segmenter_model", "naming_model")
_LISTS = ("plugins", "demos")
_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Settings(Schema):
    """All that configures a run.

    Attributes:
        backend: the robot or simulator: ``mujoco``, ``ros``, ``gazebo``, ``rlbench``, or one that you have
            installed.
        backend_config: a file with that backend's own settings.
        robot: a shipped robot or a robot file. On ROS, the default is the robot in ``robot_description``.
        cell: a cell file, which lists keep-outs, fixtures, places and known objects.
        signals: a signals file. By default, ``NAME.signals.yaml`` beside ``NAME.cell.yaml`` is used if it is
            there.
        motion: the motion planner: ``builtin``, or ``moveit``, which is the default on ROS where it is
            installed.
        end_effector, grasp_sampler: the names of your own classes, for a tool that is not built in.
        seed: sets a simulator's light, table and noise, and a named task's layout.
        realtime: runs a simulator at a robot's pace. Otherwise it runs as fast as it can, and waits while the
            executive computes.
        plan_only: shows the grasps and paths, and moves nothing.
        approve: whether each step waits for the operator. On hardware the default is true.
        grip_force: newtons for each finger, unless the catalogue asks for more or less.
        grip_tolerance: metres by which the closed fingers may differ from the object's width.
        pose_tolerance: metres by which the tool may be out of place when it grips or lets go.
        speed: the share of its planned speed at which the arm moves. The default is 1, or 0.5 on hardware.
        disk_quota: megabytes above which a run deletes its oldest frames.
        plugins: modules or ``.py`` files with your own relations, skills and nodes.
        segmenter: where masks come from: ``geometric``, ``sam2`` or ``sam3``.
        segmenter_model: the segmenter's weights, as a hub name or a folder.
        naming: whether a model identifies nouns that geometry does not know. By default it does if the
            ``models`` extra is installed.
        naming_model: another SigLIP model, as a hub name or a folder.
        taught: the file of taught objects. By default it lies beside the cell file.
        detector, shape_estimator: the names of your own perception classes.
        planner: ``search``, ``endpoint`` or ``local``. The default is ``endpoint`` if one is set, and
            otherwise ``search``.
        endpoint: the URL of an OpenAI-compatible model server.
        model: the server's model, if it has several. For a local model, a hub name or a folder.
        device: where local models run: ``cpu``, ``cuda``, ``cuda:1`` or ``mps``. The default is a GPU if
            there is one.
        timeout: seconds allowed for one request to the endpoint.
        fallback: whether search may take a step for the model.
        trust_model: whether the model's word alone counts as success. ``--paper`` sets it.
        paper_prompt: whether the model gets the sentence or picture as it is, with token statistics, in place
            of relations. ``--paper`` sets it.
        max_refusals: how many of the model's directives may be refused at one step before search takes it.
        patience: how many steps may bring no progress before search takes over.
        stf_tokens: whether a local model's encoder sees the whole ``frame`` once, or each object ``masked``.
        reasoning_tokens: how long a model may reason before it gives its directive.
        steps_per_call: the most steps that one answer may give.
        history: how many past steps the model is shown.
        demos: recorded runs to show the model.
        demo_images: the most pictures that those runs share.
        stf_geometry: if false, the prompt has no positions, sizes or token statistics.
        cstg: if false, the prompt has no relations, hidden objects, snapshots, causal log, history or current
            stage.
    """

    format: Literal[1] = 1
    backend: Annotated[str, _Word] = "mujoco"
    backend_config: str | None = None
    robot: str = "panda"
    cell: str | None = None
    signals: str | None = None
    motion: Annotated[str | None, _Word] = None
    end_effector: str | None = None
    grasp_sampler: str | None = None
    seed: Annotated[int, Field(ge=0)] = 0
    realtime: bool = False
    plan_only: bool = False
    approve: bool | None = None
    grip_force: Annotated[float, Field(gt=0, le=140)] = 20.0
    grip_tolerance: Annotated[float, Field(gt=0, le=0.02)] = 0.008
    pose_tolerance: Annotated[float, Field(gt=0, le=0.05)] = 0.005
    speed: Annotated[float, Field(gt=0, le=1)] | None = None
    disk_quota: Annotated[float, Field(ge=1)] = 2000.0
    plugins: tuple[str, ...] = ()

    segmenter: Annotated[Literal["geometric", "sam2", "sam3"], _Word] = "geometric"
    segmenter_model: str | None = None
    naming: bool | None = None
    naming_model: str | None = None
    taught: str | None = None
    detector: str | None = None
    shape_estimator: str | None = None

    planner: Annotated[Literal["search", "endpoint", "local"] | None, _Word] = None
    endpoint: str | None = None
    model: str | None = None
    device: Annotated[str | None, _Word] = None
    timeout: Annotated[float, Field(gt=0)] = 120.0
    fallback: bool = True
    trust_model: bool = False
    paper_prompt: bool = False
    max_refusals: Annotated[int, Field(ge=1)] = 4
    patience: Annotated[int, Field(ge=1)] = 3
    stf_tokens: Annotated[Literal["frame", "masked"], _Word] = "frame"
    reasoning_tokens: Annotated[int, Field(ge=0, le=8192)] = 256
    steps_per_call: Annotated[int, Field(ge=1, le=32)] = 8
    history: Annotated[int, Field(ge=0, le=64)] = 4
    demos: tuple[str, ...] = ()
    demo_images: Annotated[int, Field(ge=0, le=256)] = 8
    stf_geometry: bool = True
    cstg: bool = True

    @property
    def chosen_planner(self) -> str:
        return self.planner or ("endpoint" if self.endpoint else "search")

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        """With these values in place of its own. Raises InputError."""
        return _checked(
            self.model_dump(exclude_unset=True) | _given(changes), {name: name for name in changes}
        )

    def portable(self) -> Settings:
        """With its files named so that they are found from any folder."""
        files = {name: _absolute(getattr(self, name)) for name in (*_FILES, *_FILES_OR_NAMES)}
        demos = tuple(str(Path(demo).absolute()) for demo in self.demos)
        return self.model_copy(
            update=files | {"demos": demos, "plugins": tuple(map(_absolute, self.plugins))}
        )


def load_settings(flags: Mapping[str, Any], config: Path | None = None, look_here: bool = True) -> Settings:
    """Flags that are None were not given. Without ``config``, it may ``look_here`` for robostream.yaml."""
    values: dict[str, Any] = {}
    named = config or os.environ.get("ROBOSTREAM_CONFIG")
    if named or (look_here and Path(CONFIG_FILE).is_file()):
        path = Path(named or CONFIG_FILE)
        values = read_document(path, Settings).content.model_dump(exclude_unset=True)
        values |= {name: str(path.parent / values[name]) for name in _FILES if values.get(name)}
        values["demos"] = [str(path.parent / demo) for demo in values.get("demos", ())]
    flags, origins = _given(flags), {}
    for name in Settings.model_fields.keys() - {"format"}:
        variable = f"ROBOSTREAM_{name.upper()}"
        if name in flags:
            values[name], origins[name] = flags[name], f"--{name.replace('_', '-')}"
        elif text := os.environ.get(variable, "").strip():
            values[name], origins[name] = text.split(os.pathsep) if name in _LISTS else text, variable
    return _checked(values, origins)


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    for name in flags.keys() - Settings.model_fields.keys():
        raise InputError(f"there is no setting '{name}'; {choices(name, Settings.model_fields)}")
    given = {name: _without_paths(value) for name, value in flags.items() if value is not None}
    return given | {name: [given[name]] for name in _LISTS if isinstance(given.get(name), str)}


def _without_paths(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_without_paths, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _absolute(value: str | None) -> str | None:
    """A bare word is a name, even if something in this folder happens to be called so."""
    if value is None or value.isidentifier() or not os.path.exists(value):  # noqa: PTH110  # it may be any text
        return value
    return str(Path(value).absolute())


def _checked(values: Mapping[str, Any], origins: Mapping[str, str]) -> Settings:
    try:
        return Settings(**values)
    except pydantic.ValidationError as invalid:
        problem = invalid.errors()[0]
        wanted = problem["msg"].replace("Input should", "it should", 1)
        raise InputError(f"{origins[str(problem['loc'][0])]}: {wanted}, not {problem['input']!r}") from None
