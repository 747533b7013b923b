"""What Gazebo makes of the world that it is given."""

import math
import time
from contextlib import closing

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.robot import BackendOptions, MotionRequest, Outcome, load_robot
from robostream_sim.gazebo.backend import open_backend
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.sensor import Sensor
from robostream_skills.motion.builtin import BuiltinMotion
from scenes import scene_of
from worlds import piece, tower

SEED = 3
SCENE = scene_of(
    *tower("red cube", "green cylinder", "purple prism", at=(0.55, 0.2)),
    piece("blue cube", at=(0.45, -0.05)),
    piece("white marker", at=(0.65, 0.0)),
    piece("yellow tray", at=(0.6, -0.2)),
    disturbances=[
        {"after_step": 1, "move": "blue cube", "to": (0.5, 0.0)},
        {"after_step": 1, "move": "white marker", "to": (0.36, -0.22)},
        {"after_step": 2, "topple": "green cylinder"},
        {"after_step": 3, "block_camera": 1},
        {"during_step": 4, "drop": True},
        {"during_step": 5, "miss": True},
        {"after_step": 5, "undo": True},
    ],
)


@pytest.fixture(scope="module")
def backend():
    """The tests share it, and each has objects or a step of its own."""
    with closing(open_backend(BackendOptions(load_robot("fr3"), SCENE, SEED))) as opened:
        yield opened


def settle(backend):
    while backend.arm.state().outcome is Outcome.MOVING or backend.gripper.state().moving:
        backend.advance(0.05)


def reach(backend, *point):
    request = MotionRequest(backend.arm.state().positions, Pose.at(point, roll=math.pi), {}, 0.0, 0.08)
    backend.arm.execute(BuiltinMotion(backend.robot).plan(request))
    settle(backend)


def test_every_shape_rests_where_the_scene_puts_it(backend):
    for item in SCENE.objects:
        assert backend.record.start.solids[item.name].center == pytest.approx(item.solid.center, abs=3e-4)


def test_the_table_has_the_rooms_colour_and_the_arm_casts_a_shadow_on_it(backend):
    color, room = backend.camera.capture().color, Sensor(SEED).room
    hand = backend.robot.tool_pose(backend.robot.home).position + np.array([0, 0, 0.07])
    spots = np.array([(0.7, 0.1, 0), hand - room.light * hand[2] / room.light[2]])
    pixels = INTRINSICS.project(CAMERA_POSE.local(spots)).astype(int)
    lit, shadowed = (color[y - 2 : y + 3, x - 2 : x + 3].mean(axis=(0, 1)) for x, y in pixels)
    assert lit == pytest.approx(room.table * room.lamp, rel=0.05)
    assert shadowed / lit == pytest.approx([0.58] * 3, abs=0.05)


def test_a_move_sets_a_block_or_a_marker_down_at_the_named_spot(backend):
    backend.step_finished(1)
    assert backend.truth()["blue cube"].center == pytest.approx((0.5, 0.0, 0.02), abs=3e-4)
    assert backend.truth()["white marker"].center[:2] == pytest.approx((0.36, -0.22))


def test_what_is_toppled_comes_to_rest_on_the_table(backend):
    backend.step_finished(2)
    backend.advance(1.0)
    fallen = [backend.truth()[name] for name in ("green cylinder", "purple prism")]
    assert [solid.bottom for solid in fallen] == pytest.approx([0, 0], abs=1e-3)
    backend.annotate({"steps": []})
    assert backend.record.end.still


def test_a_blocked_camera_shows_something_near_for_one_frame(backend):
    backend.step_finished(3)
    blocked, clear = (np.median(backend.camera.capture().depth) for _ in range(2))
    assert blocked < 0.35 < 0.7 < clear


def test_a_drop_lets_the_load_fall_once_it_is_under_way(backend):
    x, y, z = backend.truth()["blue cube"].center
    backend.step_started(4)
    reach(backend, x, y, 0.1)
    reach(backend, x, y, z)
    backend.gripper.grasp(20.0)
    settle(backend)
    reach(backend, x, y, 0.1)
    assert backend.truth()["blue cube"].bottom > 0.07
    reach(backend, x - 0.08, y, 0.1)
    backend.advance(0.5)
    assert backend.truth()["blue cube"].bottom == pytest.approx(0, abs=1e-3)
    assert "blue cube" in backend.record.handled & backend.record.meddled


def test_a_miss_takes_the_block_as_the_fingers_touch_it_and_an_undo_puts_it_back(backend):
    x, y, z = start = backend.truth()["blue cube"].center
    backend.step_started(5)
    backend.gripper.move(0.08)
    reach(backend, x, y, 0.1)
    reach(backend, x, y, z)
    backend.gripper.grasp(20.0)
    settle(backend)
    assert backend.gripper.state().width < 0.002
    assert math.dist(backend.truth()["blue cube"].center, start) > 0.04
    reach(backend, x, y, 0.1)
    backend.step_finished(5)
    assert backend.truth()["blue cube"].center == pytest.approx(start, abs=3e-4)


def test_in_real_time_it_does_not_run_ahead_of_the_clock():
    with closing(open_backend(BackendOptions(load_robot("panda"), scene_of(), realtime=True))) as backend:
        began = time.monotonic()
        for _ in range(20):
            backend.advance(0.05)
        assert not backend.lockstep
        assert time.monotonic() - began > 0.9
