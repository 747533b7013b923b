import math
from pathlib import Path

import numpy as np
import pytest

import robostream_bt.robot
from robostream_bt.errors import InputError
from robostream_bt.geometry import Pose
from robostream_bt.robot import load_robot
from robostream_bt.robot.ik import solve_ik
from worlds import PANDA

# Franka's published Denavit-Hartenberg parameters (Craig's convention): a, d, alpha in quarter turns.
FRANKA = [
    (0, 0.333, 0),
    (0, 0, -1),
    (0, 0.316, 1),
    (0.0825, 0, 1),
    (-0.0825, 0.384, -1),
    (0, 0, 1),
    (0.088, 0, 1),
]
POSTURES = np.random.default_rng(0).uniform(PANDA.lower, PANDA.upper, (10, 7))


def published_pose(positions):
    pose = Pose()
    for (a, d, alpha), angle in zip(FRANKA, positions, strict=True):
        pose = pose @ Pose.at((a, 0, 0), roll=alpha * math.pi / 2) @ Pose.at((0, 0, d), angle)
    return pose @ Pose.at((0, 0, 0.107 + 0.1034), -math.pi / 4)


@pytest.mark.parametrize("name", ["panda", "FR3"])
def test_the_kinematics_are_frankas(name):
    for positions in POSTURES:
        assert np.allclose(load_robot(name).tool_pose(positions).matrix, published_pose(positions).matrix)


def test_the_fr3_has_limits_of_its_own():
    assert (PANDA.lower[5], load_robot("fr3").lower[5]) == (-0.0175, 0.5445)


def test_the_jacobian_is_the_derivative_of_the_position():
    pose, jacobian = PANDA.jacobian(POSTURES[0])
    nudged = [PANDA.tool_pose(POSTURES[0] + 1e-6 * row).position for row in np.eye(7)]
    assert np.allclose((np.array(nudged) - pose.position).T / 1e-6, jacobian[:3], atol=1e-5)


@pytest.mark.parametrize("name", ["panda", "fr3"])
def test_the_arm_reaches_every_corner_of_the_work_volume_within_its_limits(name):
    robot = load_robot(name)
    for corner in [(x, y, z) for x in (0.32, 0.68) for y in (-0.3, 0.3) for z in (0.01, 0.3)]:
        positions = solve_ik(robot, Pose.at(corner, roll=math.pi), robot.home)
        assert robot.tool_pose(positions).position == pytest.approx(corner, abs=2e-4)
        assert np.all((positions > robot.lower) & (positions < robot.upper))


def test_a_pose_out_of_reach_has_no_solution():
    assert solve_ik(PANDA, Pose.at((1.0, 0, 0.1), roll=math.pi), PANDA.home) is None


def test_an_unknown_robot_lists_the_shipped_ones():
    with pytest.raises(InputError, match="fr3, panda"):
        load_robot("ur5")


def test_a_robot_file_with_an_unknown_link_names_the_line(tmp_path):
    shipped = Path(robostream_bt.robot.__file__).parent / "descriptions"
    text = (shipped / "panda.yaml").read_text().replace("hand_tcp", "hand_tpc")
    (tmp_path / "arm.yaml").write_text(text.replace("franka.urdf", str(shipped / "franka.urdf")))
    with pytest.raises(InputError, match=r"arm.yaml:4: .*did you mean 'hand_tcp'"):
        load_robot(tmp_path / "arm.yaml")
