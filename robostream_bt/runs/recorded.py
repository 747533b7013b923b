"""The model and the motion planner as the executive uses them: with their answers in the journal."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.models.chat import Model, Question, Reply
from robostream_bt.robot import (
    Blender,
    BlendRequest,
    Cell,
    MotionError,
    MotionPlanner,
    MotionRequest,
    Robot,
    Trajectory,
)
from robostream_bt.robot.limits import violation
from robostream_bt.runs.inbox import Inbox
from robostream_bt.serialization import from_data, to_data


@dataclass(frozen=True)
class RecordedModel:
    model: Model
    inbox: Inbox

    def ask(self, question: Question) -> Reply:
        asked = {
            "prompt checksum": zlib.crc32(f"{question.system}\n{question.text}".encode(errors="replace"))
        }
        ask = partial(self.model.ask, question)
        return self.inbox.outside("model", ask, to_data, partial(from_data, Reply), asked)


@dataclass(frozen=True)
class RecordedMotion:
    """Keeps the outline of each motion: where it ends, how long it takes, and a few postures on the way.

    A motion that breaks a limit counts as none, so that its directive is refused before anything moves.
    """

    planner: MotionPlanner
    inbox: Inbox
    robot: Robot
    cell: Cell

    def plan(self, request: MotionRequest) -> Trajectory:
        goal = request.goal
        numbers = goal.matrix[:3].T.ravel() if isinstance(goal, Pose) else goal
        asked = {"goal": np.round(numbers, 4).tolist()}
        answer = self.inbox.outside(
            "motion planner",
            partial(self._attempt, request),
            _outline,
            partial(_sketch, request.start),
            asked,
        )
        if isinstance(answer, str):
            raise MotionError(answer, request)
        return answer

    def blend(self, request: BlendRequest) -> Trajectory | None:
        attempt, sketch = partial(self._blended, request), partial(_sketch, request.line.positions[0])
        answer = self.inbox.outside("motion planner", attempt, _outline, sketch, {"blend": True})
        return None if isinstance(answer, str) else answer

    def close(self) -> None:
        self.planner.close()

    def _attempt(self, request: MotionRequest) -> Trajectory | str:
        try:
            trajectory = self.planner.plan(request)
        except MotionError as error:
            return str(error)
        fault = violation(self.robot, self.cell, trajectory)
        return trajectory if fault is None else f"the planned motion {fault}"

    def _blended(self, request: BlendRequest) -> Trajectory | str:
        if not isinstance(self.planner, Blender) or (trajectory := self.planner.blend(request)) is None:
            return "no blend"
        return violation(self.robot, self.cell, trajectory) or trajectory


def _outline(answer: Trajectory | str) -> Any:
    if isinstance(answer, str):
        return answer
    outline = answer.outline
    via = np.column_stack([outline.times.round(4), outline.positions])[1:-1].tolist()
    return {"end": answer.positions[-1].tolist(), "duration": answer.duration, "via": via}


def _sketch(start: Array, outline: Any) -> Trajectory | str:
    if isinstance(outline, str):
        return outline
    knots = np.array([[0.0, *start], *outline.get("via", ()), [outline["duration"], *outline["end"]]])
    return Trajectory(knots[:, 0], knots[:, 1:], np.zeros_like(knots[:, 1:]))
