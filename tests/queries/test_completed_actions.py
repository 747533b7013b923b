"""What leaves no mark on the scene, and how things lie, are kept in the journal for later questions."""

import pytest
from typer.testing import CliRunner

from robostream_bt import ask, run
from robostream_bt.cli.app import build_app

SCENE = """format: 1
objects:
  - {name: red, shape: button, size: [0.06, 0.06, 0.03], color: red, at: [0.50, 0.16]}
  - {name: blue, shape: button, size: [0.05, 0.05, 0.025], color: blue, at: [0.40, -0.16]}
  - {name: can, shape: cylinder, size: [0.04, 0.04, 0.08], color: green, at: [0.56, 0], pitch: 90, yaw: 90}
"""


@pytest.fixture(scope="module")
def pressed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pressed")
    (folder / "scene.yaml").write_text(SCENE)
    done = run(goal="pressed(red button)", scene=folder / "scene.yaml", out=folder / "run")
    assert done.status == "success"
    return folder / "run"


def explained(*words):
    return CliRunner().invoke(build_app(), ["explain", *map(str, words)], catch_exceptions=False).stdout


def test_a_run_knows_which_button_it_has_pressed_and_since_when(pressed):
    assert ask(pressed, "Is the red button pressed?").value is True
    assert ask(pressed, "Was the blue button pressed?").value is False
    assert ask(pressed, "Is the red button pressed?", step=0).value is False


def test_one_frame_does_not_show_a_press(pressed):
    assert ask(max((pressed / "frames").glob("?????")), "Is the red button pressed?").status == "unknown"


def test_an_explanation_tells_of_the_press_and_of_how_an_object_lies(pressed):
    assert "pressed it" in explained(pressed, "red button")
    assert "pressed it" not in explained(pressed, "blue button")
    assert "lying" in explained(pressed, "green cylinder")
