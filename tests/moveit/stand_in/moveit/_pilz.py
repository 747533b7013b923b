"""Pilz LIN: TrajectoryGenerator::generate. It checks the arm against itself, and against no obstacle."""

import mujoco
import numpy as np
from geometry_msgs.msg import PoseStamped
from scipy.spatial.transform import Rotation

from moveit._problem import SAMPLING_TIME, Refusal, sample_times, trapezoid
from moveit.core.planning_scene import matrix_of
from moveit.core.robot_model import log_error

LIMITS = "robot_description_planning.cartesian_limits"


def initialize(parameters):
    """cartesian_limits_parameters.yaml has no defaults."""
    for name in (f"{LIMITS}.max_{end}" for end in ("trans_vel", "trans_acc", "trans_dec", "rot_vel")):
        if name not in parameters:
            raise RuntimeError(f"parameter '{name}' is not initialized")
        parameters.typed(name, 0.0)


def solve(problem, goal, parameters):
    options, (target, link) = problem.options, goal
    assert isinstance(target, PoseStamped), "the stand-in's LIN takes only poses"
    if options.planner_id != "LIN" or not problem.model._groups[problem.group]._has_solver:
        log_error(
            f"Cannot service planning request because group '{problem.group}' lacks an IK solver instance."
        )
        log_error("Failed to create PlanningContext")
        raise Refusal("PLANNING_FAILED")  # CommandPlanner::canServiceRequest
    scalings = options.max_velocity_scaling_factor, options.max_acceleration_scaling_factor
    if not all(0.0001 < scaling <= 1 for scaling in scalings):
        raise Refusal("INVALID_MOTION_PLAN")  # checkVelocityScaling, checkAccelerationScaling
    if not problem.within_bounds(problem.start) or any(problem.state._velocities.values()):
        raise Refusal("INVALID_ROBOT_STATE")  # checkStartState
    if link not in problem.model._links:
        raise Refusal("NO_IK_SOLUTION")  # checkCartesianGoalConstraint
    start = problem.state.get_global_link_transform(link)
    end = problem.state.get_global_link_transform(target.header.frame_id) @ matrix_of(target.pose)
    if problem.collides(_inverse(problem, link, end, problem.start), itself_only=True):
        raise Refusal("NO_IK_SOLUTION")  # TrajectoryGeneratorLIN::extractMotionPlanInfo
    speed, acceleration, spin = (
        parameters[f"{LIMITS}.max_{key}"] for key in ("trans_vel", "trans_acc", "rot_vel")
    )
    shift, turn = end[:3, 3] - start[:3, 3], Rotation.from_matrix(end[:3, :3] @ start[:3, :3].T).as_rotvec()
    length = max(np.linalg.norm(shift), np.linalg.norm(turn) * speed / spin)
    duration, share = trapezoid(length, speed * scalings[0], acceleration * scalings[1])
    times, path = sample_times(duration), [problem.start]
    for along in share(times):
        pose = np.eye(4)
        pose[:3, :3] = Rotation.from_rotvec(along * turn).as_matrix() @ start[:3, :3]
        pose[:3, 3] = start[:3, 3] + along * shift
        path.append(_inverse(problem, link, pose, path[-1]))
    steps = np.diff(times)[:, None]
    rates = np.diff(path[1:], axis=0) / steps
    changes = 2 * np.diff(rates, axis=0, prepend=0) / (steps + SAMPLING_TIME)
    if np.any(np.abs(rates) > problem.velocity) or np.any(np.abs(changes) > problem.acceleration):
        raise Refusal("PLANNING_FAILED")  # verifySampleJointLimits
    return times, np.array(path[1:])


def _inverse(problem, link, pose, vector):
    robot, jacobian = problem.model, np.zeros((6, problem.model._model.nv))
    columns = robot._addresses(problem.joints)
    for _ in range(100):
        now = robot._transform(problem.named(vector), link)
        turn = Rotation.from_matrix(pose[:3, :3] @ now[:3, :3].T).as_rotvec()
        error = np.append(pose[:3, 3] - now[:3, 3], turn)
        if np.abs(error).max() <= 1e-5:  # the KDL plugin's epsilon
            return vector
        mujoco.mj_comPos(robot._model, robot._data)
        mujoco.mj_jacBody(robot._model, robot._data, jacobian[:3], jacobian[3:], robot._model.body(link).id)
        arm = jacobian[:, columns]
        step = arm.T @ np.linalg.solve(arm @ arm.T + (1e-6 + 0.05 * error @ error) * np.eye(6), error)
        vector = np.clip(vector + step, problem.lower, problem.upper)
    raise Refusal("NO_IK_SOLUTION")  # computePoseIK
