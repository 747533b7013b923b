"""Objects that are partly behind others, in start scenes of the benchmark."""

import numpy as np
import pytest

from arms import PLAIN_PANDA
from perception.scenes import distance
from robostream_bt.perception import Perceiver
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from worlds import PANDA

CASES = {
    "a cube meets a tray of its colour far behind it": ("containers-hard", 4),
    "a cube's mask takes in a corner of such a tray": ("containers-hard", 51),
    "a cube's mask takes in the rim of such a tray": ("containers-hard", 44),
    "a tray's corner shows beyond a tower": ("containers-hard", 9),
    "a tray's thin wall looks printed": ("containers-hard", 10),
    "a sliver of a bar shows beside its load": ("take-apart-easy-3", 11),
    "a bar shows only its end, under a cube": ("take-apart-easy-3", 47),
    "a prism hides the top of a cube": ("take-apart-easy-3", 33),
    "a lower, deeper box fits that cube as well": ("take-apart-easy-3", 152),
    "the sliver of a bar is in deep shade": ("take-apart-easy-3", 163),
}


@pytest.mark.parametrize(("task", "seed"), CASES.values(), ids=CASES)
def test_every_object_has_its_kind_and_size(task, seed):
    scene = TASKS[task].episode(seed).scene
    frame = EmbeddedBackend(scene, PLAIN_PANDA, seed).camera.capture()
    tokens = Perceiver().observe(frame, PLAIN_PANDA.solids(PLAIN_PANDA.home, PLAIN_PANDA.max_width)).tokens
    assert len(tokens) == len(scene.objects)
    for true in (item.solid for item in scene.objects):
        shape = min((token.solid for token in tokens), key=lambda solid: distance(solid, true)).shape
        assert shape.kind is true.shape.kind
        assert sorted(shape.size) == pytest.approx(sorted(true.shape.size), abs=0.003)


@pytest.mark.parametrize(("task", "seed"), CASES.values(), ids=CASES)
def test_in_other_frames_a_size_is_right_or_known_to_be_of_a_part(task, seed):
    scene = TASKS[task].episode(seed).scene
    camera = EmbeddedBackend(scene, PANDA, seed).camera
    for _ in range(3):
        tokens = Perceiver().observe(camera.capture(), PANDA.solids(PANDA.home, PANDA.max_width)).tokens
        assert len(tokens) == len(scene.objects)
        for true in (item.solid for item in scene.objects):
            token = min(tokens, key=lambda token: distance(token.solid, true))
            error = np.subtract(sorted(token.solid.shape.size), sorted(true.shape.size))
            assert not token.whole or np.abs(error).max() < 0.004
