"""Real runs, each made once."""

import json
import shutil
from functools import cache

import pytest

from robostream_bt import api

OBJECTS = """format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.5, 0.15]}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.5, -0.15]}
  - {name: cup, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.45, -0.02]}
  - {name: roof, shape: prism, size: [0.05, 0.04, 0.03], color: yellow, at: [0.38, -0.25]}
"""
COVER, STACK = '<Cover object="red cube" with="brown cup"/>', '<PlaceOn object="red cube" on="blue cube"/>'
#: For each run, its disturbance, and its goal or its tree's lines.
RUNS = {
    "slid": ("{after_step: 1, move: cup, to: [0.6, 0.0]}", [COVER, "<Look/>", STACK]),
    "toppled": (
        "{after_step: 1, topple: red}",
        [STACK, "<Look/>", '<Holds relation="on(red cube, blue cube)"/>'],
    ),
    "missed": ("{during_step: 1, miss: true}", [STACK]),
    "taken": ("{during_step: 1, move: blue, to: [0.8, 0.55]}", "on(red cube, blue cube)"),
    "dropped": ("{during_step: 1, drop: true}", "on(red cube, blue cube)"),
    "impossible": ("", "on(red cube, yellow roof)"),
    "too wide": (
        "",
        ['<PlaceOn object="red cube" on="table"/>', '<Cover object="brown cylinder" with="blue cup"/>'],
    ),
}


@pytest.fixture(scope="session")
def scene_file(tmp_path_factory):
    def write(disturbance=""):
        path = tmp_path_factory.mktemp("run") / "scene.yaml"
        path.write_text(f"{OBJECTS}disturbances: [{disturbance}]\n")
        return path

    return write


@pytest.fixture(scope="session")
def recorded(scene_file):
    @cache
    def run(name):
        disturbance, task = RUNS[name]
        scene = scene_file(disturbance)
        tree, out = scene.with_name("tree.xml"), scene.with_name("run")
        if isinstance(task, str):
            api.run(goal=task, scene=scene, out=out)
        else:
            lines = ['<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence name="job">', *task]
            tree.write_text("\n".join([*lines, "</Sequence></BehaviorTree></root>"]))
            api.run(tree, scene=scene, out=out)
        return out

    return run


@pytest.fixture
def edited(recorded, tmp_path):
    """A copy of a run, whose list of records has passed through ``edit``."""

    def copy(name, edit=lambda records: records):
        out = shutil.copytree(recorded(name), tmp_path / "copy")
        records = edit([json.loads(line) for line in (out / "journal.jsonl").read_text().splitlines()])
        (out / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return out

    return copy
