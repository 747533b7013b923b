import math
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import BlendRequest, MotionError, MotionRequest
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.builtin import BuiltinMotion
from robostream_skills.motion.collision import Collisions
from robostream_skills.motion.rrt_connect import connect
from robostream_skills.motion.time_parameterization import MAX_ACCELERATION, SPEED_SHARE, rounded, timed
from worlds import PANDA, under_the_arm

LEFT, RIGHT = (Pose.at((0.5, y, 0.15), roll=math.pi) for y in (0.25, -0.25))
START = solve_ik(PANDA, LEFT, PANDA.home)
STICK = Solid(Shape(Kind.BOX, (0.03, 0.03, 0.12)), Pose.at((0, 0, 0.05)))  # hangs 11 cm below the tool


def wall(height, y=0.0):
    return Solid(Shape(Kind.BOX, (0.3, 0.02, height)), Pose.at((0.55, y, height / 2)))


def plan(obstacle, goal=RIGHT, **options):
    return BuiltinMotion(PANDA).plan(MotionRequest(START, goal, {"the wall": obstacle}, 0.0, 0.04, **options))


def nearest(trajectory, obstacle, held=None):
    """Measured from the corners of the robot's shapes, without the planner's own collision checks."""
    least = math.inf
    for positions in trajectory.positions:
        solids = [
            *PANDA.solids(positions, 0.04),
            *([held.moved(PANDA.tool_pose(positions) @ held.pose)] if held else []),
        ]
        least = min(least, signed_distance(obstacle, np.vstack([solid.vertices for solid in solids])).min())
    return least


def test_a_motion_goes_over_a_wall_smoothly_and_within_limits():
    trajectory = plan(wall(0.3))
    assert nearest(trajectory, wall(0.3)) > 0.005
    assert PANDA.tool_pose(trajectory.positions[-1]).position == pytest.approx(RIGHT.position, abs=2e-4)
    assert np.all((trajectory.positions >= PANDA.lower) & (trajectory.positions <= PANDA.upper))
    assert np.all(np.abs(trajectory.velocities) <= PANDA.max_velocity)
    assert np.allclose(trajectory.velocities[[0, -1]], 0)
    assert (
        np.abs(np.diff(trajectory.velocities, axis=0).T / np.diff(trajectory.times)).max()
        < 1.1 * MAX_ACCELERATION
    )


def test_the_held_object_counts():
    assert nearest(plan(wall(0.1)), wall(0.1), STICK) < 0
    assert nearest(plan(wall(0.1), held=STICK), wall(0.1), STICK) > 0.005


def test_a_straight_motion_keeps_to_its_line_and_speed():
    trajectory = plan(wall(0.1), LEFT.shifted((0, 0, -0.1)), straight=True, speed=0.05)
    points = np.array([PANDA.tool_pose(positions).position for positions in trajectory.positions])
    assert np.abs(points[:, :2] - LEFT.position[:2]).max() < 3e-4
    assert np.abs(np.diff(points[:, 2]) / np.diff(trajectory.times)).max() < 0.055


def test_a_straight_motion_through_an_obstacle_is_refused_by_name_unless_it_may_touch():
    with pytest.raises(MotionError, match="would hit the wall") as error:
        plan(wall(0.16), straight=True)
    assert error.value.request.straight
    assert plan(wall(0.16), straight=True, touching=frozenset({"the wall"})).duration > 0


@pytest.mark.parametrize(
    ("goal", "reason"),
    [(RIGHT.shifted((0.6, 0, 0)), "reach"), (RIGHT.shifted((0, 0, -0.15)), "would hit the table")],
)
def test_an_impossible_goal_gives_its_reason(goal, reason):
    with pytest.raises(MotionError, match=reason):
        plan(wall(0.1), goal)


def test_ompl_finds_a_way_round_what_cannot_be_arched_over():
    collisions = Collisions(PANDA, MotionRequest(START, RIGHT, {"post": wall(1.2)}, 0.0, 0.04))
    goal = solve_ik(PANDA, RIGHT, PANDA.home)
    path = connect(PANDA, collisions, START, goal, 0.012)
    assert not collisions.is_free(START, goal, 0)
    assert np.allclose(path[[0, -1]], [START, goal])
    assert all(collisions.is_free(a, b, 0.001) for a, b in pairwise(path))


def tool_points(trajectory):
    return PANDA.jacobians(trajectory.positions)[0][:, :3, 3]


