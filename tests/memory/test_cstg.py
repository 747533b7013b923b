"""Memory is fed by the real camera and perception, on scenes that are changed between frames."""

import math

import numpy as np
import pytest

from memory.watcher import Watcher
from robostream_bt.geometry import Pose
from robostream_bt.memory import Presence
from robostream_bt.memory.cstg import WINDOW
from robostream_bt.memory.hand_eye import HandEye
from robostream_bt.robot import Cell
from worlds import piece, tower

RED, CUP = piece("red cube", at=(0.5, 0.1)), piece("brown cup", at=(0.5, -0.15))
CUP_OVER_RED = piece("brown cup", at=(0.5, 0.1))


@pytest.fixture
def covered():
    watcher = Watcher(RED, CUP)
    watcher.act("brown cylinder", (0.5, 0.1))
    watcher.events = watcher.show(RED, CUP_OVER_RED)
    return watcher


def test_sensor_noise_makes_no_events_and_the_window_stays_bounded():
    watcher = Watcher(
        *tower("red cube", "green cube", "blue prism"), "yellow tray", "white bar", "green marker"
    )
    assert [watcher.look() for _ in range(WINDOW + 4)] == [set()] * (WINDOW + 4)
    assert {len(tokens) for _, tokens in watcher.memory.graph.nodes(data="tokens")} == {WINDOW}


def test_what_is_there_at_first_comes_from_the_initial_scene_and_later_things_from_outside():
    watcher = Watcher(RED)
    assert watcher.first == {("appeared", "red cube", "initial scene")}
    assert watcher.show(RED, "blue cube") == {("appeared", "blue cube", "outside")}


def test_the_graph_has_distance_offset_support_and_containment():
    watcher = Watcher(*tower("red cube", "green cube"), *tower("yellow tray", "blue cube"))
    red, green, tray, blue = (watcher[n].id for n in ("red cube", "green cube", "yellow tray", "blue cube"))
    edges = watcher.memory.graph.edges
    assert edges[red, green]["offset"] == pytest.approx([0, 0, 0.04], abs=0.002)
    assert edges[red, green]["distance"] == pytest.approx(0.04, abs=0.002)
    assert {(a, b, r) for a, b, r in edges(data="relation") if r} == {(green, red, "on"), (blue, tray, "in")}


def test_a_move_that_no_action_made_comes_from_outside_with_its_time_and_place():
    watcher = Watcher(RED)
    assert watcher.show(piece("red cube", at=(0.5, 0.115))) == {("moved unexpectedly", "red cube", "outside")}
    assert (watcher.memory.log[-1].time, *watcher.memory.log[-1].place) == pytest.approx(
        (2, 0.5, 0.115, 0.02), abs=0.005
    )


def test_identical_twins_keep_their_identities_when_one_moves_past_the_other():
    twin = piece("red cube", at=(0.5, 0.0))
    watcher = Watcher(RED, twin)
    watcher.show(piece("red cube", at=(0.5, -0.08)), twin)
    assert [thing.solid.center[1] for thing in watcher.memory.world.things.values()] == pytest.approx(
        [0, -0.08], abs=0.006
    )


@pytest.mark.parametrize(
    ("near", "kind", "source"), [(0.0, "collided", "action 1"), (0.25, "moved unexpectedly", "outside")]
)
def test_a_bystander_that_moves_was_knocked_only_if_the_hand_came_near(near, kind, source):
    watcher = Watcher(RED, piece("blue cube", at=(0.5, -0.05)))
    watcher.act("red cube", (0.6, 0.2), path=[(0.5, near, 0.03)])
    events = watcher.show(piece("red cube", at=(0.6, 0.2)), piece("blue cube", at=(0.5, -0.08)))
    assert events == {("moved as planned", "red cube", "action 1"), (kind, "blue cube", source)}


