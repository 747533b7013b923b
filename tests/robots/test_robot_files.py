import math
import re

import numpy as np
import pytest

from arms import BARE, BARE_FILE, FILE, UR5E, URDF, changed, joint, link, own_arm, with_more
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape
from robostream_bt.robot import Cell, load_robot
from robostream_bt.robot.home import hidden_view, self_collision, table_collision
from robostream_bt.robot.ik import can_reach
from robostream_sim.layout import CAMERA_POSE

HOME = "[-28, -113, 76, -53, -90, -118]"
ELBOW = '<limit lower="-3.1415926" upper="3.1415926" velocity="3.1415926" effort="150"/>'
BASE = '<cylinder radius="0.075" length="0.098"/>'
NAMES = [joint.name for joint in UR5E.arm_joints]
MOUNTED = with_more(
    URDF, link("world"), joint("bolt", "fixed", "world", "base_link", '<origin xyz="0 0 0.8"/>')
)


def test_a_continuous_joint_with_no_limit_has_two_slow_turns(tmp_path):
    urdf = changed(URDF, ('elbow_joint" type="revolute', 'elbow_joint" type="continuous'), (ELBOW, ""))
    elbow = own_arm(tmp_path, urdf).arm_joints[2]
    assert (elbow.lower, elbow.upper, elbow.velocity, elbow.endless) == (-math.tau, math.tau, 1.0, True)


def test_the_base_frame_is_the_root_unless_the_file_names_another(tmp_path):
    heights = [own_arm(tmp_path, MOUNTED, FILE + more).shoulder[2] for more in ("", "base: base_link")]
    assert heights == pytest.approx([0.9625, 0.1625])


def test_home_lists_the_joints_in_the_files_order(tmp_path):
    file = changed(FILE, (HOME, "[-118, -90, -53, 76, -113, -28]")) + f"joints: {NAMES[::-1]}"
    assert own_arm(tmp_path, file=file).home == pytest.approx(UR5E.home)


def test_joints_take_the_drivers_names(tmp_path):
    robot = own_arm(tmp_path, file=FILE + f"joints: { {name: f'a{n}' for n, name in enumerate(NAMES)} }")
    assert [joint.name for joint in robot.arm_joints] == ["a0", "a1", "a2", "a3", "a4", "a5"]


def test_a_joint_beside_the_arm_stands_still_within_its_limits(tmp_path):
    mast = joint(
        "lift", "prismatic", "base_link", "mast", '<axis xyz="0 2 0"/><limit lower="0.3" upper="1"/>'
    )
    robot = own_arm(tmp_path, with_more(URDF, link("mast", '<sphere radius="0.02"/>'), mast))
    assert len(robot.arm_joints) == 6
    assert robot.link_poses(robot.home, 0)["mast"].position == pytest.approx([0, 0.3, 0])


def test_a_sphere_is_the_cylinder_around_it(tmp_path):
    robot = own_arm(tmp_path, changed(URDF, (BASE, '<sphere radius="0.04"/>')))
    assert robot.links[0].solids[0].shape == Shape(Kind.CYLINDER, (0.08, 0.08, 0.08))


def test_visual_shapes_serve_where_there_are_no_others(tmp_path):
    robot = own_arm(tmp_path, changed(URDF, ("collision>", "visual>")))
    assert [s.shape for s in robot.solids(robot.home, 0)] == [s.shape for s in UR5E.solids(robot.home, 0)]


