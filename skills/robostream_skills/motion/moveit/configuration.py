"""MoveIt's parameters: the robot's limits, the shipped files, and the user's file with all that it names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, Schema, read_document
from robostream_bt.robot import Robot
from robostream_bt.robot.urdf import Element
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.robot.urdf.reader import read_robot_element
from robostream_skills.motion.moveit.config_package import ConfigPackage
from robostream_skills.motion.moveit.description import Description, describe
from robostream_skills.motion.moveit.limits import Limits, joint_parameter, read_limits, within
from robostream_skills.motion.moveit.srdf import read_srdf
from robostream_skills.motion.moveit.urdf_shapes import remedy_for
from robostream_skills.motion.time_parameterization import MAX_ACCELERATION

CONFIG_VARIABLE = "ROBOSTREAM_MOVEIT_CONFIG"
#: How often a motion is planned: a free one until it keeps half its margin once it is timed and resampled,
#: and a straight one more slowly each time, until the joints can follow.
ATTEMPTS = 3
_SHIPPED = Path(__file__).parent / "parameters"
# MoveIt reads no such parameter but those in common.yaml, and would ignore a misspelt speed.
_REQUEST = re.compile(r"^(free|straight)\.|plan_request", re.IGNORECASE)
_KINDS = {float: "a number", int: "a whole number", bool: "true or false", str: "text", list: "a list"}


def _node_name(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    words = {"true": True, "yes": True, "false": False, "no": False, "none": False, "off": False}
    if (name := str(value).strip()).lower() in words:
        return words[name.lower()]
    if not re.fullmatch(r"(/[A-Za-z_]\w*)+", name := "/" + name.strip("/"), re.ASCII):
        raise ValueError(f"expected true, false or a node's name such as /left/move_group, not {value!r}")
    return name


class _File(Schema):
    """The file that ROBOSTREAM_MOVEIT_CONFIG names.

    Attributes:
        package: a MoveIt configuration package, by name or folder. Its SRDF, ``joint_limits.yaml`` and
            ``pilz_cartesian_limits.yaml`` are read.
        urdf: a URDF whose shapes, such as the maker's meshes, replace the robot file's boxes and cylinders.
        srdf, joint_limits: files to read in place of the package's.
        arguments: arguments for xacro files, such as ``{ur_type: ur5e}``. ``name`` is the arm's unless you
            give it.
        packages: ``{name: folder}`` for packages that have not been sourced.
        move_group: a node's full name. ``true`` insists on one that has the arm's joints, and ``false`` reads
            none.
        ignore: objects and links of the ``move_group`` to leave out, such as ``workpiece_*`` or
            ``<octomap>``.
        parameters: MoveIt's own parameters, nested or with dots. The planning group is ``arm``.
    """

    format: Literal[1]
    package: str | None = None
    urdf: str | None = None
    srdf: str | None = None
    joint_limits: str | None = None
    arguments: dict[str, bool | str] = Field(default_factory=dict)
    packages: dict[str, str] = Field(default_factory=dict)
    move_group: Annotated[bool | str, AfterValidator(_node_name)] | None = None
    ignore: tuple[str, ...] = ()
    parameters: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class Configuration:
    """All that MoveIt's process is started with.

    Attributes:
        robot: with its joints' limits narrowed to MoveIt's.
        parameters: ROS parameters, by their dotted names.
        move_group: the node whose scene is read; True for whichever has this arm, False for none; or unsaid.
        ignore: patterns for the names of what is left out of that scene.
        packages: where the meshes of its URDF are sought.
        chosen: the parameters that the user's file sets.
    """

    robot: Robot
    description: Description
    parameters: Mapping[str, Any]
    move_group: bool | str | None
    ignore: tuple[str, ...]
    packages: Packages
    chosen: frozenset[str]

    def under(self, limits: Limits) -> Configuration:
        parameters = dict(self.parameters)
        limits.lower(parameters)
        for name, share in limits.default_speeds().items():
            if name not in self.chosen:
                parameters[name] = min(parameters[name], share)
        return replace(self, robot=within(self.robot, parameters), parameters=parameters)


def configure(robot: Robot, file: Path | None = None) -> Configuration:
    """Without ``file``, the one that ROBOSTREAM_MOVEIT_CONFIG names is read, if any."""
    parameters = dict(_limits(robot))
    for path in (_SHIPPED / "common.yaml", _SHIPPED / f"{robot.prefix.rstrip('_')}.yaml"):
        if path.is_file():
            _overlay(parameters, read_document(path, _File), strict=False)
    named = file or os.environ.get(CONFIG_VARIABLE, "").strip()
    document = read_document(named, _File) if named else Document(_File(format=1), Path(), {})
    _overlay(parameters, document, strict=True)
    own, folder = document.content, document.path.parent
    named_packages = {name: folder / Path(path).expanduser() for name, path in own.packages.items()}
    packages = Packages(named_packages, document.path)
    urdf, srdf, limits = (_path(document, key, packages) for key in ("urdf", "srdf", "joint_limits"))
    limit_files = [limits]
    if package := _package(document, robot, packages):
        srdf, limit_files = srdf or package.srdf(), [limits or package.joint_limits()]
        limit_files += package.cartesian_limits()
        if not (srdf or any(limit_files)):
            raise document.error(f"{package.folder} has no SRDF and no joint_limits.yaml", "package")
    description = describe(
        robot,
        _expanded(urdf, document, packages, robot) if urdf else None,
        read_srdf(_expanded(srdf, document, packages, robot), robot) if srdf else None,
        Packages(named_packages, urdf),
    )
    parameters |= {"robot_description": description.urdf, "robot_description_semantic": description.srdf}
    chosen = frozenset(".".join(keys) for keys, _ in _leaves(own.parameters))
    alone = Configuration(
        within(robot, parameters),
        description,
        parameters,
        own.move_group,
        own.ignore,
        Packages(named_packages),
        chosen,
    )
    return reduce(Configuration.under, (read_limits(path, robot) for path in limit_files if path), alone)


def _path(document: Document[_File], key: str, packages: Packages) -> Path | None:
    if not (name := getattr(document.content, key)):
        return None
    if (path := packages.file(name)) is None:
        raise document.error(f"{key}: {name} was not found; {remedy_for(name)}", key)
    return path


def _package(document: Document[_File], robot: Robot, packages: Packages) -> ConfigPackage | None:
    if not (name := document.content.package):
        return None
    beside = document.path.parent / Path(name).expanduser()
    if (folder := beside if beside.is_dir() else packages.folder(name)) is None:
        cause = f"package: {name} is no folder, and no package of the workspaces that have been sourced"
        raise document.error(cause, "package")
    return ConfigPackage(folder, robot.arm_name, replace(packages, near=folder / "package.xml"))


def _expanded(path: Path, document: Document[_File], packages: Packages, robot: Robot) -> Element:
    arguments = {"name": robot.arm_name}  # UR's files need the robot's, which their launch files give
    for key, value in document.content.arguments.items():
        arguments[key] = str(value).lower() if isinstance(value, bool) else value
    try:
        return read_robot_element(path, arguments, packages.named)
    except InputError as error:  # its remedies are keys that this file has too
        raise InputError(
            error.cause.replace("the robot file", document.path.name), error.file, error.line
        ) from None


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
            yield joint_parameter(robot.prefix + joint.name, key), value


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
