"""Named tasks, which a package installs under ``robostream.tasks``."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from robostream_bt import plugins
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend, Cell
from robostream_bt.settings import Settings


class SceneTask(Protocol):
    """A scene and a goal, for whichever simulator the settings name."""

    @property
    def summary(self) -> str: ...

    def scene(self, seed: int) -> object:
        """For a simulator alone to read."""

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        """The goal. Any picture of it is taken by ``backend``, if it can, and goes into ``directory``."""


@dataclass(frozen=True)
class TaskWorld:
    """An open backend, the settings that name it and its robot, its cell, and its goal if it has one."""

    backend: Backend
    settings: Settings
    cell: Cell
    request: GoalRequest | None


@runtime_checkable
class WorldTask(Protocol):
    """A task that brings its own simulator, robot and cell."""

    @property
    def summary(self) -> str: ...

    def open(self, settings: Settings) -> TaskWorld:
        """The caller closes the backend."""


NamedTask = SceneTask | WorldTask


def task_groups() -> dict[str, Mapping[str, NamedTask]]:
    """By the name of the entry point that gives them."""
    return {group: plugins.load("tasks", group) for group in plugins.names("tasks")}


def named_tasks() -> dict[str, NamedTask]:
    return {name: task for tasks in task_groups().values() for name, task in tasks.items()}


def world_task(scene: str | Path | None) -> WorldTask | None:
    """The task that is named in the place of a scene file, for its world alone."""
    return task if scene and isinstance(task := find_task(str(scene)), WorldTask) else None


def find_task(name: str) -> NamedTask | None:
    """A listed task in any letter case, or one that a group knows without listing it."""
    for tasks in task_groups().values():
        with suppress(KeyError):
            return tasks[next((listed for listed in tasks if listed.lower() == name.lower()), name)]
    return None
