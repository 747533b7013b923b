"""What a Franka arm and its hand do by themselves."""

import numpy as np
import pytest
from test_drives import ROBOT, go, grip_the_cup, line_to, settle

from robostream_bt.errors import ComponentError
from robostream_bt.robot import Outcome


def above_the_table(backend, simulator):
    taken = np.array([solid["pose"][:2] for solid in simulator.truth()["solids"].values()])
    spots = [(x, y) for x in (0.45, 0.6) for y in (-0.25, 0.0, 0.25)]
    free = max(spots, key=lambda spot: np.linalg.norm(taken - spot, axis=1).min())
    go(backend, (*free, 0.25))
    go(backend, (*free, 0.02))
    return free


def test_the_robot_is_told_from_its_description(simulator, connect):
    robot = connect(None).robot
    assert (robot.name, robot.prefix, robot.lower[5]) == ("fr3", "fr3_", 0.5445)


def test_thresholds_are_set_before_the_first_motion_and_not_for_a_look(simulator, connect):
    backend = connect(collision_force=18, collision_torques=[16, 16, 14, 12, 10, 9, 8])
    backend.connect()
    assert simulator.truth()["thresholds"] == [20] * 10
    assert go(backend, (0.5, 0.0, 0.4)) is Outcome.ARRIVED
    assert simulator.truth()["thresholds"] == [18, 18, 18, 16, 16, 14, 12, 10, 9, 8]


def test_a_push_that_may_use_more_than_the_thresholds_stops_before_a_reflex(simulator, connect):
    backend = connect()
    spot = above_the_table(backend, simulator)
    assert go(backend, (*spot, -0.04), limit=60.0, seconds=12.0) is Outcome.STALLED
    assert not simulator.truth()["stopped"]
    assert "1 of its motions stopped short" in backend.annotate({})["notes"][0]
    assert go(backend, (*spot, 0.1)) is Outcome.ARRIVED


def test_a_wrench_of_zero_is_no_contact_and_no_touch_is_made_by_it(simulator, connect):
    backend = connect()
    backend.arm.execute_free(line_to(backend, (0.5, 0.0, 0.3), 6.0), 2.5)
    simulator.under_way()
    simulator.set(failure="singular")
    assert settle(backend) is Outcome.ARRIVED
    assert go(backend, (0.5, 0.0, 0.2), limit=6.0, seconds=20.0) is Outcome.FAULT
    assert "as near a singularity" in backend.arm.state().fault
    assert ROBOT.tool_pose(backend.arm.state().positions).position[2] > 0.29


def test_a_reflex_is_named_keeps_the_load_and_is_recovered_from(simulator, connect):
    backend = connect()
    top = grip_the_cup(backend, simulator)
    backend.arm.execute(motion := line_to(backend, np.add(top, (0, 0, 0.25)), 20.0))
    simulator.under_way()
    simulator.set(failure="reflex")
    with pytest.raises(ComponentError, match=r"a reflex or the stop button has stopped the arm.*--recover"):
        settle(backend)
    assert settle(backend) is Outcome.FAULT
    assert simulator.resting_short_of(motion.positions[-1])["gripped"] == "brown cup"
    with pytest.raises(ComponentError, match="a reflex"):
        connect(connect_timeout=5).connect()
    backend.recover()
    assert simulator.resting_short_of(motion.positions[-1])["controlling"]
    assert go(backend, np.add(top, (0, 0, 0.2))) is Outcome.ARRIVED
    assert simulator.truth()["gripped"] == "brown cup"


def test_the_hand_is_homed_once_in_free_air_and_never_with_a_load(simulator, connect):
    before, backend = simulator.truth()["homings"], connect()
    for _ in range(3):
        backend.prepare()
    assert simulator.truth()["homings"] == before + 1
    grip_the_cup(backend, simulator)
    go(backend, ROBOT.tool_pose(ROBOT.home).position, seconds=4.0)
    other = connect()
    assert (other.prepare(), other.prepare()) == (True, False)
    assert (simulator.truth()["homings"], simulator.truth()["gripped"]) == (before + 1, "brown cup")


def test_a_blocked_finger_times_out(simulator, connect):
    backend = connect()
    simulator.set(failure="finger")
    backend.gripper.move(0.03)
    with pytest.raises(ComponentError, match="stopped at 80 mm, not at 30 mm; is a finger blocked"):
        settle(backend), backend.advance(0.05)
