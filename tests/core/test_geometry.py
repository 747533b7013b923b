import math

import numpy as np
import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.symmetry import same_place, turn_between
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from worlds import SHAPES


def at(shape, degrees, x=0.5):
    return Solid(SHAPES[shape], Pose.at((x, 0, 0.02), math.radians(degrees)))


def test_a_pose_survives_its_list_and_cancels_its_inverse():
    pose = Pose.at((0.1, 0.2, 0.3), 0.4, -0.5, 0.6)
    assert np.allclose((Pose.from_list(pose.to_list()) @ pose.inverse()).matrix, np.eye(4), atol=1e-5)


def test_a_quaternion_is_listed_as_x_y_z_w():
    assert Pose.at((0, 0, 0), math.pi / 2).to_list()[3:] == [0, 0, 0.707107, 0.707107]


def test_the_default_camera_has_y_to_the_right_and_sees_the_whole_work_volume():
    corners = np.array([(x, y, z) for x in (0.32, 0.68) for y in (-0.3, 0.3) for z in (0, 0.3)])
    pixels = INTRINSICS.project(CAMERA_POSE.local(corners))
    assert np.all((pixels > 0) & (pixels < (640, 480)))
    assert np.array_equal(pixels[:, 0] > 320, corners[:, 1] > 0)


@pytest.mark.parametrize(("shape", "least"), [("cube", 10), ("bar", -80), ("prism", -80), ("cylinder", 0)])
def test_the_turn_between_two_poses_is_the_least_that_symmetry_allows(shape, least):
    assert math.degrees(turn_between(at(shape, 0), at(shape, 100))) == pytest.approx(least)


def test_a_bar_is_the_same_whichever_side_was_measured_first():
    swapped = Solid(Shape(Kind.BOX, (0.035, 0.12, 0.025)), Pose.at((0.5, 0, 0.02), math.pi / 2))
    assert same_place(at("bar", 0), swapped, 0.001, 0.01)
    assert not same_place(at("bar", 90), swapped, 0.001, 0.01)


@pytest.mark.parametrize("shape", ["cup", "tray"])
def test_the_parts_of_a_hollow_shape_fill_its_outline(shape):
    corners = np.vstack([part.vertices for part in SHAPES[shape].parts])
    assert np.ptp(corners, axis=0) == pytest.approx(SHAPES[shape].size, abs=2e-4)
