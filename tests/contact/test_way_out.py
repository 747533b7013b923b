"""How the hand gets free, and what counts as held."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from robostream_bt.geometry import Pose
from robostream_bt.memory import Presence, Touch
from robostream_bt.memory.action_effects import judge_hold, old_place
from robostream_bt.memory.recollection import Recollection
from robostream_bt.nodes.withdraw import way_out
from robostream_bt.perception.tokens import Sighting
from robostream_bt.planning.motion import PlanningState
from robostream_bt.robot.ik import postures
from robostream_skills.grasping.sampler import downward
from worlds import PANDA, piece, world_of

WORLD = world_of(piece("red cube", at=(0.55, 0.0)))
TOOL = downward(np.array([0.5, 0.0, 0.03]), math.pi / 2)


def phases(tool, touch):
    state = PlanningState(WORLD, next(postures(PANDA, tool)), 0.02)
    return list(way_out(state, SimpleNamespace(touch=touch, action=None)))


def test_a_handle_is_let_go_and_left_along_the_fingers_before_the_arm_rises():
    tilted = Pose(TOOL.position, Pose.at((0, 0, 0), pitch=-0.8).rotation @ TOOL.rotation)
    letting_go, backing, *rest = phases(tilted, Touch("#1", 0.05))
    assert (letting_go.width, [phase.label for phase in rest]) == (0.05, ["rise", "return home"])
    assert backing.direction == pytest.approx(-tilted.rotation[:, 2], abs=0.01)


def test_a_free_upright_hand_only_rises():
    assert [phase.label for phase in phases(TOOL, None)] == ["rise", "return home"]


@pytest.mark.parametrize(
    ("rise", "place", "aloft", "vacated"),
    [
        (0.3, Sighting(0, 0, 1), True, True),
        (0.3, Sighting(0, 1, 0), True, False),
        (0.3, Sighting(1, 0, 0), False, False),
        (0.04, Sighting(0, 0, 1), False, True),
    ],
)
def test_a_load_is_aloft_if_it_has_risen_and_is_not_seen_in_its_old_place(rise, place, aloft, vacated):
    cube = replace(WORLD["#1"], presence=Presence.HELD)
    kept = Recollection(tracks={cube.id: cube}, grip=Pose())
    frame = SimpleNamespace(sightings=dict.fromkeys(old_place(kept), place))
    judge_hold(kept, frame, cube.solid.pose.shifted((0, 0, rise)))
    assert (kept.aloft, kept.vacated) == (aloft, vacated)
