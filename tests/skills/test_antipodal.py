"""Grasps from opposed surface points."""

import math
from itertools import islice

import numpy as np
import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.skin import skin_of
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.scene import resting
from robostream_sim.scene.forms import form
from robostream_skills.grasping.antipodal import antipodal_grasps
from worlds import PANDA


def standing(shape, roll=0):
    return resting(Solid(shape, Pose.at((0.5, 0.1, 0), 0.7, roll=math.radians(roll))), 0)


WIDE_MUG = form("mug", (0.115, 0.09, 0.08))
BODIES = {
    "mug": standing(form("mug", (0.085, 0.06, 0.07))),
    "wide mug": standing(WIDE_MUG),
    "wide mug upside down": standing(WIDE_MUG, 180),
    "lying bottle": standing(form("bottle", (0.04, 0.04, 0.1)), 90),
    "spoon": standing(form("spoon", (0.13, 0.03, 0.008))),
    "lid": standing(form("lid", (0.064, 0.064, 0.03))),
}


@pytest.mark.parametrize(
    ("name", "width"),
    [
        ("mug", 0.06),
        ("wide mug", 0.004),  # its wall, which is curved
        ("wide mug upside down", 0.012),  # its handle
        ("lying bottle", 0.04),
        ("spoon", 0.012),  # its handle
        ("lid", 0.018),  # its knob, although the plate would fit
    ],
)
def test_the_best_grasp_is_from_above_on_the_part_that_suits(name, width):
    best = next(antipodal_grasps(BODIES[name], PANDA))
    assert best.pose.rotation[2, 2] == pytest.approx(-1, abs=1e-3)
    assert best.width == pytest.approx(width, abs=0.001)


@pytest.mark.parametrize("name", ["mug", "lying bottle", "spoon", "lid"])
def test_the_best_grasp_is_over_the_centre_of_mass(name):
    solid = BODIES[name]
    middle = solid.pose.apply(skin_of(solid.shape).center_of_mass)
    assert math.dist(next(antipodal_grasps(solid, PANDA)).pose.position[:2], middle[:2]) < 0.01


@pytest.mark.parametrize("robot", [PANDA, load_robot("ur5e")], ids=["panda", "ur5e"])
@pytest.mark.parametrize("name", ["wide mug", "lying bottle", "spoon"])
def test_the_open_hand_meets_neither_the_object_nor_the_table(name, robot):
    solid = BODIES[name]
    points = solid.pose.apply(skin_of(solid.shape).points)
    for grasp in islice(antipodal_grasps(solid, robot), 0, None, 7):
        hand = [part.moved(grasp.pose @ part.pose) for part in robot.hand(grasp.opening)]
        assert min(part.bottom for part in hand) > 0.001
        assert min(signed_distance(part, points).min() for part in hand) > 0.002


def test_tilted_and_side_grasps_follow_those_from_above():
    tilts = [
        round(math.degrees(math.acos(min(1, -g.pose.rotation[2, 2]))))
        for g in antipodal_grasps(BODIES["mug"], PANDA)
    ]
    assert (tilts == sorted(tilts), set(tilts)) == (True, {0, 45, 90})


def test_slopes_outside_the_friction_cone_are_not_gripped():
    roof = standing(Shape(Kind.PRISM, (0.05, 0.04, 0.04)))
    closings = np.array([grasp.pose.rotation[:, 1] for grasp in antipodal_grasps(roof, PANDA)])
    assert np.abs(closings @ roof.pose.rotation[:, 1]).min() > 0.99


def test_what_is_too_wide_every_way_has_no_grasp():
    assert not list(antipodal_grasps(standing(Shape(Kind.BOX, (0.1, 0.1, 0.04))), PANDA))


def test_a_palm_that_catches_on_a_tall_neighbour_steps_aside_within_the_step():
    score = run_episode("put-on-plate", 4002, Settings())
    assert (score.success, score.moves) == (True, 1)


def test_a_mug_is_first_gripped_by_its_body_and_not_across_its_handle():
    mug = Solid(form("mug", (0.072, 0.049, 0.081)), Pose.at((0.5, 0.0, 0.0405)))
    assert next(antipodal_grasps(mug, PANDA)).width == pytest.approx(0.049, abs=0.003)
