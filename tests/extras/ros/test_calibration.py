"""Calibration with the real Open3D, on the simulator's noisy frames."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from arms import PLAIN_PANDA
from camera_rig import PLACEMENTS, Rig, misshapen, shots_of
from robostream_bt.calibration.solver import NoCalibration, solve
from robostream_bt.calibration.tour import plan_tour
from robostream_bt.cli.app import build_app
from robostream_bt.geometry import Pose
from robostream_bt.perception.camera_file import read_camera
from robostream_bt.robot import Cell
from robostream_bt.robot.ik import solve_ik
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene import Scene
from robostream_skills.motion.builtin import BuiltinMotion
from worlds import PANDA

TOUR = plan_tour(BuiltinMotion(PANDA), PANDA, Cell(), PANDA.home, 0.08)
POSTURES = [path[-1] for path in TOUR.paths[:-1]]


def rig_at(pose, seed=1):
    return Rig(Scene((), ()), PANDA, seed, built=misshapen(PLAIN_PANDA, seed), pose=pose, calibrated=False)


def assert_near(found, true):
    assert math.dist(found.position, true.position) < 0.003
    assert math.degrees(found.angle_to(true)) < 0.5


def changed(shots, change):
    return [replace(shot, frame=change(shot.frame)) for shot in shots]


@pytest.fixture(scope="module")
def shots():
    return shots_of(rig_at(CAMERA_POSE), POSTURES)


def test_the_command_moves_the_arm_and_writes_the_cameras_pose(tmp_path):
    done = CliRunner().invoke(build_app(), ["calibrate", "--robot", "fr3", "--json", "--out", str(tmp_path)])
    report = json.loads(done.stdout)
    assert (done.exit_code, report["status"]) == (0, "success")
    assert 0.0005 < report["residual"] < 0.002
    assert_near(read_camera(report["camera_file"]).camera_to_base, CAMERA_POSE)


@pytest.mark.parametrize(("placement", "seed"), [("corner, rolled", 2), ("overhead", 3)])
def test_an_arm_unlike_its_model_gives_the_pose_whatever_the_frames_claim(placement, seed):
    rig = rig_at(PLACEMENTS[placement], seed)
    rig.calibration = CAMERA_POSE
    found = solve(PANDA, shots_of(rig, POSTURES))
    assert_near(found.camera_to_base, rig.pose)
    assert found.model.residual > 2 * found.hand.residual
    assert list(found.warnings(0.0)) == []
    assert "set the cell's table_height" in next(found.warnings(0.02))


def test_depth_that_reads_long_is_measured_and_does_not_turn_the_result(shots):
    found = solve(PANDA, changed(shots, lambda frame: replace(frame, depth=frame.depth * 1.015)))
    assert next(found.warnings(0.0)).startswith("depth reads 1.5% long")
    assert math.degrees(found.camera_to_base.angle_to(solve(PANDA, shots).camera_to_base)) < 0.05


def test_a_camera_that_sees_no_arm_is_refused(shots):
    with pytest.raises(NoCalibration, match="saw the arm in 0 of 18"):
        solve(PANDA, changed(shots, lambda _: shots[0].frame))


def test_frames_that_do_not_go_with_the_joints_are_refused(shots):
    mixed = [replace(shot, frame=other.frame) for shot, other in zip(shots, shots[::-1], strict=True)]
    with pytest.raises(NoCalibration, match="fits the arm"):
        solve(PANDA, mixed)


def test_a_camera_that_slips_during_the_tour_is_refused(shots):
    slipped = shots_of(rig_at(CAMERA_POSE.shifted((0.008, 0.008, 0))), POSTURES[9:])
    with pytest.raises(NoCalibration, match="fix the camera firmly"):
        solve(PANDA, [*shots[:9], *slipped])


def test_poses_that_never_turn_the_hand_are_refused_as_they_leave_the_position_open():
    poses = [Pose.at(stop.position, roll=np.pi) for stop in TOUR.stops[:12]]
    postures = [solve_ik(PANDA, pose, PANDA.home) for pose in poses]
    with pytest.raises(NoCalibration, match="only known to"):
        solve(PANDA, shots_of(rig_at(CAMERA_POSE), postures))
