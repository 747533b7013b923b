import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from robostream_bt.errors import ComponentError
from robostream_bt.robot import MotionError, MotionRequest
from robostream_skills.motion.moveit import MoveItMotion
from robostream_skills.motion.moveit import motion as module
from worlds import PANDA

REQUEST = MotionRequest(PANDA.home, PANDA.home + 0.1, {}, 0.0, 0.04)
EXECUTIVE = """
from robostream_bt.robot import MotionRequest, load_robot
from robostream_skills.motion.moveit import MoveItMotion
robot = load_robot("panda")
MoveItMotion(robot).plan(MotionRequest(robot.home, robot.home, {}, 0.0, 0.04))
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def hung_process(fault):
    file = fault.with_suffix(".pid")
    return int(wait_for(lambda: file.exists() and file.read_text()))


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def test_a_crash_fails_one_motion_and_crashes_in_a_row_end_the_run(motion, fault, monkeypatch):
    monkeypatch.setattr(module, "_LOSSES", 2)
    fault.write_text("crash")
    with pytest.raises(MotionError, match="MoveIt's process ended: Segmentation fault"):
        motion.plan(REQUEST)
    fault.unlink()
    assert motion.plan(REQUEST).positions[-1] == pytest.approx(REQUEST.goal)
    fault.write_text("crash")
    with pytest.raises(MotionError):
        motion.plan(REQUEST)
    with pytest.raises(ComponentError, match="2 times in a row"):
        motion.plan(REQUEST)


def test_a_hang_becomes_a_reason(fault):
    fault.write_text("hang")
    with pytest.raises(MotionError, match=r"did not answer within 0\.2 s"):
        MoveItMotion(PANDA, patience=0.2, move_group=False).plan(REQUEST)


def test_closing_ends_a_plan_that_is_under_way_and_the_process(motion, fault):
    fault.write_text("hang")
    with ThreadPoolExecutor() as pool:
        planning = pool.submit(motion.plan, REQUEST)
        pid = hung_process(fault)
        motion.close()
        assert isinstance(planning.exception(), MotionError)
    assert is_gone(pid)
    with pytest.raises(MotionError, match="closed"):
        motion.plan(REQUEST)


def test_it_dies_with_a_killed_executive_even_while_it_holds_the_gil(fault):
    fault.write_text("hang")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", EXECUTIVE], env=environment) as executive:
        try:
            pid = hung_process(fault)
            assert not is_gone(pid)
        finally:
            executive.kill()
    assert wait_for(lambda: is_gone(pid))


def test_it_leaves_nothing_in_shared_memory(real_moveit):
    with closing(MoveItMotion(PANDA, move_group=False)) as motion:
        motion.plan(REQUEST)
        assert "/dev/shm/fast" not in Path(f"/proc/{motion._process._child.pid}/maps").read_text()


def test_a_failure_to_start_gives_moveits_own_words(moveit, tmp_path):
    (tmp_path / "m.yaml").write_text("format: 1\nparameters: {ompl.planning_plugins: [absent/Planner]}")
    with pytest.raises(ComponentError, match=r"did not start.*absent/Planner .*does not exist"):
        MoveItMotion(PANDA, tmp_path / "m.yaml", move_group=False)


def test_a_reason_has_the_first_error_that_moveit_logged(moveit, tmp_path):
    text = "format: 1\nparameters: {robot_description_kinematics.arm.kinematics_solver: ''}"
    (tmp_path / "m.yaml").write_text(text)
    line = replace(REQUEST, goal=PANDA.tool_pose(REQUEST.goal), straight=True)
    with (
        closing(MoveItMotion(PANDA, tmp_path / "m.yaml", move_group=False)) as motion,
        pytest.raises(MotionError, match=r"PLANNING_FAILED\); it logged: Cannot.*IK solver instance\.$"),
    ):
        motion.plan(line)
