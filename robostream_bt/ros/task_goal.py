"""One RunTask goal: what it asks for, and the run that it becomes."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.executive import Executive
from robostream_bt.goals.request import GoalRequest
from robostream_bt.ros.images import ImageError, decode_color, decode_depth
from robostream_bt.runs.directory import private_folder

_MILLIMETRE = 0.001


class TaskGoal:
    """Takes commands once its goal is accepted, and keeps them until there is an executive."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self.halted = False
        self._lock = threading.RLock()  # a signal handler may interrupt its holder
        self._executive: Executive | None = None
        self._waiting: list[tuple[str, str]] = []

    def command(self, command: str, argument: str = "") -> None:
        with self._lock:
            self.halted |= command == "halt"
            if self._executive is None:
                self._waiting.append((command, argument))
            else:
                self._executive.command(command, argument)

    def attach(self, executive: Executive) -> None:
        with self._lock:
            self._executive = executive
            for command, argument in self._waiting:
                executive.command(command, argument)


def run_arguments(goal: Any, directory: Path) -> Mapping[str, Any]:
    """What ``open_run`` needs of a goal. A tree or picture in it is saved in the run directory."""
    tree = goal.tree.strip().removeprefix("\ufeff")
    if goal.goal_image.data and goal.goal_image_file:
        raise InputError("give goal_image or goal_image_file, not both")
    try:
        if tree.startswith("<"):
            tree = str(_saved(directory / "goal.xml", tree))
        image = (
            _saved(directory / "goal.png", decode_color(goal.goal_image)) if goal.goal_image.data else None
        )
        depth = (
            _saved(directory / "goal-depth.png", _millimetres(goal.goal_depth))
            if goal.goal_depth.data
            else None
        )
    except ImageError as error:
        raise InputError(f"the goal's picture: {error}") from None
    except OSError as error:
        raise InputError(
            f"cannot keep a run here: {error.strerror}; set the parameter 'runs'", directory
        ) from None
    parts = [
        str(part or "").strip() or None
        for part in (goal.relations, goal.instruction, image or goal.goal_image_file, depth)
    ]
    if sum(map(bool, parts[:3])) > 1 or not (tree or any(parts[:3])):
        raise InputError("give a tree, or exactly one of relations, instruction and goal_image")
    return {
        "what": tree or None,
        "goal": GoalRequest(*parts) if any(parts) else None,
        "main": goal.main or None,
        "blackboard": {entry.key: entry.value for entry in goal.blackboard},
    }


def _millimetres(depth: Any) -> Any:
    values = np.round(decode_depth(depth) / _MILLIMETRE)
    return np.where(values > np.iinfo(np.uint16).max, 0, values).astype(np.uint16)


def _saved(path: Path, content: Any) -> Path:
    private_folder(path.parent)
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        Image.fromarray(content).save(path)
    return path
