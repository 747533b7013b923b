"""What a new user gets wrong is refused with what to do next."""

import os
import shlex
from pathlib import Path

import pytest

from robostream_bt.errors import InputError

FILES = {
    "unversioned.yaml": "objects: []",
    "unit.yaml": "format: 1\nplaces: [{name: a, at: [50cm, 0]}]",
    "number.yaml": "format: 1\nplaces: [{name: a, at: 0.5}]",
    "open.yaml": "places: [",
    "pick.xml": '<root BTCPP_format="4"><BehaviorTree ID="A"><Pick object="a"/></BehaviorTree></root>',
    "own.xml": '<root BTCPP_format="4"><BehaviorTree ID="A"><Zzyzx/></BehaviorTree></root>',
}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("run", "Try 'robostream run tower-three'"),
        ("run tower-tree", r"did you mean 'tower-three'\? 'robostream tasks' lists the tasks$"),
        ("run 'stack the cubes'", "write --say 'stack the cubes'"),
        ("run 'on(a, b)'", r"write --goal 'on\(a, b\)'"),
        ("run scene.yaml", "give a scene with --scene"),
        ("run --goal 'stack the cubes'", "in English with --say"),
        ("run --goal 'on(a, b'", "a closing bracket is missing"),
        ("run --goal-depth depth.png", "goes with --goal-image"),
        ("run pick.xml", "give --scene FILE.*For a real arm, give --backend ros"),
        ("run pick.xml --scene tower-three", "is a task, not a scene file"),
        ("run pick.xml --scene nope.yaml", "nope.yaml: .*does not exist; check the path"),
        ("run own.xml", "load it with --plugin"),
        ("run tower-three --robot my.urdf", "'my.urdf'; check the path"),
        ("run tower-three --out pick.xml", "this is a file; give --out a folder"),
        ("run tower-three --cell .", "this is a folder"),
        ("run pick.xml --scene unversioned.yaml", "start the file with the line 'format: 1'"),
        ("run tower-three --cell unit.yaml", "expected a number with no unit, not '50cm'"),
        ("run tower-three --cell number.yaml", "at: expected a list"),
        ("run tower-three --cell open.yaml", "check the brackets"),
        ("run tower-three --motion ompl", "installed motion planners; choose from builtin"),
        ("run tower-three --plugin nope.py", "plugin: there is no such file"),
        ("dry-run pick.xml", r'give --leaves a JSON file with \{"Pick": \["SUCCESS"\]\}'),
        ("explain .", "not a run's directory.*that 'robostream run' prints"),
    ],
)
def test_the_error_says_what_to_do(robostream, line, advice):
    for name, text in FILES.items():
        Path(name).write_text(text)
    with pytest.raises(InputError, match=advice):
        robostream(*shlex.split(line))


@pytest.mark.parametrize(
    "line", ["resume {}", "control {} pause", "inspect {}", "replay {}", "export {} a.gif"]
)
@pytest.mark.parametrize("wrong", ["runs", "nope", "runs/a/journal.jsonl"])
def test_what_is_no_run_gets_the_run_that_was_likely_meant(robostream, line, wrong):
    for name, time in (("a", 2000), ("b", 1000)):
        Path("runs", name).mkdir(parents=True)
        Path("runs", name, "journal.jsonl").touch()
        os.utime(Path("runs", name, "journal.jsonl"), (time, time))
    with pytest.raises(InputError, match=r" runs/a$"):
        robostream(*line.format(wrong).split())


def test_words_without_quotes_are_refused(robostream):
    done = robostream("run", "--say", "stack", "all", "the", "cubes")
    assert done.exit_code == 2
    assert "Put quotes" in done.stderr


def test_an_example_is_checked_by_its_name(robostream):
    assert "0 errors" in robostream("check", "hanoi").stdout
