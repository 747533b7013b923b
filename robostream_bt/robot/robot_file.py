"""Robot files: a URDF and the few facts that a URDF does not hold."""

from __future__ import annotations

from pathlib import Path

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, read_document
from robostream_bt.robot.assembly import assembled, own_urdf
from robostream_bt.robot.description import as_described
from robostream_bt.robot.model import Robot
from robostream_bt.robot.schema import RobotFile
from robostream_bt.robot.shipped import ROBOTS
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.robot.urdf.reader import read_robot_element


def load_robot(name: str | Path, macros: bool = True) -> Robot:
    """Load a shipped robot, such as ``fr3``; a robot file; or the maker's URDF or xacro of a shipped robot.

    Xacro's macros are code, and are run only with ``macros``.
    """
    if (path := _path(name)).suffix.lower() in (".urdf", ".xacro"):
        return as_described(read_robot_element(path, {} if macros else None), None, Packages(near=path))
    document = robot_file(path)
    return assembled(document, own_urdf(document, macros))


def robot_file(name: str | Path) -> Document[RobotFile]:
    """That of a shipped robot, or the one at a path."""
    return read_document(_path(name), RobotFile)


def _path(name: str | Path) -> Path:
    path = ROBOTS.get(str(name).lower(), Path(name))
    if not path.is_file():
        advice = "check the path" if path.suffix else choices(str(name), ROBOTS)
        raise InputError(f"no robot or robot file '{name}'; {advice}")
    return path
