"""The wrist camera finds what the fixed one cannot, and the run's record bears that."""

import pytest

from robostream_bt import replay
from robostream_bt.inspector.export import export_run
from robostream_bt.runs.explanation import explain
from runs.support import fault, outcomes, record_run, records

SCENE = """\
format: 1
objects:
  - {name: screen, shape: box, size: [0.09, 0.12, 0.12], color: purple, at: [0.60, 0.05]}
  - {name: hidden, shape: box, size: [0.03, 0.03, 0.03], color: orange, at: [0.50, 0.055]}
  - {name: target, shape: marker, size: [0.08, 0.08, 0.001], color: green, at: [0.48, -0.18]}
"""
GOAL = "on(orange cube, green marker)"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("close")
    return folder / "run", record_run(folder, goal=GOAL, scene=SCENE)


def test_what_is_behind_something_too_wide_to_lift_is_found_and_fetched(found):
    folder, run = found
    assert records(folder, "intent")[0]["label"] == "look at purple block"
    assert (outcomes(run), fault(run, "on(hidden, target)")) == (["ok"], None)


def test_the_run_is_replayed_explained_and_exported(found, tmp_path):
    folder, _ = found
    assert replay(folder).identical
    assert "green marker" in str(explain(folder, "orange cube"))
    assert export_run(folder, tmp_path / "run.mcap") == []


def test_the_hand_does_not_go_to_look_against_the_operators_word(tmp_path):
    asked = []
    run = record_run(
        tmp_path, goal=GOAL, scene=SCENE, approve=True, operator=lambda text, _: asked.append(text) or "no"
    )
    assert sum("look at" in text for text in asked) == 1
    assert (run.report["status"], records(tmp_path / "run", "intent")) == ("failure", [])
