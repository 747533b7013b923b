"""A robot from its driver's description, from xacro, and from a journal."""

import json
from dataclasses import replace
from xml.etree.ElementTree import tostring

import numpy as np
import pytest

from arms import BARE, BARE_FILE, FILE, URDF, changed, joint, link, own_arm, scaled, with_more
from robostream_bt.errors import InputError
from robostream_bt.geometry.surfaces import least_distance
from robostream_bt.robot import load_robot
from robostream_bt.robot.description import as_described
from robostream_bt.robot.robot_file import robot_file
from robostream_bt.robot.shipped import ROBOTS
from robostream_bt.robot.stored import robot_of, stored
from robostream_bt.robot.urdf import parse
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.robot.urdf.writer import written
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.fingers import Fingers

FR3, PANDA = load_robot("fr3"), load_robot("panda")
CAMERA = link("camera", '<box size="0.03 0.09 0.03"/>')
XACRO = changed(
    URDF,
    (
        '<robot name="ur5e">',
        '<robot name="ur5e" xmlns:xacro="http://wiki.ros.org/xacro">',
    ),
    ('"-0.425 0 0"', '"-$(arg reach) 0 0"'),
    ('<link name="tcp"/>', '<xacro:include filename="$(find acme)/tcp.xacro"/>'),
)


def describe(robot):
    return tostring(written(robot), encoding="unicode")


def described(urdf, named=None, prefix=None):
    return as_described(parse(urdf, "robot_description"), named and robot_file(named), Packages(), prefix)


FR3_URDF = describe(FR3)
WITH_2F85 = with_more(
    BARE,
    link("robotiq_85_base_link"),
    joint("mount", "fixed", "tool0", "robotiq_85_base_link", '<origin xyz="0 0 0.031"/>'),
)


@pytest.mark.parametrize(
    ("urdf", "name", "prefix"),
    [
        (FR3_URDF, "fr3", "fr3_"),
        (describe(replace(PANDA, prefix="left_fer_")), "panda", "left_fer_"),
        (WITH_2F85, "ur5e-2f85", ""),
    ],
    ids=["fr3", "panda", "ur5e-2f85"],
)
def test_a_shipped_robot_is_told_from_its_description_and_found_again_by_that_name(urdf, name, prefix):
    for robot in (described(urdf), described(urdf, name)):
        assert (robot.name, robot.prefix) == (name, prefix)


def test_a_calibrated_arm_has_its_own_kinematics():
    nominal = load_robot("ur5e-2f85")
    robot = described(
        changed(WITH_2F85, ('xyz="0 0 0.1625"', 'xyz="0 0 0.1665"'), ("0 0 0.031", "0 0 0.011"))
    )
    shift = robot.tool_pose(robot.home).position - nominal.tool_pose(robot.home).position
    assert shift == pytest.approx([0, 0, 0.004], abs=1e-6)


def test_a_2f85_sits_where_the_description_has_it():
    robot, nominal = described(WITH_2F85), load_robot("ur5e-2f85")
    beyond = nominal.tool_pose(robot.home).inverse() @ robot.tool_pose(robot.home)
    assert (beyond.position, beyond.rotation) == (
        pytest.approx([0, 0, 0.02], abs=1e-6),
        pytest.approx(np.eye(3), abs=1e-6),
    )


def test_a_2f85_is_wider_half_way_than_half_its_stroke():
    fingers = Fingers.of(load_robot("ur5e-2f85"), RosConfig())
    widths = [fingers.width(np.array([angle])) for angle in (0.0, 0.4, 0.7929)]
    assert (fingers.joints, widths) == (
        ("robotiq_85_left_knuckle_joint",),
        pytest.approx([0.085, 0.045, 0.001], abs=5e-4),
    )
    assert fingers.position(widths[1]) == pytest.approx(0.4)


def test_longer_fingers_move_the_tool():
    robot = described(changed(FR3_URDF, ("0 0 0.0584", "0 0 0.0784")), "fr3")
    assert FR3.tool_pose(FR3.home).local(robot.tool_pose(FR3.home).position)[2] == pytest.approx(
        0.0205, abs=1e-4
    )


