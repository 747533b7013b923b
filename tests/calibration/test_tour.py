"""What a calibration does before it needs Open3D: its poses, its preview, its consent and its halt."""

import json
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from camera_rig import Rig
from robostream_bt.calibration import Survey
from robostream_bt.calibration.tour import STOPS, plan_tour
from robostream_bt.cameras.realsense import RealSenseCamera
from robostream_bt.cli.app import build_app
from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.executive import Executive
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import Cell, Outcome, load_robot
from robostream_bt.robot.limits import violation
from robostream_sim.scene import Scene
from robostream_skills.motion.builtin import BuiltinMotion
from worlds import PANDA


def tour_of(cell, robot=PANDA):
    return plan_tour(BuiltinMotion(robot), robot, cell, robot.home, 0.08)


def surveying(hardware=False):
    rig = Rig(Scene((), ()), PANDA, calibrated=False)
    rig.hardware = hardware
    executive = Executive(rig)
    return rig, executive, Survey.plan(executive.context)


def test_the_tour_keeps_to_a_raised_workspace_beside_the_robot_and_out_of_its_keep_outs():
    robot = load_robot("fr3")
    cell = Cell(
        table_height=0.1,
        workspace={"min": (0.1, 0.3, 0.1), "max": (0.45, 0.6, 0.3)},
        keep_out=[{"name": "post", "min": (0.4, 0.5, 0.1), "max": (0.45, 0.55, 0.6)}],
    )
    tour = tour_of(cell, robot)
    assert len(tour.stops) == STOPS
    assert all(cell.workspace.holds(stop.position) for stop in tour.stops)
    assert not any(violation(robot, cell, leg.trajectories[0]) for leg in tour.legs)
    hand = np.vstack([solid.vertices for solid in robot.hand(0.08)])
    swept = np.vstack([robot.tool_pose(posture).apply(hand) for path in tour.paths for posture in path[::5]])
    assert signed_distance(cell.keep_out[0].solid, swept).min() > 0
    assert swept[:, 2].min() > cell.table_height + 0.01
    assert tour.paths[-1][-1] == pytest.approx(robot.home)


def test_a_workspace_with_no_room_is_refused():
    with pytest.raises(RobostreamError, match=r"only 0 calibration poses .* workspace"):
        tour_of(Cell(workspace={"min": (0.3, -0.3, 0), "max": (0.7, 0.3, 0.04)}))


def test_plan_only_previews_without_open3d_and_starts_no_run(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "open3d", None)
    done = CliRunner().invoke(build_app(), ["calibrate", "--plan-only", "--json", "--out", str(tmp_path)])
    assert (done.exit_code, len(json.loads(done.stdout)["poses"])) == (0, STOPS)
    assert "Clear the table" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["preview.png"]
    assert Image.open(tmp_path / "preview.png").width > 1000


def test_without_open3d_the_command_says_so_before_anything_moves(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "open3d", None)
    done = CliRunner().invoke(build_app(), ["calibrate", "--out", str(tmp_path)])
    assert isinstance(done.exception, ComponentError)
    assert "pip install '.[open3d]'" in str(done.exception)
    assert not list(tmp_path.iterdir())


def test_an_sdk_that_lacks_libusb_names_the_system_package(tmp_path, monkeypatch):
    (tmp_path / "pyrealsense2.py").write_text("raise ImportError('libusb-1.0.so.0: cannot open')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyrealsense2", raising=False)
    with pytest.raises(ComponentError, match=r"apt install libusb-1\.0-0"):
        RealSenseCamera()


def test_hardware_does_not_move_unless_the_operator_agrees():
    _, executive, survey = surveying(hardware=True)
    executive.context.operator = lambda *_: "no"
    result = executive.run(survey.tree())
    assert (result.reason, executive.context.driver.commands) == (
        "the operator did not agree; nothing moved",
        0,
    )


def test_a_halt_stops_the_arm_short_of_its_first_pose():
    rig, executive, survey = surveying()
    executive.journal.subscribe(lambda record: record["time"] > 0.8 and executive.halt())
    assert executive.run(survey.tree()).status == "halted"
    assert (rig.arm.state().outcome, survey.shots) == (Outcome.STOPPED, [])
