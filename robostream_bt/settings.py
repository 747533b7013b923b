"""Settings, from flags, then ROBOSTREAM_* variables, then a config file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BeforeValidator, Field

from robostream_bt.errors import InputError
from robostream_bt.files import Schema, read_document

CONFIG_FILE = "robostream.yaml"
API_KEY_VARIABLE = "ROBOSTREAM_API_KEY"

_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Settings(Schema):
    """All that configures a run. docs/running.md explains each."""

    format: Literal[1] = 1
    backend: Annotated[str, _Word] = "mujoco"
    robot: str = "panda"
    cell: str | None = None
    motion: Annotated[str, _Word] = "builtin"
    planner: Annotated[Literal["search", "endpoint"] | None, _Word] = None
    endpoint: str | None = None
    model: str | None = None
    timeout: Annotated[float, Field(gt=0)] = 120.0
    fallback: bool = True
    max_refusals: Annotated[int, Field(ge=1)] = 4
    patience: Annotated[int, Field(ge=1)] = 3
    stf_geometry: bool = True
    cstg: bool = True
    grip_force: Annotated[float, Field(gt=0, le=140)] = 20.0
    seed: Annotated[int, Field(ge=0)] = 0
    realtime: bool = False
    plugins: tuple[str, ...] = ()

    @property
    def chosen_planner(self) -> str:
        return self.planner or ("endpoint" if self.endpoint else "search")


def load_settings(flags: Mapping[str, Any], config: Path | None = None) -> Settings:
    """Flags that are None were not given. Without ``config``, robostream.yaml is read if it is here."""
    values: dict[str, Any] = {}
    named = config or os.environ.get("ROBOSTREAM_CONFIG")
    if named or Path(CONFIG_FILE).is_file():
        path = Path(named or CONFIG_FILE)
        values = read_document(path, Settings).content.model_dump(exclude_unset=True)
        if values.get("cell"):
            values["cell"] = str(path.parent / values["cell"])
    origins = {}
    for name in Settings.model_fields.keys() - {"format"}:
        variable = f"ROBOSTREAM_{name.upper()}"
        if flags.get(name) is not None:
            values[name], origins[name] = flags[name], f"--{name.replace('_', '-')}"
        elif text := os.environ.get(variable, "").strip():
            values[name], origins[name] = text.split(os.pathsep) if name == "plugins" else text, variable
    try:
        return Settings(**values)
    except pydantic.ValidationError as invalid:
        problem = invalid.errors()[0]
        raise InputError(
            f"{origins[str(problem['loc'][0])]}: {problem['msg']}, not {problem['input']!r}"
        ) from None
