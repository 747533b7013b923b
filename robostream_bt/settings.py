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
    """All that configures a run. docs/running.md explains each."""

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
