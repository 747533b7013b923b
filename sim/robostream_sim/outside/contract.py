"""What an adapter's methods give. All of it is in SI units and in the robot's base frame."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
import pydantic
from pydantic import BeforeValidator, Field, model_validator

from robostream_bt.errors import ComponentError
from robostream_bt.files import Schema
from robostream_bt.geometry import Frame, Intrinsics, Pose
from robostream_bt.robot import Cell
from robostream_sim.bridge.process import SimulatorProcess

_Listed = BeforeValidator(lambda value: np.asarray(value).tolist())
_Positive = Annotated[float, Field(gt=0)]
_Row = tuple[float, float, float, float]


class Setup(Schema):
    """From ``reset(task, seed)``.

    Attributes:
        robot: a shipped robot, or a robot file named from the adapter's folder.
        goal, say: the task as relations, or as a sentence.
        period: the seconds that one step takes.
        settling: the seconds for which the arm waits while a new scene comes to rest. They count as steps.
        control: what ``step`` is given for the arm.
        lag: the seconds by which the arm trails a moving command.
        max_speed, max_turn_rate: the fastest that the controller can move (m/s along each axis) and turn
            (rad/s) the hand. Motions are slowed to these.
    """

    robot: str
    cell: Cell = Cell()
    goal: str | None = None
    say: str | None = None
    period: Annotated[float, Field(gt=0, le=0.2)]
    step_limit: Annotated[int, Field(gt=0)] | None = None
    settling: Annotated[float, Field(ge=0, le=10)] = 0.0
    control: Literal["joints", "pose", "pose_delta"] = "joints"
    lag: Annotated[float, Field(ge=0, le=1)] = 0.0
    max_speed: _Positive | None = None
    max_turn_rate: _Positive | None = None


class State(Schema):
    """From ``state()``: the arm's joints, the opening between the fingers, and the force at the wrist."""

    joints: Annotated[tuple[float, ...], _Listed]
    width: float
    force: Annotated[tuple[float, float, float], _Listed]


class Picture(Schema):
    """From ``frame()``. ``intrinsics`` are fx, fy, cx and cy."""

    color: Any
    depth: Any
    intrinsics: Annotated[tuple[_Positive, _Positive, float, float], _Listed]
    camera_to_base: Annotated[tuple[_Row, _Row, _Row, _Row], _Listed]

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        color, depth = np.asarray(self.color), np.asarray(self.depth)
        if depth.ndim != 2 or depth.dtype.kind != "f":
            raise ValueError(f"depth must be rows of metres, not {depth.dtype} of shape {depth.shape}")
        if color.shape != (*depth.shape, 3) or color.dtype != np.uint8:
            wanted = f"uint8 of shape {(*depth.shape, 3)}"
            raise ValueError(f"color must be {wanted}, not {color.dtype} of shape {color.shape}")
        return self

    def frame(self, time: float) -> Frame:
        depth = np.asarray(self.depth, np.float32)
        lens = Intrinsics(depth.shape[1], depth.shape[0], *self.intrinsics)
        return Frame(self.color, depth, lens, Pose.from_matrix(self.camera_to_base), time)


T = TypeVar("T", bound=Schema)


def ask(process: SimulatorProcess, schema: type[T], method: str, *arguments: object) -> T:
    """Raises ComponentError."""
    try:
        return schema.model_validate(process.call(method, *arguments))
    except pydantic.ValidationError as invalid:
        problem = invalid.errors()[0]
        keys = (*problem["loc"], getattr(problem.get("ctx", {}).get("error"), "key", ""))
        cause = [".".join(map(str, keys)).strip("."), problem["msg"].removeprefix("Value error, ")]
        where = f"{process.adapter}: what {method}() gave"
        raise ComponentError(": ".join(filter(None, [where, *cause]))) from None