def test_missing_masses_are_estimated_from_the_shapes(tmp_path):
    robot = own_arm(tmp_path, re.sub("<inertial>.*</inertial>", "", URDF))
    assert sum(link.mass for link in robot.links) == pytest.approx(22.7, rel=0.3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_urdf_reads_the_same_however_it_was_saved(tmp_path, encoding):
    own_arm(tmp_path)
    text = "\n" + changed(URDF, ('"1.0"', f'"1.0" encoding="{encoding}"'), ("<!--", "<!-- 90°"))
    (tmp_path / "ur5e.urdf").write_text(text, encoding=encoding, newline="\r\n")
    assert np.allclose(load_robot(tmp_path / "arm.yaml").jacobian(UR5E.home)[1], UR5E.jacobian(UR5E.home)[1])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"-0.425 0 0"', '"${-upper_arm} 0 0"', "name 'upper_arm' is not defined"),
        (
            '<link name="tcp"/>',
            '<xacro:include filename="hand.xacro"/>',
            "xacro cannot expand it: unbound prefix",
        ),
        ('"-0.425 0 0"', '"-0,425 0 0"', "the xyz of <origin> must be 3 numbers"),
        ('"-0.425 0 0"', '"nan 0 0"', "must be 3 numbers"),
        ('<link name="tcp"/>', '<link name="tool0"/>', "there is a link 'tool0' already"),
        (
            '<link name="tcp"/>',
            '<link name="tcp"/><link name="spare"/>',
            "base_link and spare have no parent",
        ),
        ('<child link="tcp"/>', '<child link="tpc"/>', "no link 'tpc'; did you mean 'tcp'"),
        ('<child link="tcp"/>', "", "expected <child link="),
        ('<child link="tcp"/>', '<child link="tool0"/>', "a URDF has no loops"),
        ('elbow_joint" type="revolute', 'elbow_joint" type="hinge', "'hinge' is no type of joint"),
        ('pan_joint" type="revolute', 'pan_joint" type="floating', "set 'base: shoulder_link'"),
        (BASE, "<cone/>", "<geometry> needs a shape"),
        (BASE, '<cylinder radius="75" length="98"/>', "150 m across; use metres"),
        (BASE, '<mesh filename="package://acme/base.stl"/>', "add 'packages: {acme: FOLDER}'"),
        ('<robot name="ur5e">', '<!DOCTYPE r [<!ENTITY a "b">]><robot>', "entities are not read"),
        ("</robot>", "</robt>", "not valid XML"),
    ],
)
def test_a_bad_urdf_names_its_line_and_the_cause(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        own_arm(tmp_path, changed(URDF, (old, new)))
    assert (caught.value.file.name, caught.value.line) == (
        "ur5e.urdf",
        URDF[: URDF.index(old)].count("\n") + 1,
    )


@pytest.mark.parametrize(
    ("new", "cause"),
    [("", "has no range"), (ELBOW + '<mimic joint="wrist_1_joint"/>', "each must be driven")],
)
def test_an_arm_joint_that_cannot_be_driven_is_refused(tmp_path, new, cause):
    with pytest.raises(InputError, match=f"'elbow_joint'.*{cause}"):
        own_arm(tmp_path, changed(URDF, (ELBOW, new)))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("ur5e.urdf", "ur5.urdf", 2, "there is no file"),
        ("tcp", "left_finger", 3, "a link that the arm's last joint holds still"),
        ("tcp", "{link: tcp, approach: y}", 3, "at right angles"),
        ("tcp", "{link: tcp, approach: up}", 3, "give x, y, z"),
        ("finger_joint", "elbow", 4, "no joint 'elbow'"),
        ("fingers: finger_joint", "", 1, "give either 'fingers'"),
        (HOME, "[0, -90, 0]", 5, "needs 6 angles in degrees, for shoulder_pan_joint"),
        (HOME, "[0, -1.571, 1.571, 0, 0, 0]", 5, "look like radians; write [0.0, -90.0, 90.0"),
        (HOME, "[0, -90, 200, 0, 0, 0]", 5, "200 for 'elbow_joint', whose limits are -180 to 180"),
        (HOME, "[0, -90, 0, 30, -150, 0]", 5, "would hit the forearm_link; choose another home"),
        (HOME, f"{HOME}\njoints: {NAMES[1:]}", 6, "are shoulder_pan_joint, shoulder_lift_joint"),
        (HOME, f"{HOME}\nbase: left_finger", 6, "not carried by 'left_finger'"),
        (HOME, f"{HOME}\nlimits: {{elbow_joint: [2, 1, 1]}}", 6, "lower below upper"),
    ],
)
def test_a_bad_robot_file_names_its_line_and_the_cause(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=rf"arm.yaml:{line}: .*{re.escape(cause)}"):
        own_arm(tmp_path, file=changed(FILE, (old, new)))


def test_a_flange_taken_for_the_fingertips_is_refused_with_an_offset_that_fits(tmp_path):
    file = changed(BARE_FILE, ("{link: tool0, offset: [0, 0, 0.158]}", "tool0"))
    with pytest.raises(InputError, match=r"try 'tool: \{link: tool0, offset: \[0.0, 0.0, 0.1\]\}'"):
        own_arm(tmp_path, BARE, file)


def test_a_urdf_given_as_the_robot_says_what_else_is_needed(tmp_path):
    (tmp_path / "bare.urdf").write_text(BARE)
    with pytest.raises(InputError, match=r"none of the shipped arms.*name a robot with --robot"):
        load_robot(tmp_path / "bare.urdf")


@pytest.mark.parametrize("name", ["panda", "fr3", "ur5e", "ur5e-2f85"])
@pytest.mark.parametrize("turn", [-30, 0, 30])
def test_a_shipped_home_hits_and_hides_nothing(name, turn):
    robot, middle = load_robot(name), Pose.at((0.5, 0, 0))
    camera = middle.turned(math.radians(turn)) @ middle.inverse() @ CAMERA_POSE
    assert self_collision(robot, robot.home) is None
    assert table_collision(robot, 0) is None
    assert hidden_view(robot, Cell(), camera) is None


def test_a_home_over_the_work_area_is_told(tmp_path):
    robot = own_arm(tmp_path, file=changed(FILE, (HOME, "[-13, -70, 90, -110, -90, 0]")))
    assert re.search(r"hides \d\d% of the work area", hidden_view(robot, Cell(), CAMERA_POSE))


def test_a_home_in_the_table_is_told():
    assert "mm in the table" in table_collision(UR5E, 0.2)


def test_a_shoulder_that_turns_just_above_the_table_does_not_shorten_the_reach():
    assert can_reach(UR5E, Pose.at((0.5, 0, 0.15), roll=math.pi), table_height=0.11)
