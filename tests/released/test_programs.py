"""Programs and commands that follow the docs and examples of release 0.1.0 still work."""

import json
import pkgutil
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import typer

import robostream_bt
from released.support import RELEASED
from robostream_bt import Output, Routine, Status, open_run, run
from robostream_bt.cli.app import build_app
from robostream_bt.robot import load_robot
from robostream_sim.conformance import CHECKS

COMMANDS = [shlex.split(line)[1:] for line in (RELEASED / "docs/commands.txt").read_text().splitlines()]
#: Those that the docs name in their text, or in a listing that needs a model. The rest are run below.
NAMES = """
robostream_bt:Answer robostream_bt:ComponentError robostream_bt:GoalRequest robostream_bt:InputError
robostream_bt:Replay robostream_bt:Result robostream_bt:Run robostream_bt:open_resume robostream_bt:resume
robostream_bt:skill_node robostream_bt:Control robostream_bt:Decorator robostream_bt:Macro
robostream_bt.cameras.realsense:RealSenseCamera.capture robostream_bt.engine:NodeError
robostream_bt.engine:Adapter robostream_bt.executive:Executive.command
robostream_bt.goals.picture:read_picture robostream_bt.goals.picture:draw_reading
robostream_bt.goals.picture:ForeignPicture robostream_bt.models.vision:open_perceiver
robostream_bt.models.vision:OpenPerceiver.identify robostream_bt.perception:BlindFrame
robostream_bt.planning:Skill robostream_bt.settings:Settings robostream_sim.conformance:Suite.require
robostream_sim.drives:ArmDrive robostream_sim.drives:GripperDrive
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_is_where_the_docs_said(name):
    assert callable(pkgutil.resolve_name(name))


def test_every_command_line_is_still_taken():
    group = typer.main.get_command(build_app())
    for name, *arguments in COMMANDS:
        group.commands[name].make_context(name, arguments)  # raises on an unknown option or a bad value


def test_every_task_is_still_there(robostream):
    listed = robostream("tasks").stdout.split()
    asked = {words[1] for words in COMMANDS if words[0] == "run" and re.fullmatch(r"\w[\w-]*", words[1])}
    assert asked - set(listed) == set()


def test_every_node_keeps_its_tag_its_class_and_its_ports(robostream):
    robostream("nodes", "--palette", "palette.xml")
    models = ElementTree.parse("palette.xml").find("TreeNodesModel")
    ports = {node.get("ID"): {port.get("name") for port in node} for node in models}
    for tag, *names in map(str.split, Path("docs/nodes.txt").read_text().splitlines()):
        assert set(names) <= ports[tag], tag
    assert robostream_bt.Cover(object="red cube", with_="cup").name == "Cover"


def test_a_tree_built_in_python(here):
    result = runpy.run_path("examples/python_tree.py")["result"]
    assert (result.status, result.verified, result.exit_status) == ("success", "observed", 0)
    assert [step.directive for step in result.steps] == [
        "place(green cube, on=red cube)",
        "place(blue cube, on=green cube)",
    ]


def test_the_python_apis_listings(here, monkeypatch, capsys):
    """They only plan, as the test above has moved the arm in the same way."""
    monkeypatch.setenv("ROBOSTREAM_PLAN_ONLY", "1")
    assert runpy.run_path("docs/python-api-1.py")["result"].status == "halted"
    watched = runpy.run_path("docs/python-api-2.py")
    assert watched["result"].status == "halted"
    assert str(watched["run"].report["truth"]) in capsys.readouterr().out


def test_a_run_is_watched_and_halted(here):
    with open_run(goal="on(green cube, red cube)", scene="examples/row.scene.yaml") as opened:
        executive = opened.executive
        executive.journal.subscribe(lambda record: record["type"] == "step" and executive.halt())
        executive.command("resume")
        result = opened.execute()
    assert (result.status, [step.outcome for step in result.steps]) == ("halted", ["halted"])


def test_a_users_skill_and_node(robostream):
    command = next(words for words in COMMANDS if "--plugin" in words)
    result = json.loads(robostream(*command, "--json").stdout)
    assert [step["directive"].partition("(")[0] for step in result["steps"]] == ["line_up", "line_up"]
    for cube in ("green", "blue"):
        assert abs(result["truth"][cube][1] - result["truth"]["red"][1]) == pytest.approx(0.06, abs=0.006)


def test_a_users_routine_fetches_from_a_device(here):
    given = {"Routine": Routine, "Output": Output, "Status": Status}
    node = runpy.run_path("docs/extending-3.py", given | {"scale": SimpleNamespace(read=lambda: 12.5)})
    weighed = robostream_bt.ScriptCondition(code="grams == 12.5")
    tree = robostream_bt.Sequence(node["ReadScale"](grams="{grams}"), weighed)
    assert run(tree, scene="examples/row.scene.yaml").status == "success"


def test_a_users_backend_with_one_camera_conforms(robostream):
    checks = ["members", "frame", "deprojection", "halt"]
    command = ("check-backend", "--module", "examples/small_backend.py", *checks, "--json")
    found = json.loads(robostream(*command).stdout)["checks"]
    assert {check["name"]: check["status"] for check in found} == dict.fromkeys(checks, "passed")


def test_a_users_backend_runs_a_goal_and_a_users_tests(here, monkeypatch):
    module = runpy.run_path("examples/small_backend.py")
    monkeypatch.setitem(sys.modules, "my_package.backend", SimpleNamespace(**module))
    assert "test_conforms" in runpy.run_path("docs/backends-1.py")
    assert "grasp" in CHECKS
    options = SimpleNamespace(resume=False, scene="examples/row.scene.yaml", seed=0)
    options.robot = load_robot("panda")
    result = run(goal="on(green cube, red cube)", connected=module["open_backend"](options), out="run")
    assert (result.status, result.verified) == ("success", "observed")


def test_the_perception_listing(here, capsys):
    shutil.copytree("runs/finished/frames/00001", here, dirs_exist_ok=True)
    runpy.run_path("docs/perception-1.py")
    lines = capsys.readouterr().out.splitlines()
    assert {"red cube", "blue cube", "green tray"} < {line.partition(" [")[0] for line in lines}
    assert float(lines[-1]) > 0.8  # the share of the first object that is seen where it was expected


def test_the_engine_alone(robostream, capsys):
    shutil.copy("docs/tree-format-1.xml", "fetch.xml")
    gripped = []
    job = SimpleNamespace(done=lambda: True)
    cell = SimpleNamespace(door_closed=True, grip=lambda part: gripped.append(part) or job, wait=lambda: None)
    runpy.run_path("docs/tree-format-1.py", {"cell": cell})
    assert gripped == ["bolt"]
    leaves = {"DoorClosed": ["SUCCESS", "FAILURE", "SUCCESS"], "Grip": ["RUNNING", "SUCCESS"]}
    Path("leaves.json").write_text(json.dumps(leaves))
    assert "SUCCESS after 2 ticks." in robostream("dry-run", "fetch.xml", "--leaves", "leaves.json").stdout


def test_the_tutorials_tree_builds_its_tower(robostream):
    command = ("run", "docs/tutorial-2.xml", "--scene", "docs/tutorial-1.yaml", "--json")
    truth = json.loads(robostream(*command).stdout)["truth"]
    assert [truth[name][2] for name in "bca"] == pytest.approx([0.025, 0.07, 0.105], abs=0.002)


def test_the_docs_other_trees_pass_the_check(robostream):
    tree = Path("docs/nodes-1.xml").read_text()
    Path("slot.xml").write_text(f'<root BTCPP_format="4"><BehaviorTree ID="A">{tree}</BehaviorTree></root>')
    robostream("check", "slot.xml", "docs/tutorial-1.xml")


def test_questions_about_a_scene_and_a_snapshot(robostream):
    robostream("snapshot", "--scene", "examples/row.scene.yaml", "--out", "look")
    assert json.loads(robostream("ask", "look/", "how many cubes are there?", "--json").stdout)["value"] == 3
    command = next(words for words in COMMANDS if words[:2] == ["ask", "--scene"])
    assert json.loads(robostream(*command, "--json").stdout)["status"] == "answered"
