import os
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh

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


def test_an_arm_without_a_shipped_file_plans_too(planner_for):
    robot = replace(PANDA, prefix="")
    assert selftest.fault(planner_for(robot=robot), robot, next(selftest.trials(robot))) is None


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
def test_a_bad_parameter_is_refused_with_its_line(planner_for, entry, cause):
    with pytest.raises(InputError, match=rf"moveit.yaml:3: .*{cause}"):
        planner_for(f"parameters:\n  {entry}")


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
def test_a_urdf_that_is_not_this_robot_is_refused(planner_for, tmp_path, urdf, cause):
    (tmp_path / "arm.urdf").write_text(urdf)
    with pytest.raises(InputError, match=rf"arm.urdf.*{cause}"):
        planner_for("urdf: arm.urdf")


def test_the_scene_stays_in_the_base_frame_when_the_urdf_mounts_the_arm_elsewhere(planner_for, tmp_path):
    (tmp_path / "arm.urdf").write_text(extended("floor", "floor", "panda_link0", "1 2 0.7"))
    planner = planner_for("urdf: arm.urdf")
    lines = [trial for trial in selftest.trials(PANDA) if trial.request.straight]
    assert [selftest.fault(planner, PANDA, trial) for trial in lines] == [None] * len(lines)


def test_what_the_urdf_adds_to_the_hand_counts(planner_for, tmp_path):
    shape = '<collision><geometry><box size="0.03 0.03 0.2"/></geometry></collision>'
    (tmp_path / "arm.urdf").write_text(extended("camera", "panda_hand", "camera", "0.05 0 0.05", shape))
    with pytest.raises(MotionError, match="the arm would hit the table"):
        planner_for("urdf: arm.urdf").plan(LINE.request)


def test_a_finger_whose_frame_is_turned_in_the_urdf_is_still_on_its_own_side(planner_for, tmp_path):
    urdf = ElementTree.fromstring(URDF)
    turned, left = (urdf.find(f"link[@name='panda_{side}finger']") for side in ("right", "left"))
    turned[:] = left[:]
    joint = urdf.find("joint[@name='panda_finger_joint2']")
    joint.find("origin").set("rpy", f"0 0 {np.pi}")
    joint.find("axis").set("xyz", "0 1 0")
    (tmp_path / "arm.urdf").write_bytes(ElementTree.tostring(urdf))
    (trial,) = (trial for trial in selftest.trials(PANDA) if "open fingers" in trial.claim)
    snug = replace(trial, request=replace(trial.request, width=0.034))
    assert selftest.fault(planner_for("urdf: arm.urdf"), PANDA, snug) is None


def with_mesh(name):
    shape = f'<collision><geometry>\n<mesh filename="{name}"/></geometry></collision>'
    return extended("camera", "panda_hand", "camera", "0.05 0 0.05", shape)


@pytest.mark.parametrize("name", ["my meshes/camera.stl", "package://tools/my meshes/camera.stl"])
def test_a_mesh_beside_the_urdf_or_in_a_package_counts(planner_for, tmp_path, monkeypatch, name):
    (folder := tmp_path / "share/tools/my meshes").mkdir(parents=True)
    trimesh.creation.box((0.03, 0.03, 0.2)).export(folder / "camera.stl")
    (folder.parent / "arm.urdf").write_text(with_mesh(name))
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(MotionError, match="the arm would hit the table"):
        planner_for("urdf: package://tools/arm.urdf").plan(LINE.request)


@pytest.mark.parametrize("name", ["package://absent/camera.stl", "file:///absent/camera.stl", "empty.stl"])
def test_a_mesh_that_moveit_would_do_without_is_an_error(planner_for, tmp_path, name):
    (tmp_path / "arm.urdf").write_text(with_mesh(name))
    (tmp_path / "empty.stl").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InputError, match=rf"arm.urdf:2: .*{name}"):
        planner_for("urdf: arm.urdf")


def test_a_wall_in_the_urdf_is_in_the_way_of_the_upper_arm_too(planner_for, tmp_path):
    shape = '<collision><geometry><box size="0.01 0.01 0.01"/></geometry></collision>'
    solids = next(link.solids for link in PANDA.links if link.name == "link2")
    pose = PANDA.link_poses(LINE.request.start, 0.0)["link2"]
    spot = max(pose.apply(np.array([solid.center for solid in solids])), key=lambda point: point[2])
    (tmp_path / "arm.urdf").write_text(
        extended("wall", "panda_link0", "wall", " ".join(map(str, spot)), shape)
    )
    assert (
        'link1="wall" link2="panda_link2"' not in configure_with(tmp_path, "urdf: arm.urdf").description.srdf
    )
    with pytest.raises(MotionError, match="at the start"):
        planner_for("urdf: arm.urdf").plan(LINE.request)


def configure_with(folder, text):
    (folder / "m.yaml").write_text(f"format: 1\n{text}")
    return configure(PANDA, folder / "m.yaml")


def test_a_users_urdf_gets_the_described_gripper_and_two_turns_for_a_continuous_joint(planner_for, tmp_path):
    urdf = changed(BARE, ('3_joint" type="revolute', '3_joint" type="continuous'))
    robot = own_arm(tmp_path, re.sub("<inertial>.*</inertial>", "", urdf), BARE_FILE)
    goal = robot.home + np.array([0.3, 0, 0, 0, 0, -2])
    motion = planner_for("urdf: ur5e.urdf", robot).plan(MotionRequest(robot.home, goal, {}, 0.0, 0.05))
    assert motion.positions[-1] == pytest.approx(goal, abs=1e-3)
    assert "continuous" not in configure(robot, tmp_path / "moveit.yaml").description.urdf
