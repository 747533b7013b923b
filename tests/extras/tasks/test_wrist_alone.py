"""A robot whose only camera is on its hand."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from robostream_bt.calibration.mount import solve_mount
from robostream_bt.calibration.shots import Shot
from robostream_bt.calibration.solver import NoCalibration
from robostream_bt.cli.app import build_app
from robostream_bt.executive import Executive
from robostream_bt.geometry import Pose
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import WRIST_POSE
from scenes import scene_of
from worlds import PANDA, piece

SCENE = scene_of(piece("red cube", at=(0.45, 0.2)), piece("green cube", at=(0.58, -0.2)))
GOAL = "on(green cube, red cube)"


def test_it_stacks_and_every_look_that_memory_takes_is_from_home():
    backend, records = EmbeddedBackend(SCENE, PANDA, 1, wrist_only=True), []
    executive = Executive(backend)
    executive.journal.subscribe(records.append)
    assert executive.achieve(GOAL).status == "success"
    assert backend.truth()["green cube"].center == pytest.approx((0.45, 0.2, 0.06), abs=0.006)
    eyes = np.array([record["camera"][:3] for record in records if record["type"] == "scene"])
    assert (len(eyes) > 1, np.ptp(eyes, axis=0).max() < 0.005) == (True, True)


def test_something_that_comes_into_the_way_stops_the_arm():
    wall = piece(
        "blue bar", at=(0.52, 0.0), shape=replace(SCENE.objects[0].solid.shape, size=(0.2, 0.04, 0.14))
    )
    comes = {"during_step": 1, "delay": 0.0, "add": "blue bar"}
    scene = scene_of(
        piece("red cube", at=(0.45, 0.2)), piece("green cube", at=(0.58, -0.2)), wall, disturbances=[comes]
    )
    backend = EmbeddedBackend(scene, PANDA, 1, wrist_only=True)
    result = Executive(backend).achieve(GOAL)
    assert "something has come into the way" in result.steps[0].reason
    assert backend.truth()["blue bar"].center == pytest.approx((0.52, 0, 0.07), abs=0.01)


def test_a_home_that_shows_too_little_is_refused_with_one_that_would_do():
    backend = EmbeddedBackend(SCENE, PANDA, 1)
    backend.camera = backend.cameras["wrist"]
    del backend.cameras["fixed"]
    result = Executive(backend).achieve(GOAL)
    assert (result.exit_status, result.steps) == (2, [])
    backend = EmbeddedBackend(
        SCENE, replace(PANDA, home=np.array(json.loads(result.reason.split("home: ")[-1]))), 1
    )
    backend.camera = backend.cameras["wrist"]
    del backend.cameras["fixed"]
    assert Executive(backend).achieve(GOAL).status == "success"


def test_calibrate_finds_where_it_sits(tmp_path):
    command = ["calibrate", "--camera", "wrist", "--on-hand", "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(build_app(), command, catch_exceptions=False).exit_code == 0
    matrix = np.array(json.loads((tmp_path / "out" / "mount.json").read_text())["camera_to_tool"])
    found = Pose(matrix[:3, 3], matrix[:3, :3])
    assert found.position == pytest.approx(WRIST_POSE.position, abs=0.001)
    assert found.angle_to(WRIST_POSE) < 0.002


def test_a_camera_that_is_not_on_the_hand_gives_no_mount():
    frame, random = EmbeddedBackend(scene_of(), PANDA).camera.capture(), np.random.default_rng(0)
    shots = [Shot(frame, PANDA.home + random.uniform(-0.5, 0.5, 7), 0.08) for _ in range(12)]
    with pytest.raises(NoCalibration):
        solve_mount(PANDA, shots)
