"""``robostream teach-pose``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated

import pydantic
import typer

from robostream_bt.catalogue import open_backend
from robostream_bt.cli import options
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.errors import InputError
from robostream_bt.files import first_problem
from robostream_bt.robot import Outcome
from robostream_bt.robot.cell_writer import save_pose
from robostream_bt.robot.poses import NamedPose
from robostream_bt.settings import load_settings

_TOOL = "Save only the tool's pose, and leave the posture to the planner."


@with_flags(*ROBOT, "cell")
def teach_pose(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="What trees will call it, such as 'above the vice'.")
    ],
    tool: Annotated[bool, typer.Option("--tool", help=_TOOL)] = False,
    scene: options.SceneOption = None,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
) -> None:
    """Save the arm's pose under a name in the cell file, for GoTo and LookFrom. Nothing moves."""
    settings = load_settings(flags, config)
    if settings.cell is None:
        raise InputError("name the cell file to save it in, with --cell FILE")
    with closing(open_backend(settings, scene)) as backend:
        robot, arm = backend.robot, backend.arm.state()
    if arm.outcome is Outcome.MOVING:
        raise InputError("the arm is moving; wait until it rests")
    try:
        pose = NamedPose.of(name, robot, arm.positions, tool)
    except pydantic.ValidationError as invalid:
        raise InputError(first_problem(invalid)[1]) from None
    save_pose(Path(settings.cell), pose)
    x, y, z = robot.tool_pose(arm.positions).position
    print(f"Saved '{pose.name}' in {settings.cell}: the tool is at ({x:.3f}, {y:.3f}, {z:.3f}) m")
