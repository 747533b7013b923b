"""What an adapter's methods give. All of it is in SI units and in the robot's base frame."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, RootModel, model_validator

from robostream_bt.errors import ComponentError
from robostream_bt.files import Schema, first_problem
from robostream_bt.geometry import Frame, Intrinsics, Pose
from robostream_bt.perception.camera_file import camera_pose
from robostream_bt.robot import Cell
from robostream_sim.bridge.process import SimulatorProcess

_FURTHEST = 10.0  # m; a picture with nothing nearer is in another unit

_Positive = Annotated[float, Field(gt=0)]


def _numbers(words: str, *shape: int) -> BeforeValidator:
    """A list or an array of that shape; without one, of any length."""

    def listed(value: object) -> Any:
        array = np.asarray(value)
        if array.shape != (shape or (array.size,)):
            raise ValueError(f"give {words}, not something of shape {array.shape}")
        return array.tolist()

    return BeforeValidator(listed)


def _rigid(rows: list[list[float]]) -> list[list[float]]:
    return camera_pose(np.array(rows)).matrix.tolist()


class Setup(Schema):
    """From ``reset(task, seed)``.

    Attributes:
        robot: a shipped robot, or a robot file named from the adapter's folder.
        cell: the keys of a cell file, such as ``table_height``, ``workspace`` and ``places``.
        cameras: their names, if there are several. The first must stand still, and another may be on the
            wrist.
        goal, say: the task, as relations or as a sentence. Without one, give ``run`` a goal or a tree.
        period: the seconds that one step takes, up to 0.2.
        step_limit: the number of steps after which a success is late.
        settling: seconds for which the arm waits while a new scene comes to rest. They count as steps.
        control: what ``step`` gets as its action. With ``joints`` it is joint positions, and with ``pose``
            the tool's 4×4 pose. With ``pose_delta`` it is a shift and a rotation vector from the present
            pose, along the base's axes.
        lag: seconds by which the arm trails a moving command. Commands lead by as much.
        stiffness: an impedance controller's ``kp``, in 1/s². Commands then allow for acceleration and for the
            error that remains.
        max_speed, max_turn_rate: the fastest that the controller moves (m/s along each axis) and turns
            (rad/s) the hand. Motions are slowed to these.
    """

    robot: str
    cell: Cell = Cell()
    cameras: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    goal: str | None = None
    say: str | None = None
    period: Annotated[float, Field(gt=0, le=0.2)]
    step_limit: Annotated[int, Field(gt=0)] | None = None
    settling: Annotated[float, Field(ge=0, le=10)] = 0.0
    control: Literal["joints", "pose", "pose_delta"] = "joints"
    lag: Annotated[float, Field(ge=0, le=1)] = 0.0
    stiffness: _Positive | None = None
    max_speed: _Positive | None = None
    max_turn_rate: _Positive | None = None

    @model_validator(mode="after")
    def _one_goal(self) -> Self:
        if self.goal and self.say:
            raise ValueError("give either 'goal', as relations, or 'say', as a sentence")
        return self


class State(Schema):
    """From ``state()``: the arm's joints, the opening between the fingers, and the force at the wrist."""

    joints: Annotated[tuple[float, ...], _numbers("a number for each joint")]
    width: float
    force: Annotated[tuple[float, ...], _numbers("[x, y, z]", 3)]


class Picture(Schema):
    """From ``frame()``. ``intrinsics`` are fx, fy, cx and cy."""

    color: Any
    depth: Any
    intrinsics: Annotated[tuple[_Positive, _Positive, float, float], _numbers("[fx, fy, cx, cy]", 4)]
    camera_to_base: Annotated[list[list[float]], _numbers("a 4×4 matrix", 4, 4), AfterValidator(_rigid)]

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        color, depth = np.asarray(self.color), np.asarray(self.depth)
        if depth.ndim != 2 or not depth.size or depth.dtype.kind != "f":
            raise ValueError(f"depth must be rows of metres, not {depth.dtype} of shape {depth.shape}")
        if color.shape != (*depth.shape, 3) or color.dtype != np.uint8:
            wanted = f"uint8 of shape {(*depth.shape, 3)}"
            raise ValueError(f"color must be {wanted}, not {color.dtype} of shape {color.shape}")
        if _FURTHEST < (nearest := depth.min(where=depth > 0, initial=np.inf)) < np.inf:
            raise ValueError(f"depth must be in metres, and its nearest reading is {nearest:.0f}")
        return self

    def frame(self, time: float) -> Frame:
        depth = np.asarray(self.depth, np.float32)
        lens = Intrinsics(depth.shape[1], depth.shape[0], *self.intrinsics)
        return Frame(self.color, depth, lens, Pose.from_matrix(self.camera_to_base), time)


class Verdict(RootModel[bool]):
    """From ``success()``."""


T = TypeVar("T", bound=pydantic.BaseModel)


def ask(process: SimulatorProcess, schema: type[T], method: str, *arguments: object) -> T:
    """Raises ComponentError."""
    try:
        return schema.model_validate(process.call(method, *arguments))
    except pydantic.ValidationError as invalid:
        raise refusal(process, method, first_problem(invalid)[1]) from None


def refusal(process: SimulatorProcess, method: str, cause: object) -> ComponentError:
    """For an answer that breaks the contract."""
    return ComponentError(f"{process.adapter}: what {method}() gave: {cause}")
