"""The keys of a robot file."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from robostream_bt.files import Schema
from robostream_bt.robot.cell_values import Mass, Size
from robostream_bt.robot.model import CREEP

_AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}


def _direction(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if (axis := _AXES.get(word.lstrip("+-"))) is None:
        raise ValueError(f"give x, y, z, -x, -y, -z or three numbers, not {value[:60]!r}")
    return [-part for part in axis] if word.startswith("-") else axis


def _renaming(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    if len(names := {str(name): name for name in value}) < len(value):
        raise ValueError("a joint is listed twice")
    return names


def _as_typed(value: Any) -> Any:
    """As it would be given to xacro on the command line."""
    return str(value).lower() if isinstance(value, bool | int | float) else value


_Name = Annotated[str, Field(min_length=1)]
_Direction = Annotated[tuple[float, float, float], BeforeValidator(_direction)]
_Length = Annotated[float, Field(gt=0, le=1)]
_Force = Annotated[float, Field(ge=0)]
_Offset = Annotated[float, Field(ge=-1, le=1)]


class Tool(Schema):
    """Where the fingers end, and the ways in which they point and close, in the frame of a link."""

    link: _Name
    offset: tuple[_Offset, _Offset, _Offset] = (0.0, 0.0, 0.0)
    approach: _Direction | None = None
    closing: _Direction | None = None


class GripperSizes(Schema):
    """Sizes are across the fingers, along the way they close, and along the way they point."""

    stroke: Annotated[float, Field(ge=0.01, le=0.5)]
    finger: Size
    palm: Size
    least: Annotated[float, Field(ge=0)] = 0.0
    speed: Annotated[float, Field(gt=0, le=1)] = 0.1

    @model_validator(mode="after")
    def _opens(self) -> Self:
        if self.least >= self.stroke:
            raise ValueError("'least', the narrowest opening, must be less than 'stroke', the widest")
        return self


def _gripper(value: Any) -> Any:
    if not isinstance(value, str):
        return GripperSizes.model_validate(value)
    if value.lower().replace("-", "").strip() != "2f85":
        raise ValueError("give 2f85 for a Robotiq 2F-85, or another gripper's stroke, finger and palm")
    return "2f85"


class Suction(Schema):
    """A cup on a stem, ``length`` from its mount to its lip, with a ``body`` of [diameter, height] there."""

    diameter: Annotated[float, Field(ge=0.004, le=0.3)]
    vacuum: float
    length: _Length
    body: tuple[_Length, _Length] | None = None
    sealed: Annotated[float, Field(gt=0)] | None = None
    mass: Mass | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not 5 <= self.vacuum <= 100:
            raise ValueError("'vacuum' is in kPa below the air's pressure, from 5 to 100: -0.6 bar is 60")
        if self.sealed is not None and not self.vacuum / 5 <= self.sealed < self.vacuum:
            raise ValueError("'sealed' is in kPa, below 'vacuum' and at least a fifth of it")
        if self.length < self.diameter + (self.body[1] if self.body else 0):
            raise ValueError("'length' must be at least the cup's diameter plus the height of its 'body'")
        return self


class RobotFile(Schema):
    format: Literal[1]
    urdf: _Name
    arguments: dict[str, Annotated[str, BeforeValidator(_as_typed)]] = Field(default_factory=dict)
    packages: dict[str, str] = Field(default_factory=dict)
    prefix: str = ""
    base: _Name | None = None
    joints: Annotated[dict[str, _Name], BeforeValidator(_renaming)] = Field(default_factory=dict)
    tool: Annotated[Tool, BeforeValidator(lambda value: {"link": value} if isinstance(value, str) else value)]
    fingers: Annotated[
        tuple[_Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
    ] = ()
    gripper: Annotated[Literal["2f85"] | GripperSizes, PlainValidator(_gripper)] | None = None
    suction: Suction | None = None
    payload: Mass | None = None
    tool_payload: Mass | None = None
    grip_range: tuple[_Force, _Force] | None = None
    home: tuple[float, ...]
    park: Annotated[Literal["home", "nearby"], BeforeValidator(lambda value: str(value).lower())] = "home"
    creep: Annotated[float, Field(gt=0, le=0.1)] = CREEP
    limits: dict[str, tuple[float, float, Annotated[float, Field(gt=0)]]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_gripper(self) -> Self:
        given = sum(map(bool, (self.fingers, self.gripper, self.suction)))
        if given > 1 or not (given or "fingers" in self.model_fields_set):
            raise ValueError(
                "give either 'fingers', the URDF's sliding finger joints, "
                "or 'gripper', with its stroke, finger and palm, "
                "or 'suction', with its diameter, vacuum and length"
            )
        if self.grip_range and not (self.fingers or self.gripper):
            raise ValueError("'grip_range' is for fingers; give another tool a 'tool_payload'")
        if self.grip_range and (self.grip_range[0] > self.grip_range[1] or not self.grip_range[1]):
            raise ValueError("'grip_range' is the least and the most force of a finger, in newtons")
        return self
