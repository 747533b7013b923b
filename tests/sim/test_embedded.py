import math

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.robot import MotionRequest, Outcome
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.layout import CAMERA_POSE
from robostream_skills.motion.builtin import BuiltinMotion
from scenes import scene_of
from worlds import PANDA, piece

CUBE = piece("red cube", at=(0.5, 0.0))


def start(sim, height, straight=False, limit=None):
    goal = Pose.at((0.5, 0, height), roll=math.pi)
    request = MotionRequest(sim.arm.state().positions, goal, {}, -1, 0.08, straight=straight, speed=0.08)
    sim.arm.execute(BuiltinMotion(PANDA).plan(request), limit)


def finish(sim):
    for _ in range(200):
        sim.advance(0.05)
        if sim.arm.state().outcome is not Outcome.MOVING and not sim.gripper.state().moving:
            break
    return PANDA.tool_pose(sim.arm.state().positions).position


def test_the_arm_arrives_within_half_a_millimetre():
    sim = EmbeddedBackend(scene_of(CUBE), PANDA)
    start(sim, 0.2)
    assert finish(sim) == pytest.approx([0.5, 0, 0.2], abs=5e-4)


@pytest.mark.parametrize(("force", "lifted"), [(20, True), (0.05, False)])
def test_friction_alone_lifts_a_cube(force, lifted):
    sim = EmbeddedBackend(scene_of(CUBE), PANDA)
    for height, straight in ((0.1, False), (0.02, True)):
        start(sim, height, straight)
        finish(sim)
    sim.gripper.grasp(force)
    finish(sim)
    start(sim, 0.12, straight=True)
    finish(sim)
    assert (sim.truth()["red cube"].center[2] > 0.11) == lifted


def test_a_guarded_motion_stops_on_what_it_meets():
    sim = EmbeddedBackend(scene_of(CUBE), PANDA)
    sim.gripper.move(0)
    start(sim, 0.1)
    finish(sim)
    start(sim, 0.01, straight=True, limit=6)
    assert finish(sim)[2] == pytest.approx(0.049, abs=0.002)
    assert sim.arm.state().outcome is Outcome.CONTACT


def test_a_stop_brings_the_arm_to_rest_short_of_its_goal():
    sim = EmbeddedBackend(scene_of(CUBE), PANDA)
    start(sim, 0.1)
    sim.advance(0.5)
    sim.arm.stop()
    assert finish(sim)[2] > 0.3
    assert sim.arm.state().outcome is Outcome.STOPPED


def test_depth_noise_is_two_millimetres_at_80_centimetres_and_grows_with_the_square():
    camera = EmbeddedBackend(scene_of(), PANDA).camera
    first, second = camera.capture().depth[150:], camera.capture().depth[150:]
    for distance in (0.8, 1.1):
        there = np.abs((first + second) / 2 - distance) < 0.02
        noise = np.std((first - second)[there & (first * second > 0)]) / math.sqrt(2)
        assert noise == pytest.approx(0.002 * (distance / 0.8) ** 2, rel=0.1)


def test_edges_have_holes():
    assert np.sum(EmbeddedBackend(scene_of(CUBE), PANDA).camera.capture().depth[200:340, 280:360] == 0) > 20


def test_the_calibration_is_off_by_two_millimetres_and_a_third_of_a_degree():
    reported = EmbeddedBackend(scene_of(), PANDA, seed=5).camera.capture().camera_to_base
    assert math.dist(reported.position, CAMERA_POSE.position) == pytest.approx(0.002)
    assert math.degrees(reported.angle_to(CAMERA_POSE)) == pytest.approx(0.3, abs=1e-3)


def test_a_seed_gives_the_same_frame_again_and_another_seed_another_table():
    one, again, other = (EmbeddedBackend(scene_of(CUBE), PANDA, s).camera.capture().color for s in (1, 1, 2))
    assert np.array_equal(one, again)
    assert np.abs(one.mean(axis=(0, 1)) - other.mean(axis=(0, 1))).max() > 3


@pytest.mark.parametrize(("lift", "y"), [(False, 0.2), (True, 0.0)])
def test_a_moved_cup_takes_its_cube_along_unless_it_is_lifted(lift, y):
    move = {"after_step": 1, "move": "brown cup", "to": (0.5, 0.2), "lift": lift}
    sim = EmbeddedBackend(scene_of(CUBE, piece("brown cup", at=(0.5, 0.0)), disturbances=[move]), PANDA)
    sim.step_finished(1)
    assert [solid.center[1] for solid in sim.truth().values()] == pytest.approx([y, 0.2], abs=1e-3)
