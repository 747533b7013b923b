"""The real SAM2.1 and SigLIP2, on a real frame and through a simulated task."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from robostream_bt.api import GoalRequest, open_run
from robostream_bt.cli.app import build_app
from robostream_bt.models.vision import open_perceiver
from robostream_bt.perception import read_frame
from robostream_bt.settings import Settings
from segmentation import overlap_f

DATA = Path(__file__).parents[4] / "shared" / "data" / "rgbd"
ABSENT = ["banana", "cereal box", "teddy bear"]
#: The plain green bar is as much of a sponge as the simulator can draw.
SCENE = """\
format: 1
objects:
  - {name: sponge, shape: box, size: [0.09, 0.04, 0.03], color: green, at: [0.42, -0.12], yaw: 25}
  - {name: cube, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.6, -0.2]}
  - {name: tray, shape: tray, size: [0.16, 0.11, 0.02], color: blue, at: [0.52, 0.15]}
"""
REPLAY = """\
import sys
from robostream_bt.api import replay
print(replay(sys.argv[1]).divergence, "torch" in sys.modules)
"""


@pytest.fixture(scope="module")
def kitchen():
    """A cookie tin (true label 1), an upturned pot with handles (2), a bowl (3) and two mugs (4, 5)."""
    if not DATA.is_dir():
        pytest.skip(f"the labelled frames are not in {DATA}")
    frame = read_frame(DATA / "learn33-color.png", DATA / "learn33-depth.png", DATA / "camera.json")
    perceiver = open_perceiver(Settings(segmenter="sam2"), 0.0)
    seen = perceiver.identify(frame, ["mug", "bowl", "cookie tin", *ABSENT])
    return seen, np.array(Image.open(DATA / "learn33-label.png"))


def meant_by(word, kitchen):
    seen, true = kitchen
    fitting = (index for index, token in enumerate(seen.tokens) if word in token.names.fitting)
    return {np.bincount(true[seen.labels == index + 1]).argmax() for index in fitting}


def test_sams_masks_leave_the_pot_with_its_handles(kitchen):
    seen, true = kitchen
    assert np.count_nonzero(np.bincount(seen.labels[true == 2])[1:] > 100) == 1
    assert overlap_f(seen.labels, true) > 0.95


@pytest.mark.parametrize(("word", "labels"), [("mug", {4, 5}), ("bowl", {3}), ("cookie tin", {1})])
def test_a_name_fits_its_own_kind_alone(kitchen, word, labels):
    assert set() < meant_by(word, kitchen) <= labels


@pytest.mark.parametrize("word", ABSENT)
def test_the_name_of_something_absent_fits_nothing(kitchen, word):
    assert not meant_by(word, kitchen)


def test_an_unknown_noun_needs_no_flag_and_the_run_replays_without_torch(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    goal, out = GoalRequest(say="Put the sponge in the blue tray"), tmp_path / "run"
    with open_run(goal=goal, scene=tmp_path / "scene.yaml", out=out) as run:
        assert run.execute().status == "success"
        assert np.allclose(run.report["truth"]["sponge"][:2], (0.52, 0.15), atol=0.04)
    replayed = subprocess.run([sys.executable, "-c", REPLAY, out], capture_output=True, text=True, check=True)
    assert replayed.stdout.split() == ["None", "False"]


def test_a_taught_object_is_found_in_another_place_and_light_and_not_where_it_is_absent(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("shown.yaml").write_text(SCENE)
    taught = ["teach", "spare fuse", "--scene", "shown.yaml", "--object", "red cube", "--seed", "3"]
    CliRunner().invoke(build_app(), taught, catch_exceptions=False)
    goal = GoalRequest(say="put the spare fuse in the tray")
    Path("moved.yaml").write_text(SCENE.replace("[0.6, -0.2]", "[0.56, -0.04], yaw: 10"))
    with open_run(goal=goal, scene="moved.yaml", out=tmp_path / "there") as run:
        assert run.execute().status == "success"
        assert np.allclose(run.report["truth"]["cube"][:2], (0.52, 0.15), atol=0.05)
    Path("gone.yaml").write_text("".join(line for line in SCENE.splitlines(True) if "cube" not in line))
    with open_run(goal=goal, scene="gone.yaml", out=tmp_path / "gone") as run:
        assert (run.execute().status, run.report["steps"]) == ("failure", [])
