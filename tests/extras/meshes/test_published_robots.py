"""The shipped robots against their makers' descriptions.

Copies of the Panda's and the UR5e's meshes are installed. The makers' own packages are used where a sourced
workspace or ROS_PACKAGE_PATH has them.
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

from robostream_bt.robot import load_robot
from robostream_bt.robot.model import ADDED
from robostream_bt.robot.urdf import read_urdf
from robostream_bt.robot.urdf.packages import Packages
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.fingers import Fingers
from robot_shapes import collision_meshes, fit, fits

COPIES = Path(sys.prefix, "published")
PANDA = COPIES / "cmeel.prefix/share/example-robot-data/robots/panda_description/urdf/panda.urdf"
EXACT = 1e-6


def makers(name):
    if (path := Packages().file(f"package://{name}")) is None:
        pytest.skip(f"{name.partition('/')[0]} is in no sourced workspace")
    return path


@pytest.mark.parametrize(
    ("robot", "description", "links"),
    [
        ("panda", PANDA, 11),
        ("ur5e", COPIES / "airo_models/arms/ur5e/ur5e.urdf", 6),
        ("panda", "franka_description/robots/fer/fer.urdf.xacro", 11),
        ("fr3", "franka_description/robots/fr3/fr3.urdf.xacro", 11),
        ("ur5e", "ur_description/urdf/ur.urdf.xacro", 7),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_shapes_hold_the_meshes_closely(robot, description, links):
    path = description if isinstance(description, Path) else makers(description)
    found = fits(load_robot(robot), read_urdf(path, {}, {"name": "ur", "ur_type": "ur5e"}))
    assert len(found) == links
    assert [link for link, it in found.items() if it.outside > EXACT] == []
    assert [
        link for link, it in found.items() if it.standing_out > (0.001 if "finger" in link else 0.015)
    ] == []


def test_a_makers_urdf_is_the_shipped_robot_with_its_close_shapes():
    theirs, ours = load_robot(PANDA), load_robot("panda")
    assert theirs.name == "panda"
    corners = [np.vstack([it.vertices for it in robot.hand(0.05)]) for robot in (theirs, ours)]
    assert np.sort(corners[0], axis=0) == pytest.approx(np.sort(corners[1], axis=0), abs=1e-5)


@pytest.mark.parametrize("width", np.linspace(0.001, 0.085, 8))
def test_the_2f85_is_held_closely_and_as_wide_as_it_reads_at_every_opening(width):
    urdf = read_urdf(makers("robotiq_description/urdf/robotiq_2f_85_gripper.urdf.xacro"), {}, {})
    robot = load_robot("ur5e-2f85")
    angle, poses = Fingers.of(robot, RosConfig()).position(width), robot.link_poses(robot.home, width)
    frames, meshes = {urdf.root: poses["tool0"].matrix}, {}
    frames[urdf.root][:3, 3] += 0.011 * frames[urdf.root][:3, 2]
    for joint in urdf.joints.values():
        factor = urdf.joint_elements[joint.name].child("mimic").number("multiplier", "1")
        frame = frames[joint.child] = frames[joint.parent] @ joint.transform(factor * angle)
        meshes[joint.child] = collision_meshes(urdf, joint.child)[0].apply_transform(frame)
    ours = {
        link.name: [solid.moved(poses[link.name] @ solid.pose) for solid in link.solids]
        for link in robot.links
        if link.name.startswith(ADDED)
    }
    _coupling, *solids = chain(*ours.values())
    whole = fit(solids, list(meshes.values()))
    assert (whole.outside < EXACT, whole.standing_out <= 0.015) == (True, True), whole
    for side, finger in zip(("left", "right"), robot.fingers, strict=True):
        tip = fit(ours[finger.child], [meshes[f"robotiq_85_{side}_finger_tip_link"]])
        assert (tip.outside < EXACT, tip.standing_out <= 0.001) == (True, True), tip
    tip = poses[robot.tool].local(meshes["robotiq_85_left_finger_tip_link"].vertices)
    assert 2 * np.abs(tip[:, 1]).min() == pytest.approx(width, abs=0.0002)
