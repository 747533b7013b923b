import re
from dataclasses import astuple

import numpy as np
import pytest

from arms import (
    BARE,
    BARE_FILE,
    CLOSING,
    DESCRIBED,
    FILE,
    LEFT,
    RIGHT,
    UR5E,
    URDF,
    changed,
    finger,
    joint,
    link,
    own_arm,
    with_more,
)
from robostream_bt.errors import InputError
from robostream_bt.robot.hand import HandSize
from robostream_bt.robot.model import FINGERTIP
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.fingers import Fingers

TCP = '<origin xyz="0 0 0.149"/>'
MIMIC = '<mimic joint="finger_joint"/>'
LINKAGE = changed(URDF, ('type="prismatic"', 'type="revolute"'))


SAME_GRIPPER = {
    "a tool at the fingers' end": changed(URDF, (TCP, '<origin xyz="0 0 0.158"/>')),
    "a tool at the flange": changed(URDF, (TCP, "")),
    "a tool with x forward": changed(URDF, (TCP, '<origin xyz="0 0 0.14" rpy="0 -1.5707963 0"/>')),
    "a tool with z backward": changed(URDF, (TCP, '<origin xyz="0 0 0.14" rpy="0 3.1415927 0"/>')),
    "joints that count as they close": CLOSING,
    "a mimic that counts down": changed(
        URDF, (RIGHT, finger(0, 1, 0, 0)), (MIMIC, '<mimic joint="finger_joint" multiplier="-1"/>')
    ),
    "joints that do not start at zero": changed(
        URDF, (LEFT, finger(-0.015, 1, 0.015, 0.0575)), (RIGHT, finger(0.015, -1, 0.015, 0.0575))
    ),
}


def corners(robot, width):
    return np.vstack([solid.vertices for solid in robot.solids(robot.home, width)])


@pytest.mark.parametrize("way", SAME_GRIPPER)
def test_one_gripper_is_the_same_however_its_urdf_has_it(tmp_path, way):
    robot = own_arm(tmp_path, SAME_GRIPPER[way])
    assert (robot.min_width, robot.max_width) == pytest.approx((0, 0.085))
    assert robot.tool_pose(robot.home).matrix == pytest.approx(UR5E.tool_pose(robot.home).matrix, abs=1e-5)
    assert corners(robot, 0.03) == pytest.approx(corners(UR5E, 0.03), abs=1e-5)


def test_the_driver_is_spoken_to_as_its_urdf_counts(tmp_path):
    fingers = Fingers.of(own_arm(tmp_path, CLOSING), RosConfig())
    assert (fingers.joints, fingers.readings) == (("finger_joint",), (0.0425, 0.0))
    assert fingers.width(np.array([fingers.position(0.03)])) == pytest.approx(0.03)


def test_the_width_is_that_between_pads_that_do_not_meet(tmp_path):
    urdf = changed(URDF, (LEFT, finger(0.005, 1, 0, 0.0425)), (RIGHT, finger(-0.005, -1, 0, 0.0425)))
    robot = own_arm(tmp_path, urdf)
    assert (robot.min_width, robot.max_width) == pytest.approx((0.01, 0.095))
    assert corners(robot, 0.03) == pytest.approx(corners(UR5E, 0.03))


@pytest.mark.parametrize("urdf", [BARE, LINKAGE], ids=["no gripper", "linkages"])
def test_a_described_gripper_has_its_sizes_and_ends_at_the_offset(tmp_path, urdf):
    robot = own_arm(tmp_path, urdf, BARE_FILE)
    *_, left, right = robot.hand(robot.max_width)
    assert (left.vertices[:, 1].min(), right.vertices[:, 1].max()) == pytest.approx((0.05, -0.05))
    assert (left.bottom, left.top) == pytest.approx((FINGERTIP - 0.05, FINGERTIP))
    assert robot.tool_pose(robot.home).matrix == pytest.approx(UR5E.tool_pose(robot.home).matrix)
    assert "left_finger" not in robot.depths


def test_a_described_gripper_points_along_its_offset_and_closes_as_told(tmp_path):
    flange = joint("to_flange", "fixed", "tool0", "flange", '<origin rpy="0 -1.57079633 0"/>')
    file = changed(BARE_FILE, ("tool0, offset: [0, 0, 0.158]", "flange, offset: [0.158, 0, 0], closing: Z"))
    robot = own_arm(tmp_path, with_more(BARE, link("flange"), flange), file)
    turned = UR5E.tool_pose(robot.home).inverse() @ robot.tool_pose(robot.home)
    assert turned.position == pytest.approx([0, 0, 0], abs=1e-6)
    assert pytest.approx(np.array([[-1, 0, 0], [0, 0, 1]]), abs=1e-6) == turned.rotation[:, 1:].T


@pytest.mark.parametrize(
    ("urdf", "cause"),
    [
        (LINKAGE, "'finger_joint' is revolute"),
        (changed(URDF, (MIMIC, "")), "name two joints"),
        (changed(URDF, (MIMIC, '<mimic joint="finger_joint" multiplier="0.5"/>')), "equally far"),
        (changed(URDF, ('"0 -1 0"', '"1 0 0"')), "along one line"),
    ],
    ids=["linkages", "one finger", "uneven", "askew"],
)
def test_fingers_that_are_no_sliding_pair_are_refused_with_the_other_way(tmp_path, urdf, cause):
    with pytest.raises(InputError, match=rf"arm.yaml:4: .*{re.escape(cause)}.*describe the gripper"):
        own_arm(tmp_path, urdf, FILE)


def test_a_stroke_in_millimetres_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"arm.yaml:4: gripper.stroke"):
        own_arm(tmp_path, BARE, changed(BARE_FILE, (DESCRIBED, DESCRIBED.replace("0.1,", "100,"))))


def test_the_hands_size_is_measured_on_its_shapes():
    assert astuple(HandSize.of(UR5E)) == pytest.approx((0.064, 0.076, 0.053), abs=0.001)
