import re
from dataclasses import replace

import numpy as np
import pytest

from arms import BARE, BARE_FILE, changed, own_arm
from robostream_bt.errors import InputError
from robostream_bt.robot import MotionError, MotionRequest, load_robot
from robostream_skills.motion.moveit import selftest
from robostream_skills.motion.moveit.configuration import CONFIG_VARIABLE, configure
from robostream_skills.motion.moveit.description import describe
from worlds import PANDA

LIMITS = "robot_description_planning.joint_limits"
URDF = describe(PANDA).urdf
LINE = next(trial for trial in selftest.trials(PANDA) if trial.request.straight)


def extended(link, parent, child, xyz, shape=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{xyz}"/>'
    added = f'<link name="{link}">{shape}</link><joint name="added" type="fixed">{ends}</joint>'
    return URDF.replace("</robot>", f"{added}</robot>")


@pytest.mark.parametrize(
    ("name", "lowest", "acceleration"), [("panda", -0.0175, 20.0), ("fr3", 0.5445, 10.0)]
)
def test_each_arm_has_its_own_limits(name, lowest, acceleration):
    parameters = configure(load_robot(name)).parameters
    assert parameters[f"{LIMITS}.{name}_joint6.min_position"] == lowest
    assert parameters[f"{LIMITS}.{name}_joint6.max_acceleration"] == acceleration


def test_an_arm_without_a_shipped_file_plans_too(in_process):
    robot = replace(PANDA, prefix="")
    assert selftest.fault(in_process(robot=robot), robot, next(selftest.trials(robot))) is None


def test_the_users_file_overrides_with_the_types_that_ros_insists_on(tmp_path, monkeypatch):
    text = "format: 1\r\nparameters:\r\n  free: {plan_request_params: {planning_time: 2}}\r\n"
    (tmp_path / "m.yaml").write_text(text + "  ompl.totg.path_tolerance: 1e-3\r\n", encoding="utf-8-sig")
    monkeypatch.setenv(CONFIG_VARIABLE, str(tmp_path / "m.yaml"))
    parameters = configure(PANDA).parameters
    assert repr(parameters["free.plan_request_params.planning_time"]) == "2.0"
    assert parameters["ompl.totg.path_tolerance"] == 0.001


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("free.plan_request_params.max_velocity_scaling_factor: 0", "more than 0 and at most 1"),
        ("free.plan_request_params.max_velocity_scaling: 0.1", "did you mean"),
        ("plan_request_params.max_velocity_scaling_factor: 0.1", "unknown parameter"),
        ("free.plan_request_params.planning_time: long", "expected a number"),
        ("free.plan_request_params.planning_time: .nan", "more than 0"),
        ("ompl.planning_plugins: ompl_interface/OMPLPlanner", "expected a list"),
        ("pilz.response_adapters: []", "not empty"),
        ("pilz.response_adapters:", "expected a number, text"),
    ],
)
def test_a_bad_parameter_is_refused_with_its_line(in_process, entry, cause):
    with pytest.raises(InputError, match=rf"moveit.yaml:3: .*{cause}"):
        in_process(f"parameters:\n  {entry}")


@pytest.mark.parametrize(
    ("urdf", "cause"),
    [
        (URDF.replace("0 0 0.1034", "0 0 0.1064"), "panda_hand_tcp 3.0 mm and 0.0° from"),
        (URDF.replace("-0.785398163", "0"), "0.0 mm and 45.0° from"),
        (URDF.replace("panda_hand_tcp", "tip"), "link 'panda_hand_tcp', which this URDF lacks"),
        (URDF[:-3], "not valid XML"),
    ],
    ids=["longer", "turned", "no tool", "cut off"],
)
def test_a_urdf_that_is_not_this_robot_is_refused(in_process, tmp_path, urdf, cause):
    (tmp_path / "arm.urdf").write_text(urdf)
    with pytest.raises(InputError, match=rf"arm.urdf.*{cause}"):
        in_process("urdf: arm.urdf")


def test_the_scene_stays_in_the_base_frame_when_the_urdf_mounts_the_arm_elsewhere(in_process, tmp_path):
    (tmp_path / "arm.urdf").write_text(extended("floor", "floor", "panda_link0", "1 2 0.7"))
    planner = in_process("urdf: arm.urdf")
    lines = [trial for trial in selftest.trials(PANDA) if trial.request.straight]
    assert [selftest.fault(planner, PANDA, trial) for trial in lines] == [None] * len(lines)


def test_what_the_urdf_adds_to_the_hand_counts(in_process, tmp_path):
    shape = '<collision><geometry><box size="0.03 0.03 0.2"/></geometry></collision>'
    (tmp_path / "arm.urdf").write_text(extended("camera", "panda_hand", "camera", "0.05 0 0.05", shape))
    with pytest.raises(MotionError, match="the arm would hit the table"):
        in_process("urdf: arm.urdf").plan(LINE.request)


def test_a_users_urdf_gets_the_described_gripper_and_two_turns_for_a_continuous_joint(in_process, tmp_path):
    urdf = changed(BARE, ('3_joint" type="revolute', '3_joint" type="continuous'))
    robot = own_arm(tmp_path, re.sub("<inertial>.*</inertial>", "", urdf), BARE_FILE)
    goal = robot.home + np.array([0.3, 0, 0, 0, 0, -2])
    motion = in_process("urdf: ur5e.urdf", robot).plan(MotionRequest(robot.home, goal, {}, 0.0, 0.05))
    assert motion.positions[-1] == pytest.approx(goal, abs=1e-3)
    assert "continuous" not in describe(robot, tmp_path / "ur5e.urdf").urdf
