"""Many-coloured things that touch, lie in a heap or hide one another."""

import numpy as np
import pytest

from arms import PLAIN_PANDA
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import Perceiver
from robostream_bt.settings import Settings
from robostream_sim.benchmark.clutter import TASKS
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.finishes import Finish, Print
from robostream_sim.scene import Scene, SceneObject
from scenes import run, scene_of
from worlds import piece


def first_sight(task, seed):
    sim = EmbeddedBackend(TASKS[task].scene(seed), PLAIN_PANDA, seed)
    return sim.truth(), Perceiver().observe(
        sim.camera.capture(), PLAIN_PANDA.solids(PLAIN_PANDA.home, 0.08)
    ).tokens


@pytest.mark.parametrize("seed", [3, 5, 6])
def test_a_bin_and_the_parts_in_it_are_told_apart(seed):
    truth, tokens = first_sight("clutter-bin", seed)
    assert [token.color for token in tokens if token.solid.shape.size[0] > 0.1] == ["blue"]
    gaps = [min(np.linalg.norm(it.solid.center - solid.center) for it in tokens) for solid in truth.values()]
    assert np.mean(np.array(gaps) < 0.015) > 0.7


@pytest.mark.parametrize("seed", [1, 5, 6])
def test_a_plain_block_is_parted_from_the_printed_ones_that_it_touches(seed):
    truth, tokens = first_sight("clutter-row", seed)
    (red,) = (solid for name, solid in truth.items() if name.startswith("red"))
    (seen,) = (token.solid for token in tokens if token.color == "red")
    assert sorted(seen.shape.size) == pytest.approx(sorted(red.shape.size), abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_a_heap_has_five_to_fifteen_parts_and_none_is_out_of_the_bin(seed):
    start = TASKS["clutter-bin"].episode(seed).true_scene()
    parts = start.every("part")
    assert 5 <= len(parts) <= 15
    assert not any("table" in start.supports[name] for name in parts)


def test_a_cube_is_found_in_a_closed_pot():
    score = run_episode("clutter-find", 1, Settings())
    assert (score.success, score.verdict["harmed"]) == (True, ())


def test_what_only_looks_like_a_stack_is_put_back_when_it_comes_along():
    banded = Finish(Print("label", (PALETTE["green"],), 0.09))
    solid = Solid(Shape(Kind.BOX, (0.04, 0.04, 0.09)), Pose.at((0.5, -0.1, 0.045), 0.5))
    tray = scene_of(piece("blue tray", at=(0.5, 0.18))).objects
    scene = Scene((SceneObject("carton", solid, PALETTE["red"], finish=banded), *tray))
    done = run(scene, "in(top red block, blue tray)")
    assert "came along" in done.result.steps[0].reason
    assert (done.result.status, len(done.result.steps)) == ("failure", 1)
    assert "cannot be lifted off" in done.result.reason
    assert done.backend.truth()["carton"].center == pytest.approx(solid.center, abs=0.008)
