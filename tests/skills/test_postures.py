import math

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.robot import MotionError, MotionRequest, load_robot
from robostream_skills.motion.builtin import BuiltinMotion
from robostream_skills.motion.collision import Collisions
from worlds import PANDA

UR5E = load_robot("ur5e")


def grasp_and_lift(robot, grasp, foresight=True):
    """The tool's pose after it has come along its own axis and then risen."""
    planner, lines = BuiltinMotion(robot), (grasp, grasp.shifted((0, 0, 0.12)))
    before = grasp @ Pose.at((0, 0, -0.08))
    motion = planner.plan(MotionRequest(robot.home, before, {}, 0.0, 0.06, onward=lines * foresight))
    for pose in lines:
        motion = planner.plan(MotionRequest(motion.positions[-1], pose, {}, 0.0, 0.06, straight=True))
    return robot.tool_pose(motion.positions[-1])


@pytest.mark.parametrize("robot", [PANDA, UR5E], ids=["panda", "ur5e"])
@pytest.mark.parametrize("pitch", [90, 135])
def test_side_and_tilted_grasps_are_planned(robot, pitch):
    grasp = Pose.at((0.55, -0.1, 0.1), math.radians(60), math.radians(pitch))
    assert grasp_and_lift(robot, grasp).matrix == pytest.approx(grasp.shifted((0, 0, 0.12)).matrix, abs=2e-4)


def test_a_free_motion_ends_in_a_posture_that_can_follow_the_lines_after_it():
    grasp = Pose.at((0.58, 0.1, 0.11), math.radians(-44), math.pi / 2) @ Pose.at((0, 0, 0), math.pi)
    with pytest.raises(MotionError, match="the line leaves"):
        grasp_and_lift(PANDA, grasp, foresight=False)
    assert grasp_and_lift(PANDA, grasp).position == pytest.approx((0.58, 0.1, 0.23), abs=2e-4)


def test_a_six_axis_arm_is_kept_from_folding_its_hand_into_its_forearm():
    folded = np.radians([0, -90, 0, 30, -150, 0])
    collisions = Collisions(UR5E, MotionRequest(UR5E.home, folded, {}, 0.0, 0.06))
    assert collisions.clearance(folded) < 0
    assert collisions.closest(folded).endswith("would hit the forearm_link")
