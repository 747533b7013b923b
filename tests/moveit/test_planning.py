import math
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot import MotionError, MotionRequest, load_robot
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.collision import Collisions
from robostream_skills.motion.moveit import selftest
from robostream_skills.motion.moveit.resampling import resampled
from worlds import PANDA, under_the_arm

ABOVE = Pose.at((0.5, 0.1, 0.15), roll=math.pi)
HOME = MotionRequest(solve_ik(PANDA, ABOVE, PANDA.home), PANDA.home, {}, 0.0, 0.04)
DOWN = replace(HOME, goal=ABOVE.shifted((0, 0, -0.1)), straight=True)


def box(size, at):
    return Solid(Shape(Kind.BOX, size), Pose.at(at))


def tool_speeds(trajectory):
    points = np.array([PANDA.tool_pose(positions).position for positions in trajectory.positions])
    return np.linalg.norm(np.diff(points, axis=0), axis=1) / np.diff(trajectory.times)


@pytest.mark.parametrize(
    ("forgotten", "claim"),
    [
        ({"obstacles": {}}, "round a wall"),
        ({"held": None}, "round it too"),
        ({"width": 0.08}, "closed fingers"),
        ({"touching": frozenset()}, "may touch"),
        ({"speed": 0.2}, "line and speed"),
        ({"straight": False}, "line and speed"),
    ],
)
def test_the_self_test_notices_a_planner_that_ignores_part_of_the_request(planner_for, forgotten, claim):
    class Forgetful:
        def plan(self, request):
            return planner_for().plan(replace(request, **forgotten))

    (trial,) = (trial for trial in selftest.trials(PANDA) if claim in trial.claim)
    assert selftest.fault(Forgetful(), PANDA, trial)


def test_a_free_motion_is_slow_by_default_and_smooth_between_its_samples(planner_for):
    trajectory = planner_for().plan(HOME)
    steps = np.diff(trajectory.times)[:, None]
    means = (trajectory.velocities[1:] + trajectory.velocities[:-1]) / 2
    assert 0.15 < np.abs(trajectory.velocities / PANDA.max_velocity).max() < 0.21
    assert steps.max() <= 0.02
    assert np.diff(trajectory.positions, axis=0) / steps == pytest.approx(means, abs=0.005)


def test_a_free_motion_keeps_its_distance(planner_for):
    across = replace(HOME, goal=ABOVE.shifted((0, -0.4, 0)), width=0.0)
    path = planner_for().plan(across).positions
    grazed = PANDA.tool_pose(path[len(path) // 2]).position - (0, 0, 0.012)
    request = replace(across, obstacles={"speck": box((0.03, 0.03, 0.002), grazed)})
    clearance = Collisions(PANDA, request).clearance
    assert min(map(clearance, path)) < 0.005
    assert min(map(clearance, planner_for().plan(request).positions)) > 0.007


def test_a_free_motion_goes_over_a_low_wall_with_the_hand_pointing_down(planner_for):
    wall = {"wall": box((0.3, 0.02, 0.2), (0.5, -0.1, 0.1))}
    path = planner_for().plan(replace(HOME, goal=ABOVE.shifted((0, -0.4, 0)), obstacles=wall)).positions
    tools = [PANDA.tool_pose(positions) for positions in path]
    assert max(tool.position[2] for tool in tools) == pytest.approx(0.27, abs=0.01)
    assert max(tool.angle_to(ABOVE) for tool in tools) < 0.1


@pytest.mark.parametrize(("asked", "expected"), [(0.01, 0.01), (0.06, 0.06), (0.9, 0.2)])
def test_a_line_is_run_at_the_speed_asked_for_up_to_the_scaling(planner_for, asked, expected):
    assert 0.9 * expected < tool_speeds(planner_for().plan(replace(DOWN, speed=asked))).max() <= expected


@pytest.mark.parametrize("drop", [0, 1e-5, 0.0005, 0.003])
@pytest.mark.parametrize("straight", [True, False])
def test_a_motion_of_next_to_no_length_is_a_trajectory_too(planner_for, drop, straight):
    goal = PANDA.tool_pose(HOME.start).shifted((0, 0, -drop))
    trajectory = planner_for().plan(replace(HOME, goal=goal, straight=straight))
    positions, velocities = trajectory.at(trajectory.duration)
    assert PANDA.tool_pose(positions).position == pytest.approx(goal.position, abs=2e-4)
    assert velocities == pytest.approx(0)


def test_noise_in_a_last_waypoint_that_comes_just_after_another_makes_no_jolt():
    times, shares = np.array([0, 0.1, 0.2, 0.3, 0.30002]), np.array([0, 0.25, 0.75, 1, 1.001])
    trajectory = resampled(times, PANDA.home + 0.02 * shares[:, None], PANDA)
    assert trajectory.velocities.min() > -1e-9
    assert trajectory.duration == pytest.approx(0.3, abs=0.001)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (
            {"obstacles": {"lamp": box((0.1, 0.1, 0.1), (0.5, 0.1, 0.25))}},
            "at the start, the arm would hit lamp",
        ),
        ({"goal": ABOVE.shifted((0, 0, -0.16))}, "^the arm would hit the table"),
        ({"goal": ABOVE.shifted((1, 0, 0))}, "out of the arm's reach"),
        ({"goal": np.radians([0, 30, 0, -175, 0, 10, 45])}, "would hit itself"),
        ({"goal": PANDA.home + np.eye(7)[0] * 3}, "goal, panda_joint1 would be 0.103 rad past its limit"),
        ({"start": np.append(HOME.start[:6], 2.91)}, "panda_joint7 is 0.013 rad past its limit"),
        ({"goal": ABOVE.shifted((1, 0, 0)), "straight": True}, "line leaves.*NO_IK_SOLUTION"),
    ],
)
def test_a_refusal_names_its_cause(planner_for, change, reason):
    with pytest.raises(MotionError, match=reason):
        planner_for().plan(replace(HOME, **change))


