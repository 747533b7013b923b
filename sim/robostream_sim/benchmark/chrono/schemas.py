"""The files of a RoboChrono scenario. Fields that asking and scoring do not need are ignored."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from robostream_bt.files import Schema


def _inside(text: str) -> str:
    path = PurePosixPath(text.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or "\0" in text:
        raise ValueError(f"'{text}' is not a path inside the scenario's folder")
    return str(path)


_Media = Annotated[str, AfterValidator(_inside)]


class _Lenient(Schema):
    model_config = ConfigDict(extra="ignore")


class Option(_Lenient):
    id: Annotated[str, Field(pattern=r"^[A-Za-z]$")]
    subtask: str | None = None
    image_path: _Media | None = None
    order: tuple[int, ...] | None = None


class _Input(_Lenient):
    clip_path: _Media | None = None
    video_path: _Media | None = None
    image_path: _Media | None = None
    image_paths: tuple[_Media, ...] | None = None


class _Seconds(_Lenient):
    start: Annotated[float, Field(ge=0)]
    end: float

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end <= self.start:
            raise ValueError("the end must come after the start")
        return self


class Question(_Lenient):
    id: str
    input: _Input
    subtask: str | None = None
    target_camera: str | None = None
    options: tuple[Option, ...] = ()
    answer: str = ""
    answer_seconds: _Seconds | None = None


class Questions(_Lenient):
    format: Literal[1] = 1  # RoboChrono's own files have none
    items: tuple[Question, ...]


class Dimensions(_Lenient):
    templates: dict[str, Any]  # notes stand among them


class _Subtask(_Lenient):
    id: str
    text: str


class _Scenario(_Lenient):
    goal: str


class Subtasks(Schema):
    """Its keys are the names of scenarios."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, tuple[_Subtask, ...]] = Field(init=False)

    @property
    def entries(self) -> dict[str, tuple[_Subtask, ...]]:
        return self.__pydantic_extra__


class Scenarios(Schema):
    """Its keys are the names of scenarios."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, _Scenario] = Field(init=False)

    @property
    def entries(self) -> dict[str, _Scenario]:
        return self.__pydantic_extra__
