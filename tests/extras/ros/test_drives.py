"""The backend in this process, on the simulator in another."""

import signal
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from cell import CRAWL, PATIENT

from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.geometry import Pose, Solid
from robostream_bt.robot import Outcome, load_robot
from robostream_bt.robot.ik import solve_ik
from robostream_skills.motion.time_parameterization import timed

ROBOT = load_robot("fr3")
DOWN = ROBOT.tool_pose(ROBOT.home).rotation


def line_to(backend, position, seconds=1.5):
    here = backend.arm.state().positions
    start, path = ROBOT.tool_pose(here).position, [here]
    for point in np.linspace(start, position, 12)[1:]:
        path.append(solve_ik(ROBOT, Pose(point, DOWN), path[-1]))
    return timed(np.array(path), ROBOT, seconds)


def settle(backend):
    deadline = time.monotonic() + 120
    while backend.arm.state().outcome is Outcome.MOVING or backend.gripper.state().moving:
        assert time.monotonic() < deadline
        backend.advance(0.05)
    return backend.arm.state().outcome


def go(backend, position, limit=None, **options):
    backend.arm.execute(line_to(backend, position, **options), limit)
    return settle(backend)


def cup(simulator):
    return Solid.from_json(simulator.truth()["solids"]["brown cup"])


def grip_the_cup(backend, simulator):
    top = [*cup(simulator).center[:2], cup(simulator).top]
    go(backend, np.add(top, (0, 0, 0.15)))
    go(backend, np.add(top, (0, 0, -0.02)), seconds=1.0)
    backend.gripper.grasp(20.0)
    settle(backend)
    return top


def test_a_soft_arm_with_friction_is_brought_to_its_goal(simulator, connect):
    backend = connect(arrival_tolerance=0.0007)
    for goal in ((0.6, 0.2, 0.3), (0.58, 0.21, 0.28)):
        assert go(backend, goal) is Outcome.ARRIVED
        assert (
            np.linalg.norm(ROBOT.tool_pose(np.array(simulator.truth()["positions"])).position - goal) < 0.001
        )


@pytest.mark.parametrize("contact", ["wrench", "effort"])
def test_the_arm_stops_where_it_feels_the_table(simulator, connect, contact):
    backend = connect(contact=contact)
    taken = np.array([solid["pose"][:2] for solid in simulator.truth()["solids"].values()])
    spots = [(x, y) for x in (0.45, 0.6) for y in (-0.25, 0.0, 0.25)]
    free = max(spots, key=lambda spot: np.linalg.norm(taken - spot, axis=1).min())
    go(backend, (*free, 0.25))
    go(backend, (*free, 0.02))
    assert go(backend, (*free, -0.02), limit=6.0, seconds=6.0) is Outcome.CONTACT
    assert ROBOT.tool_pose(backend.arm.state().positions).position[2] == pytest.approx(0.009, abs=0.002)


@pytest.mark.parametrize("gripper", ["franka", "parallel", "command", "trajectory"])
def test_each_kind_of_gripper_grasps_and_lets_go(simulator, connect, gripper):
    backend = connect(
        gripper=gripper, gripper_action="parallel_gripper_controller/gripper_cmd" * (gripper == "parallel")
    )
    grip_the_cup(backend, simulator)
    assert simulator.truth()["gripped"] == "brown cup"
    assert backend.gripper.state().width == pytest.approx(cup(simulator).shape.size[0], abs=0.002)
    backend.gripper.move(0.076)
    settle(backend)
    assert (simulator.truth()["gripped"], simulator.truth()["width"]) == (
        None,
        pytest.approx(0.076, abs=0.001),
    )


def test_every_trouble_stops_the_arm_with_its_reason_and_keeps_the_load(simulator, connect):
    backend = connect()
    top = grip_the_cup(backend, simulator)
    go(backend, np.add(top, (0, 0, 0.15)), seconds=1.0)
    troubles = {
        "camera": "image_raw is stale",
        "joint_states": "/cell/franka/joint_states is stale",
        "controller": "gave the motion up: the controller was deactivated",
        "jam": "tracking error",
    }
    for failure, reason in troubles.items():
        start = backend.arm.state().positions
        motion = timed(
            np.array([start, start + np.eye(7)[6] * np.sign(-start[6])]),
            ROBOT,
            20 if failure == "jam" else 60,
        )
        backend.arm.execute(motion)
        simulator.under_way()
        simulator.set(failure=failure)
        with pytest.raises(RobostreamError, match=reason):
            settle(backend)
        assert settle(backend) is Outcome.FAULT
        for command in (lambda: backend.gripper.move(0.08), lambda: backend.arm.execute(motion)):  # noqa: B023
            with pytest.raises(RobostreamError, match=reason):
                command()
        simulator.set(failure="none")
        assert simulator.resting_short_of(motion.positions[-1])["gripped"] == "brown cup"
        backend.connect()


def test_a_stop_before_the_controller_has_accepted_the_goal_is_not_lost(simulator, connect):
    backend = connect()
    backend.prepare()
    motion = line_to(backend, (0.6, 0.2, 0.3)).slowed(CRAWL)
    simulator.process.send_signal(signal.SIGSTOP)
    try:
        backend.arm.execute(motion)
        backend.advance(0.1)
        backend.arm.stop()
        backend.advance(0.1)
        assert backend.arm.state().outcome is Outcome.MOVING
    finally:
        simulator.process.send_signal(signal.SIGCONT)
    assert settle(backend) is Outcome.STOPPED
    simulator.resting_short_of(motion.positions[-1])


def test_a_motion_that_the_controller_rejects_is_a_fault(simulator, connect):
    backend = connect()
    motion = line_to(backend, (0.5, 0.0, 0.3))
    backend.arm.execute(replace(motion, times=motion.times * 0))
    with pytest.raises(ComponentError, match="rejected the motion"):
        settle(backend)


def test_a_robot_that_is_not_there_is_named_part_by_part(simulator, connect):
    with pytest.raises(InputError, match="no joint panda_joint1, only fr3_joint1"):
        connect("panda").connect()
    backend = connect("panda", connect_timeout=4, description_topic="")
    with pytest.raises(ComponentError) as raised:
        backend.connect()
    assert "has no joint panda_joint1, only fr3_joint1" in str(raised.value)
    assert "no controller serves /cell/panda_arm_controller/follow_joint_trajectory" in str(raised.value)


def test_limits_are_narrowed_to_the_robot_description(simulator, connect):
    panda = connect("panda", prefix="fr3_", arm_action="fr3_arm_controller/follow_joint_trajectory").robot
    assert (panda.lower[5], panda.max_velocity[0]) == (0.5445, 2.175)


def test_a_busy_process_whose_clock_lags_the_simulators_finds_no_fault_in_that(simulator, connect):
    backend = connect()
    backend.connect()
    caught_up, due = threading.Event(), backend.now() + 2 * PATIENT["state_timeout"]
    backend._connection.soon(caught_up.wait)
    simulator.when(lambda truth: truth["time"] > due)
    caught_up.set()
    assert go(backend, (0.5, 0.0, 0.3)) is Outcome.ARRIVED
