"""The 2F-85's fingers swing, so its hand is longer shut than open."""

import json

import numpy as np
import pytest

from robostream_bt.robot import load_robot
from robostream_bt.robot.stored import robot_of, stored
from robostream_skills.grasping.hand_boxes import HandBoxes

ROBOT = load_robot("ur5e-2f85")
WIDTHS = np.linspace(ROBOT.min_width, ROBOT.max_width, 7)


def corners(robot, width):
    return np.vstack([part.vertices for part in robot.hand(width)])


def test_its_fingertips_draw_back_by_13_mm_as_it_opens():
    shut, wide = (corners(ROBOT, width)[:, 2].max() for width in WIDTHS[[0, -1]])
    assert shut - wide == pytest.approx(0.0135, abs=0.0005)
    assert HandBoxes.of(ROBOT).retreat(ROBOT.max_width) == pytest.approx(shut - wide, abs=3e-4)


@pytest.mark.parametrize("name", ["ur5e-2f85", "panda", "ur5e"])
def test_the_boxes_that_grasps_are_chosen_with_hold_the_hand_as_it_closes(name):
    robot = load_robot(name)
    low, high = HandBoxes.of(robot).swept(0.02, 0.05).swapaxes(0, 1)
    points = np.vstack([corners(robot, width) for width in (0.02, 0.033, 0.05)])[:, None]
    assert np.maximum(low - points, points - high).max(axis=2).min(axis=1).max() < 2e-4


def test_a_journal_keeps_how_it_swings():
    kept = robot_of(json.loads(json.dumps({"robot": stored(ROBOT)})))
    for width in WIDTHS:
        assert corners(kept, width) == pytest.approx(corners(ROBOT, width), abs=1e-5)
