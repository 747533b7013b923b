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
    """Where the fingers end, and the ways in which they point and close, in the frame of a link.

    Attributes:
        link: any link that the arm's last joint holds still.
        offset: where the fingers end in that link's frame, or the lip of a cup that is pressed flat.
        approach: the direction in which the fingers point, such as ``x``, ``-z`` or three numbers. By default
            it is the link's axis that leads from the wrist to the fingers.
        closing: the direction in which they close. By default it is y.
    """

    link: _Name
    offset: tuple[_Offset, _Offset, _Offset] = (0.0, 0.0, 0.0)
    approach: _Direction | None = None
    closing: _Direction | None = None


class GripperSizes(Schema):
    """A gripper that the URDF lacks. Sizes are across the fingers, along ``closing``, and along ``approach``.

    Attributes:
        stroke: the widest opening.
        finger: the size of a finger: across, along ``closing``, and along ``approach``.
        palm: the size of the palm, in the same order. Make it large enough to hold the open linkages.
        least: the narrowest opening, if the fingers do not meet.
        speed: how fast it opens and closes, in m/s.
    """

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
    """A cup on a stem.

    Attributes:
        diameter: the diameter of the lip.
        vacuum: what the generator reaches on a tight surface, in kPa below air pressure.
        length: the distance from the mount to the lip.
        body: the diameter and height of the generator or valve at the mount.
        sealed: the vacuum from which an object counts as held. The default is half of ``vacuum``.
        mass: the whole tool's mass in kg. By default it is estimated from its shape.
    """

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
    """An arm: its URDF, and what a URDF does not say.

    Attributes:
        urdf: the path of a URDF or xacro file. ``franka`` (the Panda), ``fr3`` or ``ur5e`` gives a shipped
            arm, for a gripper of your own.
        arguments: ``{name: value}`` for xacro. Macros are code, so those of someone else's run are never run.
        packages: ``{name: folder}`` for ROS packages that are not found otherwise.
        prefix: what the driver puts before each of the URDF's names.
        base: the link that is the base frame, with z up. The default is the URDF's root. Links that it does
            not carry, such as a table, are left out.
        joints: the arm's joints in the order of ``home``, by default from the base outwards. To rename them,
            give ``{name: driver's name}``.
        tool: a link's name, or the keys of the next table.
        fingers: the URDF's prismatic finger joints: one that the other mimics, or both. They must move
            equally far. ``[]`` means a tool with no moving part.
        gripper: ``2f85`` for a Robotiq 2F-85, where the URDF has one or else on its coupling at the tool's
            link. For another gripper, give its sizes.
        suction: a suction cup, which replaces whatever the URDF has beyond the tool's link.
        payload, tool_payload: the most kg that the arm carries, with its tool, and that the tool carries.
            Without them there is no limit.
        grip_range: the least and most newtons with which a finger presses. The default is from 0 to the
            joint's effort, or to 70. Take it from the data sheet if objects are fragile.
        home: where the arm waits, out of the camera's way, in degrees, or in metres for a joint that slides.
        park: with ``nearby``, the arm moves after its last step only until the whole work area is in view.
        creep: the speed in unknown space, in m/s. At the default, a rigid arm presses with about 20 N. Raise
            it only for a compliant arm.
        limits: ``{joint: [lower, upper, velocity]}`` in place of the URDF's limits, in its units.
    """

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
