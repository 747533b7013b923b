import math
from pathlib import Path

import numpy as np
import pytest

import robostream_bt.robot
from robostream_bt.errors import InputError
from robostream_bt.geometry import Pose
from robostream_bt.robot import load_robot
from robostream_bt.robot.ik import can_reach, postures, solve_ik, unwound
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
# Universal Robots' (the classical convention), from a frame that is half a turn from base_link.
UNIVERSAL = [(0, 0.1625, 1), (-0.425, 0, 0), (-0.3922, 0, 0), (0, 0.1333, 1), (0, 0.0997, -1), (0, 0.0996, 0)]
UR5E = load_robot("ur5e")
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


def test_the_ur5e_has_universal_robots_kinematics():
    for positions in np.random.default_rng(0).uniform(UR5E.lower, UR5E.upper, (10, 6)):
        pose = Pose.at((0, 0, 0), math.pi)
        for (a, d, alpha), angle in zip(UNIVERSAL, positions, strict=True):
            pose = pose @ Pose.at((0, 0, d), angle) @ Pose.at((a, 0, 0), roll=alpha * math.pi / 2)
        assert np.allclose(UR5E.link_poses(positions, 0)["tool0"].matrix, pose.matrix)


def test_the_ur5e_has_the_limits_and_masses_of_its_makers_description():
    assert np.degrees([-UR5E.lower, UR5E.upper]).round().tolist() == [[360, 360, 180, 360, 360, 360]] * 2
    assert np.degrees(UR5E.max_velocity).round().tolist() == [180] * 6
    assert [joint.effort for joint in UR5E.arm_joints] == [150, 150, 150, 28, 28, 28]
    assert [link.mass for link in UR5E.links[2:8]] == [3.761, 8.058, 2.846, 1.37, 1.3, 0.365]


def test_the_fr3_has_limits_of_its_own():
    assert (PANDA.lower[5], load_robot("fr3").lower[5]) == (-0.0175, 0.5445)


def test_the_jacobian_is_the_derivative_of_the_position():
    pose, jacobian = PANDA.jacobian(POSTURES[0])
    nudged = [PANDA.tool_pose(POSTURES[0] + 1e-6 * row).position for row in np.eye(7)]
    assert np.allclose((np.array(nudged) - pose.position).T / 1e-6, jacobian[:3], atol=1e-5)


@pytest.mark.parametrize("name", ["panda", "fr3", "ur5e"])
def test_the_arm_reaches_every_corner_of_the_work_volume_within_its_limits(name):
    robot = load_robot(name)
    for corner in [(x, y, z) for x in (0.32, 0.68) for y in (-0.3, 0.3) for z in (0.01, 0.3)]:
        positions = solve_ik(robot, Pose.at(corner, roll=math.pi), robot.home)
        assert robot.tool_pose(positions).position == pytest.approx(corner, abs=2e-4)
        assert np.all((positions > robot.lower) & (positions < robot.upper))


def test_a_pose_out_of_reach_has_no_solution():
    assert solve_ik(PANDA, Pose.at((1.0, 0, 0.1), roll=math.pi), PANDA.home) is None


@pytest.mark.parametrize("robot", [PANDA, UR5E], ids=["panda", "ur5e"])
def test_any_pose_that_the_arm_can_take_is_solved(robot):
    for positions in np.random.default_rng(1).uniform(
        robot.lower + 0.05, robot.upper - 0.05, (25, len(robot.home))
    ):
        target = robot.tool_pose(positions)
        assert np.allclose(robot.tool_pose(next(postures(robot, target))).matrix, target.matrix, atol=2e-4)


def test_a_six_axis_arm_has_eight_postures_with_the_one_like_home_first():
    found = list(postures(UR5E, Pose.at((0.5, 0.1, 0.1), roll=math.pi)))
    assert len(found) == 8
    assert min(found, key=lambda positions: np.linalg.norm(positions - UR5E.home)) is found[0]


def test_a_pose_that_needs_the_wrist_in_the_table_is_out_of_reach():
    sideways = Pose.at((0.6, 0, 0.02), pitch=math.pi / 2)
    assert not can_reach(UR5E, sideways)
    assert can_reach(UR5E, sideways, table_height=-0.1)


def test_a_joint_with_turns_to_spare_takes_the_short_way_within_its_limits():
    near = np.radians([170, 0, 170, 350, 0, 0])
    positions = unwound(UR5E, np.radians([-170, 0, -170, 10, 0, 0]), near)
    assert np.degrees(positions) == pytest.approx([190, 0, -170, 10, 0, 0])


def test_an_unknown_robot_lists_the_shipped_ones():
    with pytest.raises(InputError, match="fr3, fr3-suction, panda, panda-suction, ur5e"):
        load_robot("ur5")


def test_a_robot_file_with_an_unknown_link_names_the_line(tmp_path):
    shipped = Path(robostream_bt.robot.__file__).parent / "descriptions"
    text = (shipped / "panda.yaml").read_text().replace("hand_tcp", "hand_tpc")
    (tmp_path / "arm.yaml").write_text(text.replace("franka.urdf", str(shipped / "franka.urdf")))
    with pytest.raises(InputError, match=r"arm.yaml:4: .*did you mean 'hand_tcp'"):
        load_robot(tmp_path / "arm.yaml")
