"""Named tasks: a scene and a goal that a package installs under ``robostream.tasks``."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from robostream_bt import plugins
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend


class NamedTask(Protocol):
    @property
    def summary(self) -> str: ...

    def scene(self, seed: int) -> object:
        """For a simulator alone to read."""

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        """The goal. Any picture of it is taken by ``backend``, if it can, and goes into ``directory``."""


def task_groups() -> dict[str, Mapping[str, NamedTask]]:
    """By the name of the entry point that gives them."""
    return {group: plugins.load("tasks", group) for group in plugins.names("tasks")}


def named_tasks() -> dict[str, NamedTask]:
    return {name: task for tasks in task_groups().values() for name, task in tasks.items()}
