"""Named tasks: a scene and a goal that a package installs under ``robostream.tasks``."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

from robostream_bt import plugins
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Robot


class NamedTask(Protocol):
    @property
    def summary(self) -> str: ...

    def prepare(self, seed: int, robot: Robot, directory: Path) -> tuple[object, GoalRequest]:
        """The scene, for a simulator alone to read, and the goal. A goal picture goes into ``directory``."""


def named_tasks() -> dict[str, NamedTask]:
    return {name: task for tasks in plugins.load_all("tasks") for name, task in tasks.items()}
