"""``robostream ask`` on a run, on frames, and with a model."""

import json
from pathlib import Path

import pytest
from PIL.Image import Image
from typer.testing import CliRunner

from robostream_bt import InputError, ask, run
from robostream_bt.cli.app import build_app
from robostream_bt.models.chat import Reply

REAL = Path(__file__).parents[3] / "shared" / "data" / "rgbd"
SCENE = """format: 1
objects:
  - {name: cube, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.5, 0.1]}
  - {name: cup, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.5, -0.1]}
"""


@pytest.fixture(scope="module")
def covered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    (folder / "scene.yaml").write_text(SCENE)
    assert (
        run(goal="covers(cup, red cube)", scene=folder / "scene.yaml", out=folder / "run").status == "success"
    )
    return folder / "run"


def command(*words):
    done = CliRunner().invoke(build_app(), ["ask", *map(str, words), "--json"], catch_exceptions=False)
    return json.loads(done.stdout)


def test_a_run_remembers_what_its_last_frame_cannot_show(covered):
    remembered = command("What is under the cup?", covered)
    assert (remembered["value"], remembered["remembered"], remembered["source"]) == (
        ["red cube"],
        True,
        "graph",
    )
    assert remembered["objects"][0]["position"] == pytest.approx([0.5, 0.1, 0.02], abs=0.006)
    assert command(max((covered / "frames").glob("?????")), "What is under the cup?")["status"] == "unknown"


def test_an_earlier_moment_is_named_by_flag_or_in_words(covered):
    assert command(covered, "Is the red cube visible?", "--step", 0)["value"] is True
    assert ask(covered, "Was the red cube visible after step 1?").value is False
    with pytest.raises(InputError, match="no step 7"):
        ask(covered, "Where is the cup?", step=7)


def test_a_scene_file_is_looked_at_by_the_simulator(covered):
    found = command(
        "--scene",
        covered.parent / "scene.yaml",
        "How tall is the cup?",
        "--option",
        "4 cm",
        "--option",
        "7 cm",
    )
    assert (found["value"], found["unit"], found["choice"]) == (pytest.approx(0.07, abs=0.003), "m", "B")


def test_a_source_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: it does not exist"):
        command(tmp_path / "nowhere", "Where is the cup?")


@pytest.mark.skipif(not REAL.is_dir(), reason="the real frames are not here")
def test_a_real_frame_needs_no_calibration():
    frame = REAL / "learn12-color.png", REAL / "learn12-depth.png", "--camera", REAL / "camera.json"
    assert command(*frame, "Is the left box shorter than the right box?")["value"] is True
    assert command(*frame, "How far is the left box from the robot?")["status"] == "unknown"


def test_a_model_gets_only_what_the_graph_cannot_read_with_the_picture_and_the_graph(covered, monkeypatch):
    heard = []

    class Model:
        def ask(self, question):
            heard.append(question)
            return Reply('{"review": "", "answer": "to hide it", "choice": "b", "objects": ["#1", "#9"]}')

    monkeypatch.setattr("robostream_bt.api.questions.open_model", lambda settings: Model())
    assert (ask(covered, "What is under the cup?").source, heard) == ("graph", [])
    found = ask(covered, "Why is the cup there? A. by chance B. to hide the cube")
    assert (found.source, found.choice, [thing.id for thing in found.objects]) == ("endpoint", "B", ["#1"])
    assert found.text.startswith("The model says, unchecked")
    assert '"name": "red cube", "state": "hidden"' in heard[0].text
    assert any(isinstance(part, Image) for part in heard[0].parts)


def test_help_shows_no_python_types():
    assert "<" not in CliRunner().invoke(build_app(), ["ask", "--help"]).output


def test_a_mug_that_stands_open_is_seen_to_be_empty():
    kitchen = Path(__file__).parents[2] / "examples" / "kitchen.scene.yaml"
    assert command("--scene", kitchen, "Is the mug empty?")["value"] is True
