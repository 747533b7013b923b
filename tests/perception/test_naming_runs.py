"""Runs with the naming model, here a script that judges by colour. tests/extras/models has the real one."""

import numpy as np
import pytest

from robostream_bt import replay
from robostream_bt.api import GoalRequest, open_run
from robostream_bt.models.vision.siglip import Namer, rated
from robostream_bt.models.vision.vocabulary import GENERAL
from runs.support import records

SCENE = """\
format: 1
objects:
  - {name: tea, shape: box, size: [0.05, 0.04, 0.03], color: red, at: [0.45, -0.15]}
  - {name: soap, shape: box, size: [0.06, 0.035, 0.03], color: green, at: [0.58, -0.02]}
  - {name: tray, shape: tray, size: [0.14, 0.11, 0.02], color: blue, at: [0.5, 0.18]}
"""


@pytest.fixture
def model(monkeypatch):
    """Its ``scores`` for red, green and blue things, call by call. The last stand from then on."""

    class Script:
        scores, calls = [(0, -9, -9)], 0

    def rate(self, portraits, words):
        scores, Script.calls = Script.scores[min(Script.calls, len(Script.scores) - 1)], Script.calls + 1
        hues = [int(np.argmax(picture.getpixel((112, 112)))) for picture, _ in portraits]
        general = dict.fromkeys(GENERAL, -9.0) | {"toy block": -2.0}
        return [rated(general | dict.fromkeys(words, scores[hue]), words, 1000) for hue in hues]

    monkeypatch.setattr(Namer, "rate", rate)
    return Script


def execute(folder, sentence):
    (folder / "scene.yaml").write_text(SCENE)
    with open_run(
        goal=GoalRequest(say=sentence), scene=folder / "scene.yaml", naming=True, out=folder / "run"
    ) as run:
        run.execute()
    return run.report


def test_an_unknown_noun_brings_the_model_in_for_both_cameras_and_a_replay_does_not(model, tmp_path):
    report = execute(tmp_path, "put the tea in the tray")
    assert [step["directive"] for step in report["steps"]] == ["place(tea, in=blue tray)"]
    assert np.allclose(report["truth"]["tea"][:2], (0.5, 0.18), atol=0.04)
    calls = model.calls
    assert replay(tmp_path / "run").identical
    assert model.calls == calls <= 2


def test_words_that_geometry_knows_leave_the_model_out(model, tmp_path):
    assert (execute(tmp_path, "put the red block in the basket")["status"], model.calls) == ("success", 0)


def test_a_close_call_is_settled_by_a_closer_look(model, tmp_path):
    model.scores = [(-1.0, -0.7, -9)] * 2 + [(2, -5, -9)]
    report = execute(tmp_path, "put the tea in the tray")
    assert records(tmp_path / "run", "intent")[0]["label"].startswith("look at")
    assert np.allclose(report["truth"]["tea"][:2], (0.5, 0.18), atol=0.045)


def test_a_close_call_that_no_look_settles_is_asked_about_and_nothing_is_touched(model, tmp_path):
    model.scores = [(-1.0, -0.7, -9)]
    report = execute(tmp_path, "put the tea in the tray")
    assert (report["status"], report["steps"]) == ("failure", [])
    assert "fits several objects" in report["reason"]