@pytest.mark.parametrize(
    ("name", "urdf", "parent"),
    [("fr3", FR3_URDF, "fr3_hand"), ("ur5e-suction", URDF, "gripper")],
    ids=["hand", "cup"],
)
def test_a_camera_on_the_hand_is_kept_from_hitting_things(name, urdf, parent):
    robot = described(
        with_more(urdf, CAMERA, joint("on", "fixed", parent, "camera", '<origin xyz="0.08 0 0"/>')), name
    )
    place = robot.link_poses(robot.home, 0.0)["camera"].position
    assert least_distance(robot.solids(robot.home, 0.0), place[None], 0.0)[0] == pytest.approx(-0.015)


def test_each_limit_is_the_narrower_of_the_two():
    robot = described(FR3_URDF, "panda", "fr3_")
    assert (robot.lower[5], robot.upper[5], robot.max_velocity[5]) == (0.5445, 3.7525, 2.61)


@pytest.mark.parametrize(
    ("urdf", "named", "reason"),
    [
        (describe(PANDA), "fr3", "no joint fr3_joint1, only panda_joint1"),
        (FR3_URDF.replace("hand_tcp", "flange"), "fr3", "no link fr3_hand_tcp; load the hand"),
        (FR3_URDF.replace('lower="0.5445"', 'lower="2"'), "fr3", "home has 80 for 'joint6'"),
        (FR3_URDF[:-20], "fr3", "robot_description:1: not valid XML"),
        (BARE, None, "none of the shipped arms"),
        (scaled(WITH_2F85, 1.4), None, "so it is another arm"),
        (
            changed(
                WITH_2F85,
                ('<cylinder radius="0.075" length="0.098"/>', '<mesh filename="package://gone/base.stl"/>'),
            ),
            None,
            r"robot_description:7: the mesh package://gone/base\.stl was not found",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_description_that_cannot_be_trusted_is_refused(urdf, named, reason):
    with pytest.raises(InputError, match=reason):
        described(urdf, named)


def test_a_2f85_goes_on_any_arm(tmp_path):
    file = changed(FILE, ("fingers: finger_joint", "gripper: 2F-85"), ("tcp", "tool0"))
    robot = own_arm(tmp_path, BARE, file)
    assert (robot.max_width, robot.grip.least) == (0.085, 20)
    with pytest.raises(InputError, match=r"arm\.yaml:4: .*give 2f85"):
        own_arm(tmp_path, BARE, file.replace("2F-85", "2f140"))
    with pytest.raises(InputError, match=r"arm\.yaml:4: gripper\.stroke"):
        own_arm(tmp_path, BARE, BARE_FILE.replace("stroke: 0.1", "stroke: 100"))


@pytest.fixture
def package(tmp_path):
    """A clone whose folder has another name than its package."""
    (tmp_path / "package.xml").write_text("<package><name>acme</name></package>")
    (tmp_path / "tcp.xacro").write_text(
        '<robot xmlns:xacro="http://wiki.ros.org/xacro"><link name="tcp"/></robot>'
    )
    return tmp_path


def test_xacro_is_expanded_with_its_arguments_and_its_package(package):
    robot = own_arm(package, XACRO, FILE + "arguments: {reach: 0.5}")
    assert robot.arm_joints[2].origin.position[0] == -0.5
    with pytest.raises(InputError, match="has not been expanded"):
        robot_of({"settings": {"robot": str(package / "arm.yaml")}})


def test_xacro_says_what_it_lacks(package):
    with pytest.raises(InputError, match=r"reach.*give it under 'arguments'"):
        own_arm(package, XACRO)
    (package / "package.xml").unlink()
    with pytest.raises(InputError, match="the package acme was not found"):
        own_arm(package, XACRO, FILE + "arguments: {reach: 0.5}")


@pytest.mark.parametrize("name", ROBOTS)
def test_a_journal_keeps_a_robot_exactly(name):
    robot = load_robot(name)
    again = robot_of({"robot": json.loads(json.dumps(stored(robot), allow_nan=False))})
    corners = [np.vstack([solid.vertices for solid in it.solids(robot.home, 0.03)]) for it in (robot, again)]
    assert np.array_equal(*corners)
    assert (again.payload, again.tool_payload, again.linkage) == (
        robot.payload,
        robot.tool_payload,
        robot.linkage,
    )


def test_a_damaged_stored_robot_is_refused():
    with pytest.raises(InputError, match="form no tree"):
        robot_of({"robot": stored(FR3) | {"joints": stored(FR3)["joints"][1:]}})
