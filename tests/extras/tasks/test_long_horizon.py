import pytest

from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.benchmark.suites import LONG_HORIZON


@pytest.mark.parametrize("name", [*LONG_HORIZON, "build-hard-1", "take-apart-hard-2", "hide-distract"])
def test_one_seed_of_the_task_succeeds_with_at_most_one_move_to_make_room(name):
    score = run_episode(name, 7, Settings())
    assert score.reason is None
    assert score.optimum <= score.moves <= score.optimum + 1


@pytest.mark.parametrize(
    ("name", "seed"),
    [("cover-top", 4006), ("unstack-stack", 4004), ("containers-hard", 4021)],
    ids=["a target at the work area's edge", "a cube that blurs into its tray", "a cube that lands leaning"],
)
def test_a_disturbed_task_is_finished_despite(name, seed):
    assert run_episode(f"{name}-disturbed", seed, Settings()).reason is None


def test_a_picture_is_read_though_its_white_beam_looks_grey_in_the_arms_shadow_now():
    assert run_episode("bridge", 9002, Settings()).reason is None
