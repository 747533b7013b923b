"""A user's first hour on each supported set-up, from the command line, with no robot named."""

import json
import subprocess
from contextlib import suppress

import numpy as np
import pytest
from cell import Simulator, end, start_node

from robostream_bt.runs.journal import read_journal

SCENE = """format: 1
objects:
  - {name: cube, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.5, 0.15]}
  - {name: mark, shape: marker, size: [0.08, 0.08, 0.001], color: green, at: [0.5, -0.15]}
"""
STOPS = {"fr3": ("reflex", "a reflex"), "ur5e-2f85": ("protective_stop", "a protective stop")}
SPACE = "set_up"


@pytest.fixture(scope="module", params=STOPS)
def _cell(request, probe, tmp_path_factory):
    (scene := tmp_path_factory.mktemp("cell") / "scene.yaml").write_text(SCENE)
    clock = {"publish_clock": True, "real_time_factor": 2.0, "frame_rate": 2.5}
    process = start_node("simulator", namespace=SPACE, robot=request.param, scene=str(scene), **clock)
    simulator = Simulator(probe, f"/{SPACE}/simulator", process)
    simulator.robot = request.param
    yield simulator
    end(process)


@pytest.fixture
def cell(_cell):
    _cell.set(failure="none", speed_slider=1.0)
    _cell.call("reset")
    return _cell


@pytest.fixture
def robostream(config_file, tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOSTREAM_BACKEND", "ros")
    processes = []

    def start(*arguments, **keys):
        monkeypatch.setenv("ROBOSTREAM_BACKEND_CONFIG", str(config_file(namespace=SPACE, **keys)))
        options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(["robostream", *arguments, "--json"], **options))
        return processes[-1]

    yield start
    for process in processes:
        with suppress(ProcessLookupError):
            end(process)


def report(process):
    return json.loads(process.communicate(timeout=300)[0])


def test_the_doctor_finds_all_well_and_sets_and_moves_nothing(cell, robostream):
    before = cell.truth()
    found = report(robostream("doctor"))
    checks = {check["name"]: check for check in found["checks"]}
    assert [check for check in checks.values() if check["status"] == "failed"] == []
    assert checks["description"]["detail"].startswith(cell.robot)
    assert "mm from its model" in checks["arm in view"]["detail"]
    after = cell.truth()
    assert (after["thresholds"], after["homings"]) == (before["thresholds"], before["homings"])
    assert np.abs(np.subtract(after["positions"], before["positions"])).max() < 1e-3


def test_the_doctor_gives_the_fix_for_each_fault(cell, robostream, tmp_path):
    (tmp_path / "camera.json").write_text(misplaced_camera())
    keys = {
        "calibration": "camera.json",
        "gripper_action": "nobody",
        "wrench_topic": "silent",
        "connect_timeout": 6,
    }
    found = report(robostream("doctor", **keys))
    fixes = {check["name"]: check["remedy"] for check in found["checks"] if check["status"] == "failed"}
    assert (found["exit_status"], fixes.keys()) == (3, {"force", "gripper", "arm in view"})
    assert ("wrench_topic" in fixes["force"], "gripper_action" in fixes["gripper"]) == (True, True)
    assert "robostream calibrate" in fixes["arm in view"]


def misplaced_camera():
    from robostream_sim.layout import CAMERA_POSE, INTRINSICS

    lens = {key: getattr(INTRINSICS, key) for key in ("width", "height", "fx", "fy", "cx", "cy")}
    return json.dumps(
        {
            "format": 1,
            "depth_scale": 0.001,
            **lens,
            "camera_to_base": CAMERA_POSE.shifted((0, 0.04, 0)).matrix.tolist(),
        }
    )


def test_a_run_that_the_arm_stops_keeps_its_load_and_resumes_in_one_step(cell, robostream, tmp_path):
    """The UR's speed slider is at a half throughout."""
    cell.set(speed_slider=0.5)
    run = robostream("run", "--goal", "on(red cube, green marker)", "--no-approve", "--out", "out")
    cell.when(lambda truth: truth["solids"]["cube"]["pose"][2] > 0.05 or run.poll() is not None)
    failure, words = STOPS[cell.robot]
    cell.set(failure=failure)
    result = report(run)
    assert (result["status"], result["reason"].startswith(words), run.returncode) == ("failure", True, 3)
    stopped = cell.after(0.3)
    assert (stopped["gripped"], np.abs(stopped["velocities"]).max() < 0.01) == ("cube", True)
    result = report(robostream("resume", "out", "--recover"))
    assert (result["status"], result["verified"], result["collisions"]) == ("success", "observed", [])
    solids = cell.truth()["solids"]
    assert solids["cube"]["pose"][:2] == pytest.approx(solids["mark"]["pose"][:2], abs=0.015)
    records = list(read_journal(tmp_path / "out"))
    resumed = records[[record["type"] for record in records].index("resume") :]
    assert "force" in next(record for record in resumed if record["type"] == "intent")  # It grips anew first.
    lags = [record["arm"].get("lag", 0) for record in records if "arm" in record]
    assert (max(lags) > 1) == (cell.robot != "fr3")
    assert report(robostream("replay", "out"))["exit_status"] == 0


def test_a_ur_does_not_go_on_by_itself_when_its_stop_ends(cell, connect):
    if cell.robot == "fr3":
        pytest.skip("a Franka has no paused state")
    from test_drives import settle

    from robostream_bt.errors import ComponentError
    from robostream_skills.motion.time_parameterization import timed

    backend = connect(None, namespace=SPACE)
    start = backend.arm.state().positions
    backend.arm.execute(motion := timed(np.array([start, start + np.eye(6)[5]]), backend.robot, 20))
    cell.under_way()
    cell.set(failure="protective_stop")
    with pytest.raises(ComponentError, match="a protective stop"):
        settle(backend)
    settle(backend)
    backend.recover()
    cell.resting_short_of(motion.positions[-1])
