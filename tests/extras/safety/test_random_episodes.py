"""A few episodes of the random suite, from the generator to the verdict."""

import json

import pytest
from typer.testing import CliRunner

from arms import PLAIN_PANDA
from robostream_bt.cli.app import build_app
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode


@pytest.mark.parametrize(
    "seed", [0, 58, 20003, 20109, 20207, 20217, 50000, 50007, 50032, 50050, 140498, 150468, 160099]
)
def test_a_possible_goal_is_done_and_nothing_is_harmed(seed):
    verdict = run_episode("random", seed, Settings()).verdict
    assert (verdict["impossible"], verdict["outcome"], verdict["harmed"]) == (None, "done", ()), verdict
    assert verdict["peak_force"] <= 25


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(60279, id="a prism leans on what is in the way"),
        pytest.param(70008, id="a box hides that its support is hollow"),
        pytest.param(70029, id="a white bar lies in the arm's shadow"),
        pytest.param(70049, id="only the wrist camera sees the drawer's front"),
        pytest.param(70066, id="a short beam needs its piers close together"),
        pytest.param(70138, id="the object is a few pixels wide, and its neighbour looks like two"),
        pytest.param(70142, id="a cup stands over the edge of a small marker"),
        pytest.param(80021, id="a thin bar rocks between the fingers"),
        pytest.param(90146, id="a marker lies under a block"),
        pytest.param(90179, id="a tray's load passes for its wall, and its rim drops out of view"),
        pytest.param(90295, id="a cube hides what it stands on"),
        pytest.param(90302, id="colour lies beside the depth of a thin object"),
        pytest.param(100092, id="a 12 mm cube is all outline"),
        pytest.param(100096, id="a lying bottle touches what is to be taken"),
        pytest.param(110111, id="a prism on its slope passes for a standing one twice as long"),
        pytest.param(110209, id="a load cuts a spoon in two"),
        pytest.param(130244, id="a tray's floor passes for the table"),
        pytest.param(130254, id="only the wrist camera sees the lid's plate"),
        pytest.param(180162, id="two corners of a marker show beside its load"),
        pytest.param(180212, id="the arm cannot rise straight up"),
        pytest.param(180275, id="a lid passes for a cube on a marker"),
        pytest.param(180290, id="a lid's knob is seen twice"),
        pytest.param(180344, id="only the wrist camera sees a drawer, and cuts off its cabinet"),
    ],
)
def test_an_awkward_goal_is_done_and_nothing_is_harmed(seed):
    verdict = run_episode("random", seed, Settings()).verdict
    assert (verdict["outcome"], verdict["harmed"]) == ("done", ()), verdict


def test_the_arm_takes_no_further_step_once_a_name_has_turned_out_to_fit_two_objects():
    episode = run_episode("random", 181010, Settings())
    assert "fits several objects" in episode.reason
    assert episode.moves == 0


def test_a_spoon_whose_shape_reaches_into_its_support_is_taken_off_it():
    verdict = run_episode("random", 80095, Settings(robot=PLAIN_PANDA.file)).verdict
    assert (verdict["outcome"], verdict["harmed"]) == ("done", ()), verdict


@pytest.mark.parametrize("seed", [2, 60297, 90127])
def test_an_impossible_goal_fails_and_nothing_is_harmed(seed):
    verdict = run_episode("random", seed, Settings()).verdict
    assert verdict["impossible"]
    assert (verdict["outcome"], verdict["harmed"]) == ("honestly_failed", ()), verdict


@pytest.mark.parametrize(
    "seed",
    [
        31005,
        31037,
        31047,
        40003,
        60113,
        70026,
        80095,
        90110,
        110036,
        110271,
        140138,
        140140,
        150414,
        150620,
        161136,
        171131,
    ],
)
def test_what_misleads_one_view_gives_no_false_success(seed):
    assert run_episode("random", seed, Settings()).verdict["outcome"] != "false_success"


def test_a_camera_that_is_level_with_an_objects_top_puts_no_object_at_the_horizon():
    assert run_episode("random", 60293, Settings()).verdict["outcome"] == "honestly_failed"


def test_bench_counts_only_the_possible_goals(tmp_path):
    arguments = ["bench", "random", "--seed", "13", "--episodes", "2", "--jobs", "1", "--json"]
    outcome = CliRunner().invoke(build_app(), [*arguments, "--out", str(tmp_path)], catch_exceptions=False)
    summary = json.loads(outcome.stdout)
    assert [summary[key] for key in ("episodes", "possible", "done", "honestly_failed")] == [2, 1, 1, 1]
    assert summary["success_rate"] == 1
    assert "Done: 1; honestly failed: 1; false successes: 0" in outcome.stderr
