"""Checks of what the settings name: the robot, the cell, the backend and plugins. Nothing is connected to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from robostream_bt import plugins
from robostream_bt.catalogue import load_skills
from robostream_bt.cli.checkup.diagnosis import Diagnosis, raised
from robostream_bt.cli.checkup.local import uses_models
from robostream_bt.errors import InputError, RobostreamError
from robostream_bt.files import read_text
from robostream_bt.robot import load_cell, load_robot
from robostream_bt.ros.config import RosConfig, load_config
from robostream_bt.ros.packages import is_installed
from robostream_bt.settings import Settings


def check_configuration(settings: Settings) -> Iterator[Diagnosis]:
    checks: dict[str, Callable[[Settings], str]] = {
        "robot": _robot,
        "cell": _cell,
        "backend": _backend,
        "skills": _skills,
    }
    for name, check in checks.items():
        try:
            yield Diagnosis(name, "ok", check(settings))
        except RobostreamError as error:
            yield raised(name, error, "correct the file, or the setting that names it")


def needed_components(settings: Settings) -> set[str]:
    wanted = {"models": uses_models(settings), "moveit_py": settings.motion == "moveit"}
    with suppress(InputError):  # which the cell's check reports
        wanted["open3d"] = bool(settings.cell and load_cell(settings.cell).meshes)
    if settings.backend == "ros":
        wanted |= dict.fromkeys(("rclpy", "ros messages", "control_msgs"), True)
        wanted["moveit_py"] |= settings.motion is None and is_installed("moveit")
        with suppress(InputError):  # which the backend's check reports
            wanted["realsense"] = (ros := _ros_config(settings)).camera == "realsense"
            if "robot" in settings.model_fields_set or ros.driver:  # or only robot_description tells
                ros = ros.for_robot(load_robot(settings.robot))
                wanted["franka_msgs" if ros.driver == "franka" else "ur messages"] = bool(ros.mode_topic)
    return {name for name, is_wanted in wanted.items() if is_wanted}


def _ros_config(settings: Settings) -> RosConfig:
    return load_config(Path(settings.backend_config) if settings.backend_config else None)


def _robot(settings: Settings) -> str:
    if settings.backend == "ros" and "robot" not in settings.model_fields_set:
        return "none is named, so it is the one in robot_description"
    robot = load_robot(settings.robot)
    tool = f"a gripper of {robot.max_width * 1000:.0f} mm" if robot.fingers else "a tool without fingers"
    return f"{robot.name}: {len(robot.arm_joints)} joints, {tool}"


def _cell(settings: Settings) -> str:
    if settings.cell is None:
        return "none is given, so there are no keep-outs"
    cell = load_cell(settings.cell)
    meshes = f", meshes {len(cell.meshes)}" if cell.meshes else ""
    return f"{settings.cell}: keep-outs {len(cell.keep_out)}, places {len(cell.places)}" + meshes


def _backend(settings: Settings) -> str:
    for group, name in (("backends", settings.backend), ("motion", settings.motion)):
        if name is not None and name not in plugins.names(group):
            raise plugins.not_installed(group, name)
    if settings.backend == "ros":
        _ros_config(settings)
    elif settings.backend_config:
        read_text(settings.backend_config)  # only the backend knows its keys
    return settings.backend + (f", with motion by {settings.motion}" if settings.motion else "")


def _skills(settings: Settings) -> str:
    return f"{len(load_skills(settings.plugins))} are installed"
