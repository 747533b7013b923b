"""MoveIt's parameters: the robot's limits, then the shipped files, then the user's file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from robostream_bt.errors import choices
from robostream_bt.files import Document, Schema, read_document
from robostream_bt.robot import Robot
from robostream_skills.motion.moveit.description import Description, describe
from robostream_skills.motion.time_parameterization import MAX_ACCELERATION

CONFIG_VARIABLE = "ROBOSTREAM_MOVEIT_CONFIG"
CARTESIAN_LIMITS = "robot_description_planning.cartesian_limits"
#: How often a free path is planned, until one keeps half its margin once it is timed and resampled.
ATTEMPTS = 3
_SHIPPED = Path(__file__).parent / "parameters"
# MoveIt reads no such parameter but those in common.yaml, and would ignore a misspelt speed.
_REQUEST = re.compile(r"^(free|straight)\.|plan_request", re.IGNORECASE)
_KINDS = {float: "a number", int: "a whole number", bool: "true or false", str: "text", list: "a list"}


class _File(Schema):
    format: Literal[1]
    urdf: str | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class Configuration:
    """``parameters`` are ROS parameters, by their dotted names."""

    description: Description
    parameters: Mapping[str, Any]


def configure(robot: Robot, file: Path | None = None) -> Configuration:
    """Without ``file``, the one that ROBOSTREAM_MOVEIT_CONFIG names is read, if any."""
    parameters = dict(_limits(robot))
    for path in (_SHIPPED / "common.yaml", _SHIPPED / f"{robot.prefix.rstrip('_')}.yaml"):
        if path.is_file():
            _overlay(parameters, read_document(path, _File), strict=False)
    urdf = None
    if named := file or os.environ.get(CONFIG_VARIABLE, "").strip():
        document = read_document(named, _File)
        _overlay(parameters, document, strict=True)
        urdf = document.path.parent / document.content.urdf if document.content.urdf else None
    description = describe(robot, urdf)
    texts = {"robot_description": description.urdf, "robot_description_semantic": description.srdf}
    return Configuration(description, parameters | texts)


def _limits(robot: Robot) -> Iterator[tuple[str, Any]]:
    """The limits that the executive holds every motion to, whatever the URDF says."""
    for joint in robot.arm_joints:
        limits = {
            "min_position": float(joint.lower),
            "max_position": float(joint.upper),
            "has_velocity_limits": True,
            "max_velocity": float(joint.velocity),
            "has_acceleration_limits": True,
            "max_acceleration": MAX_ACCELERATION,
        }
        for key, value in limits.items():
            yield f"robot_description_planning.joint_limits.{robot.prefix}{joint.name}.{key}", value


def _overlay(parameters: dict[str, Any], document: Document[_File], strict: bool) -> None:
    for keys, value in _leaves(document.content.parameters):
        name = ".".join(keys)
        try:
            if strict and _REQUEST.search(name) and name not in parameters:
                raise ValueError(f"unknown parameter; {choices(name, filter(_REQUEST.search, parameters))}")
            parameters[name] = _checked(name, value, parameters.get(name, value))
        except ValueError as error:
            raise document.error(f"{name}: {error}", "parameters", *keys) from None


def _leaves(tree: Mapping[str, Any], keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in tree.items():
        path = (*keys, str(key).strip())
        yield from _leaves(value, path) if isinstance(value, dict) else [(path, value)]


def _checked(name: str, value: Any, former: Any) -> Any:
    """ROS does not convert a parameter's type, and MoveIt reads a scaling factor outside (0, 1] as 1."""
    items = value if isinstance(value, list) else [value]
    if len({type(item) for item in items}) != 1 or not isinstance(items[0], float | int | str):
        raise ValueError("expected a number, text, true or false, or a list of one kind that is not empty")
    if type(former) is float and type(value) in (int, str):  # YAML reads 1e-3 as text
        try:
            value = float(value)
        except ValueError:
            raise ValueError(f"expected a number, not {value!r}") from None
    if type(value) is not type(former):
        raise ValueError(f"expected {_KINDS[type(former)]}, not {value!r}")
    if isinstance(value, float):
        if name.endswith("scaling_factor") and not 0 < value <= 1:
            raise ValueError(f"expected more than 0 and at most 1, not {value:g}")
        if name.endswith(("_time", "_vel", "_acc", "_velocity", "_acceleration")) and not 0 < value < 1e6:
            raise ValueError(f"expected more than 0 and less than a million, not {value:g}")
    return list(value) if isinstance(value, list) else value  # a shared list would be written as an alias
