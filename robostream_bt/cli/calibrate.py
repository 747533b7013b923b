"""``robostream calibrate``."""

from __future__ import annotations

import json
import math
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt.calibration import CLEAR_TABLE, Calibration, Survey
from robostream_bt.calibration.mount import Mount
from robostream_bt.calibration.preview import draw_tour
from robostream_bt.calibration.tour import TILT, Tour, heading
from robostream_bt.cameras.libraries import open3d
from robostream_bt.catalogue import open_backend
from robostream_bt.cli import options, run_monitor
from robostream_bt.cli.flags import ROBOT, Flags, with_flags
from robostream_bt.cli.operator import terminal_operator
from robostream_bt.errors import InputError
from robostream_bt.executive import Executive
from robostream_bt.inspector.terminal import printable
from robostream_bt.perception.camera_file import CameraFile, write_camera
from robostream_bt.runs.directory import unused_directory
from robostream_bt.runs.journal import Record
from robostream_bt.settings import load_settings

_SIMULATORS = ("mujoco", "gazebo")  # which need a scene
_WITHOUT_MODELS = {"planner": "search", "segmenter": "geometric", "naming": False}
_MILLIMETRE = 0.001


@with_flags(*ROBOT, "cell", "motion", "realtime", "plan_only", "approve")
def calibrate(
    scene: options.SceneOption = None,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which camera; by default the first.")
    ] = None,
    on_hand: Annotated[bool, typer.Option("--on-hand", help="The camera is mounted on the hand.")] = False,
    *,
    flags: Flags,
    config: options.ConfigOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For camera.json and the frames; by default a new one in runs/."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find where a camera is by moving the arm. Clear the table first."""
    settings = load_settings(flags, config).model_copy(update=_WITHOUT_MODELS)
    directory, console = (
        unused_directory(out, "mount.json" if on_hand else "camera.json"),
        Console(stderr=as_json, highlight=False, soft_wrap=True),
    )
    if not (settings.plan_only or on_hand):
        open3d("calibration")
    scene = scene or (CLEAR_TABLE if settings.backend in _SIMULATORS else None)
    with (
        closing(open_backend(settings, scene)) as backend,
        closing(Executive(backend, settings, directory)) as executive,
    ):
        survey = Survey.plan(executive.context, camera, on_hand)
        report: dict[str, Any] = {"format": 1, "status": "halted", "reason": None, "run_dir": str(directory)}
        report["poses"] = [stop.to_list() for stop in survey.tour.stops]
        _preview(survey.tour, executive.context.driver.speed, directory / "preview.png", console)
        if settings.plan_only:
            report["reason"], status = "only planned; nothing moved", 0
        else:
            executive.context.operator = terminal_operator()
            executive.journal.subscribe(partial(_follow, console))
            with run_monitor.halting_on_signals(executive):
                result = executive.run(survey.tree())
            report["status"], report["reason"], status = result.status, result.reason, result.exit_status
    if isinstance(survey.result, Mount):
        report |= survey.result.to_json() | {"mount_file": str(directory / "mount.json")}
        _conclude_mount(survey.result, backend.robot.tool, directory / "mount.json", console)
    elif survey.result is not None:
        report |= survey.result.to_json() | {"camera_file": str(directory / "camera.json")}
        _conclude(survey.result, survey.tour.start.world.table_height, directory / "camera.json", console)
    elif status:
        Console(stderr=True, soft_wrap=True).print(
            Text.assemble(("Not calibrated: ", "bold red"), printable(report["reason"]))
        )
    if as_json:
        print(json.dumps(report))
    raise typer.Exit(status)


def _preview(tour: Tour, speed: float, picture: Path, console: Console) -> None:
    try:
        picture.parent.mkdir(parents=True, exist_ok=True)
        draw_tour(tour).save(picture)
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}; give another --out", picture.parent) from None
    table = Table("pose", "x (m)", "y (m)", "z (m)", "turn", box=None, header_style="dim")
    for column in table.columns:
        column.justify = "right"
    for number, stop in enumerate(tour.stops, 1):
        table.add_row(
            str(number), *(f"{axis:.3f}" for axis in stop.position), f"{math.degrees(heading(stop)):.0f}°"
        )
    console.print(table)
    tilt, seconds = math.degrees(TILT), tour.duration / speed
    console.print(
        f"The fingertips visit these with the hand tilted by up to {tilt:.0f}°: {seconds:.0f} s of motion."
    )
    console.print(Text(f"Preview: {picture}"))
    console.print(
        Text.assemble(
            ("Clear the table, empty the gripper, and stand back. ", "bold"),
            "The paths avoid only the table and the cell's keep-outs.",
        )
    )


def _follow(console: Console, record: Record) -> None:
    if record["type"] == "intent":
        console.print(Text(record["label"], "dim"))
    elif record["type"] == "notice" and record["tick"]:  # those before are about planners
        console.print(Text(printable(record["text"]), "bold"))


def _conclude_mount(found: Mount, tool: str, path: Path, console: Console) -> None:
    try:
        path.write_text(json.dumps({"format": 1, "tool": tool} | found.to_json(), indent=1) + "\n")
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", path) from None
    pose = found.camera_to_tool
    x, y, z = pose.position
    console.print(
        Text.assemble(
            ("Calibrated: ", "bold green"), f"the camera is at ({x:.4f}, {y:.4f}, {z:.4f}) m from {tool}"
        )
    )
    console.print(f"Residual: {found.residual * 1000:.1f} mm between {found.views} views of the table")
    console.print(
        f"Standard error: {found.shift_doubt * 1000:.1f} mm and {math.degrees(found.turn_doubt):.2f}°"
    )
    values = zip(("x", "y", "z", "qx", "qy", "qz", "qw"), pose.to_list(), strict=True)
    flags = " ".join(f"--{name} {value:.5f}" for name, value in values)
    console.print(
        Text(f"For TF: static_transform_publisher {flags} --frame-id {tool} --child-frame-id OPTICAL_FRAME")
    )
    console.print(Text(f"Mount file: {path}"))


def _conclude(found: Calibration, table_height: float, path: Path, console: Console) -> None:
    try:
        write_camera(CameraFile(found.intrinsics, _MILLIMETRE, found.camera_to_base), path)
    except OSError as error:
        raise InputError(f"cannot write the camera file: {error.strerror}", path) from None
    x, y, z = found.camera_to_base.position
    console.print(
        Text.assemble(("Calibrated: ", "bold green"), f"the camera is at ({x:.4f}, {y:.4f}, {z:.4f}) m")
    )
    hand, model = found.hand, found.model
    console.print(f"Residual: {hand.residual * 1000:.1f} mm between {found.views} views of the hand")
    console.print(
        f"Standard error: {hand.shift_doubt * 1000:.1f} mm and {math.degrees(hand.turn_doubt):.2f}°"
    )
    console.print(
        f"The arm is {model.residual * 1000:.1f} mm from its model, on which the pose does not depend"
    )
    for warning in found.warnings(table_height):
        console.print(Text.assemble(("Warning: ", "bold yellow"), warning))
    console.print(Text(f"Camera file: {path}"))
