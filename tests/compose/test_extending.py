"""A user's skill and node, as the shipped example declares them."""

import json
import sys

import pytest

from compose.support import EXAMPLES, apart, document
from robostream_bt import InputError
from robostream_bt.catalogue import load_skills, node_registry
from robostream_bt.engine import check_tree, palette_xml
from robostream_bt.executive import Executive
from robostream_bt.goals import bind, parse_goal
from robostream_bt.models.chat import Reply
from robostream_bt.planning import find_plan
from robostream_bt.robot import BackendOptions, load_robot
from robostream_bt.settings import Settings
from robostream_sim.embedded.backend import open_backend
from worlds import world_of

PLUGIN, SCENE = str(EXAMPLES / "lining_up.py"), EXAMPLES / "row.scene.yaml"
NODE = """\
from robostream_bt import RobotCondition

class DoorClosed(RobotCondition):
    def check(self):
        return True
"""


def test_they_are_xml_tags_only_with_the_plugin():
    counts = [len(check_tree(EXAMPLES / "row.xml", node_registry(plugins))) for plugins in ([], [PLUGIN])]
    assert counts == [2, 0]


def test_they_are_in_the_palette():
    palette = palette_xml(node_registry([PLUGIN]))
    assert '<Action ID="LineUp">' in palette
    assert '<Condition ID="IsLowerThan">' in palette


def test_search_uses_the_skill_and_follows_its_remedy():
    world = world_of("red cube", ("green cube", "red cube"), "yellow cube", "pink cube", "blue cube")
    skills = {name: skill for name, skill in load_skills([PLUGIN]).items() if name != "place_beside"}
    plan = find_plan(world, bind(parse_goal("near(blue cube, green cube)"), world).stages, skills)
    assert [directive.skill.name for directive in plan] == ["place_on", "line_up"]


def test_a_model_is_offered_the_skill_and_may_choose_it():
    questions = []

    class Model:
        def ask(self, question):
            questions.append(question)
            directive = {"skill": "line_up", "object": "green cube", "with": "red cube"}
            return Reply(json.dumps({"directive": directive}))

    backend = open_backend(BackendOptions(load_robot("panda"), SCENE))
    executive = Executive(backend, Settings(planner="endpoint", plugins=(PLUGIN,)), model=Model())
    (step,) = executive.achieve("near(green cube, red cube)").steps
    assert "line_up" in questions[0].system
    assert "line_up" in json.dumps(questions[0].schema)
    assert (step.directive, step.source) == ("line_up(green cube, with=red cube)", "endpoint")


def test_the_example_makes_its_row_in_the_simulator(execute):
    outcome = execute(EXAMPLES / "row.xml", scene=SCENE, plugins=[PLUGIN])
    ends = sorted((outcome.truth["green"], outcome.truth["blue"]), key=lambda pose: pose[1])
    assert [step.source for step in outcome.result.steps] == ["tree", "search"]
    assert max(map(apart, ends, [(0.55, -0.06), (0.55, 0.06)])) < 0.006


def test_an_installed_package_needs_no_flag(write, tmp_path, monkeypatch):
    (tmp_path / "shop-1.dist-info").mkdir()
    write("shop-1.dist-info/METADATA", "Name: shop\nVersion: 1\n")
    groups = "[robostream.skills]\nshop = shop:LINE_UP\n[robostream.nodes]\nshop = shop:IsLowerThan\n"
    write("shop-1.dist-info/entry_points.txt", groups)
    write("shop.py", (EXAMPLES / "lining_up.py").read_text())
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert {"LineUp", "IsLowerThan"} <= node_registry().classes.keys()
    finally:
        del sys.modules["shop"]


def test_a_plugin_is_imported_once(play, write, capsys):
    plugin = write("door.py", f"print('imported')\n{NODE}")
    play("<DoorClosed/>", plugins=[plugin, "door.py"])
    assert capsys.readouterr().out == "imported\n"


def test_a_py_trees_behaviour_in_a_plugin_is_a_tag(write):
    plugin = write("lamp.py", "import py_trees\nclass Lamp(py_trees.behaviours.Success): ...\n")
    assert check_tree(write("tree.xml", document("<Lamp/>")), node_registry([str(plugin)])) == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\nx.y\n", r"mine.py:2: cannot load the plugin: AttributeError"),
        ("x = 1\n", "declares no Skill and no node"),
        (NODE.replace("def check", "def test"), r"DoorClosed must override check\(\)"),
        (NODE.replace("DoorClosed", "PlaceOn"), "'PlaceOn' is already registered"),
    ],
)
def test_a_faulty_plugin_is_refused_with_its_cause(write, source, message):
    with pytest.raises(InputError, match=message):
        node_registry([str(write("mine.py", source))])