@pytest.mark.parametrize(
    ("code", "reason"),
    [(-6, "no collision-free path.*TIMED_OUT"), (-30, "no motion was found.*ABORT"), (-77, "error -77")],
)
def test_any_error_code_becomes_a_reason(planner_for, fault, code, reason):
    fault.write_text(str(code))
    with pytest.raises(MotionError, match=reason):
        planner_for().plan(HOME)


@pytest.mark.parametrize("ramps", [(0.0, 0.04), (0.03, 0.0)])
def test_a_line_is_slow_where_it_expects_to_meet_something(planner_for, ramps):
    trajectory = planner_for().plan(replace(DOWN, speed=0.1, ramps=ramps))
    come = np.cumsum((speeds := tool_speeds(trajectory)) * np.diff(trajectory.times))
    gaps = come if ramps[0] else come[-1] - come
    assert np.all(speeds <= 0.1 * np.sqrt(gaps / max(ramps)) + 0.003)


def test_a_line_is_slowed_for_a_joint_that_could_not_follow_it(planner_for):
    planner = planner_for(
        "parameters: {robot_description_planning.joint_limits.panda_joint2.max_velocity: 0.2}"
    )
    assert np.abs(planner_for().plan(DOWN).velocities[:, 1]).max() > 0.2
    assert np.abs(planner.plan(DOWN).velocities[:, 1]).max() <= 0.2


def test_a_line_that_a_joint_cannot_follow_says_so(planner_for):
    planner = planner_for(
        "parameters: {robot_description_planning.joint_limits.panda_joint2.max_velocity: 0.01}"
    )
    with pytest.raises(MotionError, match=r"too fast along the line.*PLANNING_FAILED"):
        planner.plan(DOWN)


def test_a_start_that_is_measured_just_past_a_limit_is_planned_from_the_limit(planner_for):
    start = np.append(HOME.start[:6], PANDA.upper[6] + 0.001)
    assert planner_for().plan(replace(HOME, start=start)).positions[0, 6] == PANDA.upper[6]


def test_one_request_leaves_nothing_in_the_scene_of_the_next(planner_for):
    planner, post = planner_for(), {"post": box((0.1, 0.1, 0.1), (0.5, 0.1, 0.05))}
    planner.plan(replace(DOWN, obstacles=post, touching=frozenset(post)))
    with pytest.raises(MotionError, match="would hit post"):
        planner.plan(replace(DOWN, obstacles=post))
    assert planner.plan(DOWN).duration > 0


def test_only_the_hand_may_touch_what_is_touching(planner_for):
    beam = {"beam": box((0.1, 0.6, 0.1), PANDA.link_poses(HOME.start, 0)["link4"].position)}
    with pytest.raises(MotionError, match="would hit beam"):
        planner_for().plan(replace(DOWN, obstacles=beam, touching=frozenset(beam)))


def test_an_arm_that_stands_in_a_recess_of_the_table_can_move(planner_for):
    assert planner_for(robot=load_robot("fr3")).plan(replace(HOME, table_height=0.1)).duration > 0


def test_a_prism_is_a_closed_mesh_whose_every_face_has_moved_out_by_the_margin(moveit):
    from robostream_skills.motion.moveit.messages import collision_object

    prism = Solid(Shape(Kind.PRISM, (0.06, 0.03, 0.02)), Pose())
    message = collision_object("roof", [prism], "base", 0.01)
    points = np.array([(point.x, point.y, point.z) for point in message.meshes[0].vertices])
    faces = points[[triangle.vertex_indices for triangle in message.meshes[0].triangles]]
    planes = ConvexHull(points).equations
    assert np.linalg.det(faces).sum() / 6 == pytest.approx(ConvexHull(points).volume)
    assert (prism.vertices @ planes[:, :3].T + planes[:, 3]).max(axis=0) == pytest.approx(-0.01)


@pytest.mark.parametrize(("gap", "refused"), [(0.003, True), (0.014, False)])
def test_a_line_keeps_the_arms_links_further_from_objects_than_the_calibration_errs(
    planner_for, gap, refused
):
    post = under_the_arm(planner_for().plan(DOWN).positions[-1], gap)
    with pytest.raises(MotionError, match=r"within 7\.5 mm of post") if refused else nullcontext():
        assert planner_for().plan(replace(DOWN, obstacles={"post": post})).duration > 0