def assert_within_limits(trajectory):
    assert np.all(np.abs(trajectory.velocities) <= SPEED_SHARE * PANDA.max_velocity + 1e-9)
    accelerations = np.diff(trajectory.velocities, axis=0).T / np.diff(trajectory.times)
    assert np.abs(accelerations).max() <= MAX_ACCELERATION + 1e-9
    assert np.allclose(trajectory.velocities[[0, -1]], 0)
    assert np.allclose(
        np.gradient(trajectory.positions, trajectory.times, axis=0), trajectory.velocities, atol=0.03
    )


def test_a_long_motion_takes_little_more_than_the_limits_demand():
    trajectory = timed(np.array([PANDA.home, PANDA.home + 2 * np.eye(7)[0]]), PANDA)
    speed = SPEED_SHARE * PANDA.max_velocity[0]
    assert trajectory.duration == pytest.approx(2 / speed + speed / MAX_ACCELERATION + 0.1, abs=0.03)


@pytest.mark.parametrize("seed", range(8))
def test_any_path_is_timed_within_the_limits_from_its_start_to_its_end(seed):
    path = PANDA.home + np.random.default_rng(seed).uniform(-0.5, 0.5, (2 + seed % 4, 7)) / 10 ** (seed // 3)
    assert_within_limits(trajectory := timed(rounded(path), PANDA))
    assert np.allclose(trajectory.positions[[0, -1]], path[[0, -1]])


def test_a_line_is_slow_where_it_expects_to_meet_something():
    line = plan(wall(0.1), LEFT.shifted((0, 0, -0.04)), straight=True, speed=0.07, ramps=(0.0, 0.012))
    heights = tool_points(line)[:, 2]
    speeds = -np.gradient(heights, line.times)
    assert speeds.max() == pytest.approx(0.07, abs=0.002)
    assert speeds[heights - heights[-1] < 0.003].max() < 0.037


@pytest.mark.parametrize("height", [0.02, 0.1, 0.2])
def test_a_lift_runs_into_the_next_motion_without_a_rest_and_as_clear_of_things(height):
    planner, beside = BuiltinMotion(PANDA), wall(height, y=0.12)
    up = MotionRequest(START, LEFT.shifted((0, 0, 0.04)), {"the wall": beside}, 0.0, 0.04, STICK, True)
    line = planner.plan(up)
    free = planner.plan(over := replace(up, start=line.positions[-1], goal=RIGHT, straight=False))
    whole = planner.blend(BlendRequest(line, up.speed, free, over))
    assert_within_limits(whole)
    assert np.allclose(whole.positions[[0, -1]], [START, free.positions[-1]])
    assert np.abs(whole.velocities[5:-5]).max(axis=1).min() > 0.1
    assert nearest(whole, beside, STICK) > 0.005
    points = tool_points(whole)
    first = np.argmax(points[:, 2] > LEFT.position[2] + 0.02)
    assert np.abs(points[:first, :2] - LEFT.position[:2]).max() < 0.001


def test_a_lift_that_only_just_clears_a_neighbour_is_not_cut_short():
    planner = BuiltinMotion(PANDA)
    up = MotionRequest(START, LEFT.shifted((0, 0, 0.04)), {}, 0.0, 0.04, STICK, True)
    line = planner.plan(up)
    over = replace(up, start=line.positions[-1], goal=RIGHT.shifted((0, 0, 0.04)), straight=False)
    free = timed(np.array([over.start, solve_ik(PANDA, up.goal.shifted((0, -0.1, 0.02)), over.start)]), PANDA)
    assert planner.blend(BlendRequest(line, up.speed, free, over)) is not None
    tall = {"the ledge": wall(0.075, y=0.2245)}
    assert planner.blend(BlendRequest(line, up.speed, free, replace(over, obstacles=tall))) is None


@pytest.mark.parametrize(("gap", "refused"), [(0.003, True), (0.012, False)])
def test_a_line_keeps_the_arms_links_further_from_objects_than_the_calibration_errs(gap, refused):
    request = MotionRequest(START, LEFT.shifted((0, 0, -0.1)), {}, 0.0, 0.04, straight=True)
    post = under_the_arm(BuiltinMotion(PANDA).plan(request).positions[-1], gap)
    with pytest.raises(MotionError, match=r"within 7\.5 mm of post") if refused else nullcontext():
        assert BuiltinMotion(PANDA).plan(replace(request, obstacles={"post": post})).duration > 0
