"""Checks of what the settings name: the robot, the cell, the backend and plugins. Nothing is connected to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from pydantic import ConfigDict

from robostream_bt import plugins
from robostream_bt.catalogue import load_skills
from robostream_bt.cli.checkup.finding import Finding, raised
from robostream_bt.cli.checkup.local import uses_models
from robostream_bt.errors import InputError, RobostreamError, choices
from robostream_bt.files import Schema, read_document
from robostream_bt.robot import load_cell, load_robot
from robostream_bt.settings import Settings


class _BackendFile(Schema):
    """What tells which components a backend will use. The rest is for the backend to check."""

    model_config = ConfigDict(extra="ignore")
    camera: object = None


def check_configuration(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], str]] = {
        "robot": _robot,
        "cell": _cell,
        "backend": _backend,
        "skills": _skills,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, "ok", check(settings))
        except RobostreamError as error:
            yield raised(name, error, "correct the file, or the setting that names it")


def needed_components(settings: Settings) -> set[str]:
    needed = {"rclpy", "ros messages", "control_msgs"} if settings.backend == "ros" else set()
    with suppress(InputError):  # which the backend's own check reports
        if settings.backend_config:
            camera = read_document(settings.backend_config, _BackendFile).content.camera
            needed |= {"realsense"} & {str(camera).strip().lower()}
    wanted = {"models": uses_models(settings), "moveit_py": settings.motion == "moveit"}
    return needed | {name for name, is_wanted in wanted.items() if is_wanted}


def _robot(settings: Settings) -> str:
    robot = load_robot(settings.robot)
    return f"{robot.name}: {len(robot.arm_joints)} joints, a gripper of {robot.max_width * 1000:.0f} mm"


def _cell(settings: Settings) -> str:
    if settings.cell is None:
        return "none is given, so there are no keep-outs"
    cell = load_cell(settings.cell)
    return f"{settings.cell}: keep-outs {len(cell.keep_out)}, places {len(cell.places)}"


def _backend(settings: Settings) -> str:
    for group, name in (("backends", settings.backend), ("motion", settings.motion)):
        if name is not None and name not in (installed := plugins.names(group)):
            raise InputError(f"'{name}' is not among the installed {group}; {choices(name, installed)}")
    if settings.backend_config:
        read_document(settings.backend_config, _BackendFile)
    return settings.backend + (f", with motion by {settings.motion}" if settings.motion else "")


def _skills(settings: Settings) -> str:
    return f"{len(load_skills(settings.plugins))} are installed"
