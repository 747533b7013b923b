"""The named task that stands for whichever of RLBench's own the backend has opened."""

from __future__ import annotations

from pathlib import Path

from robostream_bt.errors import InputError
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend
from robostream_sim.scene import Scene


class DescribedTask:
    summary = "what RLBench says of the task that --backend-config names"

    def scene(self, seed: int) -> Scene:
        return Scene(())

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        if not (descriptions := getattr(backend, "descriptions", None)):
            raise InputError(
                "rlbench-task needs --backend rlbench, and a --backend-config file "
                "that names one of RLBench's tasks, as in 'task: stack_blocks'"
            )
        return GoalRequest(say=descriptions[0])


TASKS = {"rlbench-task": DescribedTask()}
