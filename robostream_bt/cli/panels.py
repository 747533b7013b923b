"""The headings under which ``--help`` shows commands and options, each in the order shown."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

Command = TypeVar("Command", bound=Callable[..., None])


class Job(StrEnum):
    """What a command is for."""

    RUN = "Run a task"
    COMPOSE = "Write your own task"
    INSPECT = "Inspect and debug a run"
    LOOK = "Work with cameras and objects"
    SET_UP = "Set up and check a robot"
    MEASURE = "Benchmark"
    INSTALL = "Install another simulator"
    OTHER = "From other packages"


class Panel(StrEnum):
    """What an option is about."""

    GOAL = "Goal"
    TREE = "Tree"
    CELL = "Robot and cell"
    SIMULATOR = "Simulator"
    WATCH = "Watch and control"
    PERCEPTION = "Perception"
    PLANNER = "Planner and model"
    EXPERIMENTS = "Experiments with a model"
    FILES = "Settings and output"


def for_job(job: Job) -> Callable[[Command], Command]:
    """Say where ``--help`` lists a command that a ``robostream.commands`` entry point gives."""

    def decorate(command: Command) -> Command:
        vars(command)["job"] = job
        return command

    return decorate


def job_of(command: Callable[..., None]) -> Job:
    return getattr(command, "job", Job.OTHER)
