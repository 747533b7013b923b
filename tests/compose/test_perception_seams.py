"""A user's detector and shape estimator, as the shipped example declares them."""

import runpy
import sys
from pathlib import Path

import pytest

from robostream_bt import InputError, run
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.models.vision import open_perceiver
from robostream_bt.settings import Settings
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Scene, SceneObject
from worlds import PANDA

PLUGIN = str(Path(__file__).parents[2] / "examples" / "balls.py")
OWN = {"plugins": (PLUGIN,), "detector": "Balls", "shape_estimator": "Spheres"}
BALL = runpy.run_path(PLUGIN)["ball"]((0.5, 0.1, 0.025), 0.025)
SLAB = Solid(Shape(Kind.BOX, (0.07, 0.07, 0.03)), Pose.at((0.5, -0.1, 0.015)))
SCENE = Scene((SceneObject("ball", BALL, PALETTE["red"]), SceneObject("slab", SLAB, PALETTE["blue"])))


def found_with(**settings):
    frame = EmbeddedBackend(SCENE, PANDA).camera.capture()
    seen = open_perceiver(Settings(**settings), 0.0).identify(frame, ["ball"], PANDA.solids(PANDA.home, 0.08))
    return {token.color: (len(token.solid.pieces), token.names.fitting) for token in seen.tokens}


def test_the_estimator_shapes_what_it_knows_and_leaves_the_rest():
    assert found_with(**OWN) == {"red": (7, ("ball",)), "blue": (1, ())}


def test_a_package_offers_both_through_entry_points(write, tmp_path, monkeypatch):
    (tmp_path / "toyshop-1.dist-info").mkdir()
    write("toyshop-1.dist-info/METADATA", "Name: toyshop\nVersion: 1\n")
    groups = (
        "[robostream.detectors]\ntoys = toyshop:Balls\n[robostream.shape_estimators]\ntoys = toyshop:Spheres"
    )
    write("toyshop-1.dist-info/entry_points.txt", groups)
    write("toyshop.py", Path(PLUGIN).read_text())
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert found_with(detector="toys", shape_estimator="toys") == {"red": (7, ("ball",)), "blue": (1, ())}
    finally:
        del sys.modules["toyshop"]


def test_a_goal_names_an_object_by_the_detectors_word():
    result = run(goal="on(ball, blue block)", connected=EmbeddedBackend(SCENE, PANDA), **OWN)
    assert (result.status, result.verified, len(result.steps)) == ("success", "observed", 1)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"detector": "Spheres"}, "cannot be the Detector: it lacks needs_words, outline"),
        ({"shape_estimator": "Cones"}, "no entry point in robostream.shape_estimators"),
        ({"segmenter": "sam2"}, "sam2 is a detector too"),
    ],
)
def test_a_wrong_choice_is_named(settings, words):
    with pytest.raises(InputError, match=words):
        open_perceiver(Settings(**OWN | settings), 0.0)
