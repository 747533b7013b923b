"""The arm under each kind of control, in the example's physics."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from outside.adapters import like_the_example, opened
from robostream_bt.geometry import Pose
from robostream_bt.robot import Outcome
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.time_parameterization import timed

#: The example behind a Cartesian controller. The tool is 9 mm short of the fingers' ends.
CONTROLLER = """
def reset(self, task, seed):
    self.control = task
    return super().reset(task, seed) | {"control": task, "max_speed": 0.3}

def step(self, action, width):
    mujoco.mj_forward(self.model, self.data)
    hand = self.data.body("hand")
    axes = hand.xmat.reshape(3, 3)
    tool = hand.xpos + 0.149 * axes[:, 2]
    if self.control == "pose":
        turn = action[:3, :3] @ axes.T
        action = np.append(action[:3, 3] - tool, (turn - turn.T)[[2, 0, 1], [1, 2, 0]] / 2)
    if self.control != "joints":
        jacobian = np.zeros((6, self.model.nv))
        mujoco.mj_jac(self.model, self.data, jacobian[:3], jacobian[3:], tool, hand.id)
        action = self.data.qpos[:6] + np.linalg.solve(jacobian[:, :6], action)
    super().step(action, width)
"""


def path_of_the_hand(backend, start, end):
    """Its position after each step of a motion to ``end``, and its pose at the end."""
    robot, path = backend.robot, [start]
    backend.arm.execute(timed(np.array([robot.home, solve_ik(robot, end, robot.home)]), robot))
    while backend.arm.state().outcome is Outcome.MOVING:
        backend.advance(backend.setup.period)
        path.append(robot.tool_pose(backend.arm.state().positions))
    return np.array([pose.position for pose in path]), path[-1]


@pytest.mark.parametrize("control", ["joints", "pose", "pose_delta"])
def test_the_hand_arrives_within_the_controllers_speed(tmp_path, control):
    with opened(like_the_example(tmp_path, CONTROLLER) / control) as backend:
        start = backend.robot.tool_pose(backend.robot.home)
        turn = Rotation.from_rotvec([0, 0.2, 0.5]).as_matrix()
        wanted = Pose(start.position + np.array([0.15, 0.1, -0.2]), turn @ start.rotation)
        path, reached = path_of_the_hand(backend, start, wanted)
        assert backend.arm.state().outcome is Outcome.ARRIVED
        assert reached.position == pytest.approx(wanted.position, abs=0.002)
        assert reached.rotation == pytest.approx(wanted.rotation, abs=0.025)
        assert np.abs(np.diff(path, axis=0)).max() / backend.setup.period == pytest.approx(0.3, rel=0.15)
