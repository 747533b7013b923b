"""A whole run with a mesh in its cell file."""

import json
import math
import shutil

import pytest

from meshes import SHAPES, mesh_of
from robostream_bt import ask, open_run, replay, resume
from robostream_bt.geometry import Pose
from robostream_bt.geometry.pose import wrap
from robostream_bt.runs.journal import read_journal

SCENE = """format: 1
objects:
  - name: it
    shape: parts
    color: orange
    at: [0.5, 0.05]
    yaw: 20
    parts:
      - {shape: box, size: [0.08, 0.04, 0.014], at: [0, 0, 0.007]}
      - {shape: box, size: [0.014, 0.04, 0.036], at: [-0.033, 0, 0.032]}
"""


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """A run that is halted as its step begins, and resumed when the user's mesh and cell file are gone."""
    folder = tmp_path_factory.mktemp("meshes")
    (own := folder / "own").mkdir()
    mesh_of(SHAPES["bracket"]).apply_scale(1000).export(own / "bracket.stl")
    (own / "cell.yaml").write_text("objects: [{name: shelf bracket, mesh: bracket.stl, units: mm}]")
    (folder / "scene.yaml").write_text(SCENE)
    given = {"scene": folder / "scene.yaml", "cell": own / "cell.yaml", "out": folder / "run"}
    with open_run(goal="points(shelf bracket, left)", **given) as run:
        run.executive.journal.subscribe(lambda record: record["type"] == "intent" and run.executive.halt())
        assert run.execute().status == "halted"
    shutil.rmtree(own)
    assert resume(folder / "run").status == "success"
    return folder / "run"


def test_the_meshs_front_is_turned_where_the_goal_says(directory):
    true = Pose.from_list(json.loads((directory / "result.json").read_text())["truth"]["it"])
    assert abs(wrap(math.atan2(true.rotation[1, 0], true.rotation[0, 0]) + math.pi / 2)) < math.radians(15)


def test_it_has_the_catalogues_name_at_every_look(directory):
    scenes = [record for record in read_journal(directory) if record["type"] == "scene"]
    assert {thing["name"] for scene in scenes for thing in scene["things"]} == {"shelf bracket"}
    assert ask(directory, "which way does the shelf bracket point?").value == "left"


def test_the_run_replays_from_its_own_copy_of_the_mesh(directory):
    assert replay(directory).identical
