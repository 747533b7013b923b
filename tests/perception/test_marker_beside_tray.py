import pytest

from robostream_bt.perception import Perceiver, describe
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from worlds import PANDA


@pytest.mark.parametrize("seed", [22, 56])
def test_a_marker_that_touches_a_tray_of_its_colour_in_the_picture_stays_a_marker(seed):
    frame = EmbeddedBackend(TASKS["unstack-stack"].episode(seed).scene, PANDA, seed).camera.capture()
    tokens = Perceiver().observe(frame, PANDA.solids(PANDA.home, 0.08)).tokens
    assert {"green marker", "green tray"} <= {describe(token.color, token.solid.shape) for token in tokens}
