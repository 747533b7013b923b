import math
from itertools import combinations

import pytest

from robostream_bt.goals import parse_goal
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.report import wilson
from robostream_sim.benchmark.suites import SUITES
from robostream_sim.benchmark.task import Episode
from robostream_sim.scene import Scene, overlap
from robostream_sim.truth import Moment, Truth
from worlds import piece, tower, world_of

APART = (piece("red cube", at=(0.5, 0)), piece("blue cube", at=(0.5, 0.1)))
STACKED = tower("red cube", "blue cube", at=(0.5, 0))


def moment(pieces, **state):
    return Moment({thing.name: thing.solid for thing in world_of(*pieces).things.values()}, **state)


def fault(goal, *moments, handled=("blue cube",)):
    truth = Truth(moments[0], list(moments[1:]), moments[-1], set(handled))
    return judge(Episode(Scene(()), parse_goal(goal), {}), truth).fault


def test_a_goal_that_holds_passes_and_one_that_does_not_fails():
    assert fault("on(blue cube, red cube)", moment(APART), moment(STACKED)) is None
    assert "on(blue cube, red cube)" in fault("on(blue cube, red cube)", moment(APART))


def test_a_task_that_ends_as_it_began_needs_its_middle():
    goal = "on(blue cube, red cube) then restored(all)"
    assert "stage 1" in fault(goal, moment(APART), moment(APART))
    assert fault(goal, moment(APART), moment(STACKED), moment(APART)) is None


def test_the_last_stage_must_hold_at_the_end():
    assert fault("on(blue cube, red cube)", moment(APART), moment(STACKED), moment(APART))


@pytest.mark.parametrize("state", [{"still": False}, {"gripped": "blue cube"}])
def test_what_is_moving_or_gripped_does_not_count(state):
    assert "released and still" in fault("on(blue cube, red cube)", moment(APART), moment(STACKED, **state))


def test_an_object_that_was_knocked_away_fails_the_episode():
    assert "blue cube was knocked" in fault(
        "on(blue cube, red cube)", moment(APART), moment(STACKED), handled=()
    )


@pytest.mark.parametrize(("y", "yaw", "passes"), [(0.109, 99, True), (0.111, 0, False), (0.1, 11, False)])
def test_restored_means_ten_millimetres_and_ten_degrees_up_to_symmetry(y, yaw, passes):
    end = moment((APART[0], piece("blue cube", at=(0.5, y), yaw=yaw)))
    assert (fault("restored(all)", moment(APART), end) is None) == passes


def test_the_suites_have_the_papers_tasks_and_moves():
    assert [len(task.solution) for task in SUITES["long-horizon"].values()] == [3, 4, 7, 2, 4, 2, 4, 8]
    assert len(SUITES["tabletop"]) == 21


@pytest.mark.parametrize("suite", SUITES)
def test_no_episode_starts_with_overlaps_or_solved(suite):
    for task in SUITES[suite].values():
        episode = task.episode(3)
        solids = {item.name: item.solid for item in episode.scene.objects}
        loose = [item.solid for item in episode.scene.objects if not (item.mount and item.mount.housing)]
        assert not any(overlap(a, b) for a, b in combinations(loose, 2))
        assert judge(episode, Truth(Moment(solids))).fault


def test_seeds_vary_the_layout():
    first, second = (SUITES["basic"]["tower-three"].episode(seed).scene.objects[0].solid for seed in (1, 2))
    assert math.dist(first.center, second.center) > 0.01


def test_the_confidence_interval_is_wilsons():
    assert wilson(24, 25) == pytest.approx((0.8046, 0.9929), abs=1e-4)
