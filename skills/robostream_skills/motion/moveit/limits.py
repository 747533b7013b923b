"""The limits of a user's MoveIt configuration. They lower ours, and never raise them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from robostream_bt.errors import InputError
from robostream_bt.files import Schema, read_document
from robostream_bt.robot import Robot

PLANNING = "robot_description_planning"
CARTESIAN_LIMITS = f"{PLANNING}.cartesian_limits"

_Share = Annotated[float, Field(gt=0, le=1)]
_Rate = Annotated[float, Field(gt=0)]


class _Joint(Schema):
    model_config = ConfigDict(extra="ignore")  # such as jerk and effort, which neither planner reads

    min_position: float | None = None
    max_position: float | None = None
    has_velocity_limits: bool = False
    max_velocity: float | None = None
    has_acceleration_limits: bool = False
    max_acceleration: float | None = None

    @model_validator(mode="after")
    def _complete(self) -> _Joint:
        if empty := sorted(key for key in self.model_fields_set if getattr(self, key) is None):
            raise ValueError(f"{empty[0]} has no value")
        for rate in ("velocity", "acceleration"):
            if getattr(self, f"has_{rate}_limits") and (getattr(self, f"max_{rate}") or 0) <= 0:
                raise ValueError(f"has_{rate}_limits is true, so max_{rate} must be more than 0")
        return self

    def in_force(self) -> dict[str, float | None]:
        return {
            "min_position": self.min_position,
            "max_position": self.max_position,
            "max_velocity": self.max_velocity if self.has_velocity_limits else None,
            "max_acceleration": self.max_acceleration if self.has_acceleration_limits else None,
        }


class _Cartesian(Schema):
    model_config = ConfigDict(extra="ignore")

    max_trans_vel: _Rate | None = None
    max_trans_acc: _Rate | None = None
    max_rot_vel: _Rate | None = None


class Limits(Schema):
    """What MoveIt has under robot_description_planning: joint_limits.yaml and pilz_cartesian_limits.yaml."""

    model_config = ConfigDict(extra="ignore")

    default_velocity_scaling_factor: _Share | None = None
    default_acceleration_scaling_factor: _Share | None = None
    joint_limits: dict[str, _Joint] = Field(default_factory=dict)
    cartesian_limits: _Cartesian = Field(default_factory=_Cartesian)

    def lower(self, parameters: dict[str, Any]) -> None:
        """Tighten those of MoveIt's ``parameters`` that are looser than these."""
        for name, value in self._bounds():
            if value is not None and name in parameters:
                parameters[name] = (max if name.endswith("min_position") else min)(parameters[name], value)

    def default_speeds(self) -> dict[str, float]:
        """The scaling factors of a free motion. Unlike limits, they yield to the user's own parameters."""
        shares = {
            "velocity": self.default_velocity_scaling_factor,
            "acceleration": self.default_acceleration_scaling_factor,
        }
        return {
            f"free.plan_request_params.max_{rate}_scaling_factor": it for rate, it in shares.items() if it
        }

    def _bounds(self) -> Iterator[tuple[str, float | None]]:
        for key, value in self.cartesian_limits:
            yield f"{CARTESIAN_LIMITS}.{key}", value
        for name, joint in self.joint_limits.items():
            yield from ((joint_parameter(name, key), value) for key, value in joint.in_force().items())


def joint_parameter(joint: str, key: str) -> str:
    return f"{PLANNING}.joint_limits.{joint}.{key}"


def parameter_names(robot: Robot) -> list[str]:
    """Those under which a move_group has this robot's Limits."""
    names = [f"{PLANNING}.{key}" for key in Limits.model_fields if key.startswith("default_")]
    names += [f"{CARTESIAN_LIMITS}.{key}" for key in _Cartesian.model_fields]
    return names + [
        joint_parameter(robot.prefix + joint.name, key)
        for joint in robot.arm_joints
        for key in _Joint.model_fields
    ]


def read_limits(path: Path, robot: Robot) -> Limits:
    """InputError if the file has no limit for this robot, as it would then be passed over unnoticed."""
    document = read_document(path, Limits)
    limits, ours = document.content, [robot.prefix + joint.name for joint in robot.arm_joints]
    if not limits.model_fields_set:
        raise InputError("expected 'joint_limits' or 'cartesian_limits' at the top level", path, 1)
    if limits.joint_limits and limits.joint_limits.keys().isdisjoint(ours):
        cause = f"none of these joints is one of the robot '{robot.name}', which has {', '.join(ours)}"
        raise document.error(cause, "joint_limits")
    return limits


def within(robot: Robot, parameters: Mapping[str, Any]) -> Robot:
    """The robot with no joint limit wider than MoveIt's, so that its postures are ones that MoveIt takes."""
    narrowed = {}
    for joint in robot.arm_joints:
        name = robot.prefix + joint.name
        lower, upper, velocity = (
            parameters[joint_parameter(name, key)] for key in ("min_position", "max_position", "max_velocity")
        )
        lower, upper = max(lower, joint.lower), min(upper, joint.upper)
        if lower >= upper:
            raise InputError(f"MoveIt's limits leave {name} no room: {lower:g} to {upper:g}; they are in rad")
        narrowed[joint] = replace(joint, lower=lower, upper=upper, velocity=min(velocity, joint.velocity))
    return replace(robot, joints=tuple(narrowed.get(joint, joint) for joint in robot.joints))
