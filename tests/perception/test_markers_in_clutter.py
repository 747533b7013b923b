import pytest

from arms import PLAIN_PANDA
from robostream_bt.perception import Perceiver, describe
from robostream_sim.benchmark.episodes import DRAWN
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend


@pytest.mark.parametrize("seed", [22, 56])
def test_a_marker_that_touches_a_tray_of_its_colour_in_the_picture_stays_a_marker(seed):
    frame = EmbeddedBackend(TASKS["unstack-stack"].episode(seed).scene, PLAIN_PANDA, seed).camera.capture()
    tokens = Perceiver().observe(frame, PLAIN_PANDA.solids(PLAIN_PANDA.home, 0.08)).tokens
    assert {"green marker", "green tray"} <= {describe(token.color, token.solid.shape) for token in tokens}


@pytest.mark.parametrize(
    ("seed", "markers"),
    [
        pytest.param(60249, ["blue marker", "brown marker"], id="dark, half hidden, and like the spots"),
        pytest.param(81065, ["white marker"], id="a shadow falls on its edge"),
        pytest.param(81071, [], id="light blotches"),
        pytest.param(80304, [], id="checks beside a tall block"),
    ],
)
def test_markers_are_told_from_a_tables_pattern(seed, markers):
    camera = EmbeddedBackend(DRAWN["random"].episode(seed).scene, PLAIN_PANDA, seed).camera
    for frame in (camera.capture(), camera.capture()):
        tokens = Perceiver().observe(frame, PLAIN_PANDA.solids(PLAIN_PANDA.home, 0.08)).tokens
        assert sorted(f"{it.color} marker" for it in tokens if it.solid.shape.kind == "marker") == markers


def test_a_marker_that_a_tower_hides_up_to_its_diagonal_is_found():
    frame = EmbeddedBackend(TASKS["unstack-stack"].episode(1510).scene, PLAIN_PANDA, 1510).camera.capture()
    tokens = Perceiver().observe(frame, PLAIN_PANDA.solids(PLAIN_PANDA.home, 0.08)).tokens
    (size,) = (token.solid.shape.size for token in tokens if token.solid.shape.kind == "marker")
    assert size[:2] == pytest.approx((0.08, 0.08), abs=0.006)
