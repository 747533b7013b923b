"""`robostream ... --backend ros` as a process, and the deaths of each process around it."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cell import CRAWL, NAMESPACE, Simulator, end, last_goal, start_node, until

from robostream_bt.perception import read_frame
from robostream_bt.robot import load_robot
from robostream_sim.layout import CAMERA_POSE


@pytest.fixture
def robostream(config_file, tmp_path):
    processes = []

    def start(*arguments, **keys):
        common = [
            "--backend",
            "ros",
            "--robot",
            "fr3",
            "--backend-config",
            config_file(**keys),
            "--out",
            "out",
        ]
        options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(["robostream", *arguments, *common], **options))
        return processes[-1]

    yield start
    for process in processes:
        end(process)


@pytest.fixture
def crawling(robostream, monkeypatch):
    """Starts a run whose first motion takes about a minute."""
    monkeypatch.setenv("ROBOSTREAM_SPEED", str(CRAWL))
    return lambda **keys: robostream("run", "hide-and-restore", "--no-approve", "--json", **keys)


def result_of(process):
    return json.loads(process.communicate(timeout=120)[0]), process.returncode


def test_a_snapshot_needs_only_the_camera_and_takes_its_pose_from_tf(simulator, robostream, tmp_path):
    assert robostream("snapshot", joint_topic="no_arm").wait(120) == 0
    frame = read_frame(*(tmp_path / "out" / name for name in ("color.png", "depth.png", "camera.json")))
    assert np.linalg.norm(frame.camera_to_base.position - CAMERA_POSE.position) < 0.003


def test_plan_only_plans_and_moves_nothing(simulator, robostream):
    result, status = result_of(robostream("run", "hide-and-restore", "--plan-only", "--json"))
    assert (status, result["steps"]) == (0, [])
    assert result["plan"]
    assert np.abs(simulator.truth()["positions"] - load_robot("fr3").home).max() < 0.01


def test_sigint_stops_the_arm(simulator, crawling, tmp_path):
    run = crawling()
    simulator.under_way()
    run.send_signal(signal.SIGINT)
    result, status = result_of(run)
    assert (status, result["status"]) == (130, "halted")
    simulator.resting_short_of(last_goal(tmp_path / "out"))


def test_the_watchdog_stops_the_arm_of_a_killed_executive(simulator, crawling, tmp_path):
    run = crawling()
    simulator.under_way()
    run.kill()
    simulator.resting_short_of(last_goal(tmp_path / "out"))


def test_the_watchdog_stops_the_arm_of_a_hung_executive_which_then_says_so(simulator, crawling, tmp_path):
    run = crawling()
    simulator.under_way()
    run.send_signal(signal.SIGSTOP)
    simulator.resting_short_of(last_goal(tmp_path / "out"))
    run.send_signal(signal.SIGCONT)
    result, status = result_of(run)
    assert status == 3
    assert "the watchdog stopped the arm" in result["reason"]


def test_the_death_of_the_camera_stops_the_arm(simulator, crawling, tmp_path):
    command = [
        sys.executable,
        Path(__file__).with_name("relay.py"),
        "--ros-args",
        "-r",
        f"__ns:=/{NAMESPACE}",
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as camera:
        run = crawling(color_topic="color", depth_topic="depth")
        simulator.under_way()
        camera.kill()
    result, status = result_of(run)
    assert status == 3
    assert "is stale" in result["reason"]
    simulator.resting_short_of(last_goal(tmp_path / "out"))


def test_the_death_of_the_controller_ends_a_run_on_the_wall_clock(probe, crawling):
    process = start_node("simulator", namespace="other", frame_rate=1.5)
    try:
        run = crawling(namespace="other", use_sim_time=False, state_timeout=3.0, frame_timeout=10.0)
        simulator = Simulator(probe, "/other/simulator", process)
        start = simulator.truth()["positions"]
        until(lambda: np.abs(np.subtract(simulator.truth()["positions"], start)).max() > 0.002)
    finally:
        process.kill()
        process.wait()
    result, status = result_of(run)
    assert status == 3
    assert "is stale" in result["reason"]
