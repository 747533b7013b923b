"""Real frames of the Object Segmentation Database, which is not part of this repository."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from robostream_bt.geometry import Kind
from robostream_bt.perception import Perceiver, read_frame

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data" / "rgbd"
overlap_f = runpy.run_path(str(ROOT / "benchmarks" / "segmentation.py"))["overlap_f"]


@pytest.fixture(scope="module")
def results():
    if not DATA.is_dir():
        pytest.skip(f"the labelled frames are not in {DATA}")
    found = []
    for label in sorted(DATA.glob("*-label.png")):
        color, depth = (DATA / label.name.replace("label", part) for part in ("color", "depth"))
        observation = Perceiver().observe(read_frame(color, depth, DATA / "camera.json"))
        found.append((observation, np.array(Image.open(label))))
    return found


def test_overlap_f_matches_objects_one_to_one():
    assert overlap_f(np.array([5, 5, 5, 5, 0, 0]), np.array([1, 1, 1, 2, 2, 0])) == pytest.approx(
        2 * 3 / (4 + 5)
    )


def test_overlap_f_reaches_its_target(results):
    assert np.mean([overlap_f(observation.labels, true) for observation, true in results]) >= 0.88


def test_real_shadows_and_wood_grain_are_no_markers(results):
    kinds = [token.solid.shape.kind for observation, _ in results for token in observation.tokens]
    assert Kind.MARKER not in kinds