def test_a_covered_object_stays_known_with_what_hides_it(covered):
    assert covered.events == {
        ("moved as planned", "brown cup", "action 1"),
        ("occluded", "red cube", "action 1"),
    }
    assert (covered["red cube"].presence, covered["red cube"].cover) == (
        Presence.HIDDEN,
        covered["brown cup"].id,
    )
    assert covered.memory.graph.edges[covered["brown cup"].id, covered["red cube"].id]["relation"] == "covers"
    assert covered.look() == set()


def test_a_cube_stays_behind_when_its_cup_is_lifted(covered):
    assert covered.show(RED, CUP) == {
        ("moved unexpectedly", "brown cup", "outside"),
        ("revealed", "red cube", "outside"),
    }
    assert covered["red cube"].cover is None


def test_a_cube_travels_when_its_cup_is_slid(covered):
    covered.show(piece("red cube", at=(0.5, -0.15)), CUP)
    assert covered["red cube"].solid.center[1] == pytest.approx(-0.15, abs=0.006)
    assert covered["red cube"].cover == covered["brown cup"].id


def test_memory_corrects_itself_when_the_cube_turns_up_elsewhere(covered):
    events = covered.show(piece("red cube", at=(0.6, -0.2)), CUP_OVER_RED)
    assert events == {("moved unexpectedly", "red cube", "outside"), ("revealed", "red cube", "outside")}
    assert covered["red cube"].cover is None


def test_a_cube_that_is_not_under_the_lifted_cup_is_lost(covered):
    covered.act("brown cup", (0.5, -0.15))
    assert ("disappeared", "red cube", "outside") in covered.show(CUP)
    assert covered["red cube"].presence is Presence.LOST


def test_an_object_behind_a_tower_is_hidden_by_it_and_not_covered():
    behind = piece("red cube", at=(0.42, 0.0))
    watcher = Watcher(behind)
    watcher.show(
        behind, *tower("blue cube", "green cube", "yellow cube", "purple cube", "cyan cube", at=(0.54, 0))
    )
    assert (watcher["red cube"].presence, watcher["red cube"].cover) == (Presence.HIDDEN, None)
    assert watcher["red cube"].hidden_by is not None


def test_the_catalogue_gives_a_name_and_hollowness():
    cell = Cell(objects=[{"name": "mug", "shape": "cup", "size": [0.07, 0.07, 0.07]}])
    watcher = Watcher(RED, CUP, piece("brown cylinder", at=(0.6, 0.2)), cell=cell)
    assert watcher["mug"].solid.shape.kind == "cup"
    assert watcher["brown cylinder"].solid.shape.kind == "cylinder"


def test_the_calibration_offset_is_learnt_from_placements():
    true, learner = np.array([0.002, -0.004, 0]), HandEye()
    for pick, release in [(0, 0), (1.5, 1.5), (0.3, 1.8), (1.0, 1.0)]:
        poses = [Pose.at((0, 0, 0), yaw) for yaw in (pick, release)]
        left = true - learner.offset
        learner.learn(*poses, left - (left @ poses[0].rotation[:, 0]) * poses[1].rotation[:, 0])
    assert math.dist(learner.offset, true) < 0.0005


def test_a_move_too_far_for_a_touch_is_no_collision():
    watcher = Watcher(RED, piece("blue cube", at=(0.5, -0.25)))
    watcher.act("red cube", (0.5, 0.1), path=[(0.5, -0.25, 0.03)])
    assert ("moved unexpectedly", "blue cube", "outside") in watcher.show(
        RED, piece("blue cube", at=(0.6, 0.25))
    )


def test_an_action_is_not_blamed_for_a_move_of_its_object_before_the_hand_came():
    watcher = Watcher(RED)
    watcher.act("red cube", (0.5, -0.1))
    watcher.memory.action.pick = watcher.memory.action.release = None
    assert watcher.show(piece("red cube", at=(0.6, 0.2))) == {("moved unexpectedly", "red cube", "outside")}
