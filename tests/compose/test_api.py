"""The Python API, and ``robostream run`` on tree files."""

import json
import runpy
import subprocess
import sys

import pytest
from py_trees.behaviours import Success
from py_trees.composites import Selector
from typer.testing import CliRunner

import robostream_bt
from compose.support import EXAMPLES, document
from robostream_bt import Holds, InputError, plugins, run
from robostream_bt.catalogue import examples, node_registry
from robostream_bt.cli import run as run_command
from robostream_bt.cli.app import build_app
from robostream_sim.benchmark.suites import SUITES, TASKS

TWO_TREES = """<root BTCPP_format="4">
<BehaviorTree ID="Good"><AlwaysSuccess/></BehaviorTree>
<BehaviorTree ID="Bad"><AlwaysFailure/></BehaviorTree>
</root>"""


def command(*arguments, typed=None):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), typed, catch_exceptions=False)


def test_importing_the_package_does_not_import_numpy():
    code = "import sys, robostream_bt; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_tag_is_a_class_of_the_package():
    tags = ["Sequence", "Achieve", "Look", "PlaceOn", "Cover", "Withdraw", "ForEachObject"]
    assert set(tags) <= node_registry().classes.keys()
    assert [getattr(robostream_bt, tag).node_id for tag in tags] == tags


def test_a_goal_runs_in_one_call_and_writes_nothing(scene, tmp_path):
    assert run(goal="on(green cube, red cube)", scene=scene).verified == "observed"
    assert list(tmp_path.iterdir()) == [scene]


def test_the_python_example_runs():
    result = runpy.run_path(str(EXAMPLES / "python_tree.py"))["result"]
    assert (result.status, [step.source for step in result.steps]) == ("success", ["tree", "search"])


def test_py_trees_behaviours_are_set_up_ticked_and_shut_down(scene):
    calls = []

    class Lamp(Success):
        def setup(self):
            calls.append("setup")

        def initialise(self):
            calls.append("tick")

        def shutdown(self):
            calls.append("shutdown")

    run(Selector("either", False, [Holds(relation="clear(red cube)"), Lamp("lamp")]), scene=scene)
    assert calls == ["setup", "tick", "shutdown"]


def test_a_misspelt_setting_is_refused():
    with pytest.raises(InputError, match="did you mean 'seed'"):
        run("hanoi", sead=3)


@pytest.mark.parametrize("line", ['<PlaceOnn object="a" on="b"/>', '<Holds relation="clear({part})"/>'])
def test_a_bad_tree_is_refused_before_a_backend_or_a_directory_exists(write, tmp_path, monkeypatch, line):
    groups, load = [], plugins.load
    monkeypatch.setattr(plugins, "load", lambda group, name: groups.append(group) or load(group, name))
    with pytest.raises(InputError, match=r"tree\.xml:2: "):
        command("run", write("tree.xml", document(line)), "--out", tmp_path / "out")
    assert "backends" not in groups
    assert not (tmp_path / "out").exists()


def test_a_main_trees_required_port_must_be_set(write):
    model = '<TreeNodesModel><SubTree ID="Main"><input_port name="part"/></SubTree></TreeNodesModel></root>'
    with pytest.raises(InputError, match="give --set part=VALUE"):
        run(write("tree.xml", document('<Tell message="{part}"/>').replace("</root>", model)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blackboard": {"quiet_msec": "soon"}}, "msec of WaitForChange: expected whole milliseconds"),
        ({"blackboard": {"towr": "clear(red cube)"}}, "does not use it; did you mean 'tower'"),
        ({"goal": "clear(red cube)"}, "'goal' is given, but the tree does not use it"),
    ],
)
def test_a_value_that_the_tree_cannot_use_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run("keep-tower", **options)


def test_set_fills_the_blackboard(write, scene):
    tree = write("tree.xml", document('<Holds relation="on({top} cube, red cube)"/>'))
    report = json.loads(command("run", tree, "--scene", scene, "--set", "top=green", "--json").stdout)
    assert report["status"] == "success"


def test_main_chooses_among_several_trees(write, scene):
    assert command("run", write("two.xml", TWO_TREES), "--scene", scene, "--main", "Bad").exit_code == 1


def test_several_trees_are_listed_where_nobody_can_choose(write):
    with pytest.raises(InputError, match="choose one of Good, Bad with --main"):
        command("run", write("two.xml", TWO_TREES))


def test_several_trees_are_offered_at_a_terminal(write, scene, monkeypatch):
    monkeypatch.setattr(run_command, "has_terminal", lambda: True)
    result = command("run", write("two.xml", TWO_TREES), "--scene", scene, typed="Good\n")
    assert ("Bad" in result.stderr, result.exit_code) == (True, 0)


def test_tasks_lists_every_example_and_every_suite_with_its_tasks():
    listed = command("tasks").stdout.split()
    assert [name for name in (*examples(), *SUITES, *TASKS) if name not in listed] == []
