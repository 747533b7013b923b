import json
import re
from pathlib import Path

import pytest

from robostream_bt.catalogue import EXAMPLES, node_registry
from robostream_bt.errors import InputError
from robostream_bt.nodes import NODES

PLUGIN = Path(__file__).parents[2] / "examples" / "lining_up.py"


def groups(output):
    found = re.findall(r"^(\S.*)\n((?:  .*\n)+)", output, re.MULTILINE)
    return {title: re.findall(r"^  (\w+)", rows, re.MULTILINE) for title, rows in found}


def listed(output):
    return [node for nodes in groups(output).values() for node in nodes]


def test_it_leaves_out_the_executives_own_nodes_and_trees(robostream):
    output = robostream("nodes").stdout
    assert {"Choose", "Act", *(node.node_id for node in NODES)}.isdisjoint(listed(output))
    assert "--all" in output


def test_it_lists_every_node_that_an_example_uses(robostream):
    text = "".join(path.read_text() for path in EXAMPLES.glob("*.xml"))
    known = {model.node_id for model in node_registry().models()}
    used = set(re.findall(r'<(?:SubTree ID=")?(\w+)', text)) & known
    assert "PlaceOnWithRetries" in used
    assert used <= set(listed(robostream("nodes").stdout))


def test_all_lists_each_node_once(robostream):
    everything = sorted(model.node_id for model in node_registry().models())
    assert sorted(listed(robostream("nodes", "--all").stdout)) == everything


def test_a_users_own_come_first(robostream):
    first, second, *_ = groups(robostream("nodes", "--plugin", PLUGIN).stdout).items()
    assert first == ("Your own", ["IsLowerThan", "LineUp"])
    assert "Achieve" in second[1]


def test_an_internal_node_is_still_shown_by_name_in_json_and_in_the_palette(robostream):
    assert "clearance" in robostream("nodes", "RunSkill").stdout
    nodes = {node["id"]: node for node in json.loads(robostream("nodes", "--json").stdout)["nodes"]}
    assert (nodes["RunSkill"]["internal"], nodes["PlaceOn"]["internal"]) == (True, False)
    robostream("nodes", "--palette", "palette.xml")
    assert 'ID="RunSkill"' in Path("palette.xml").read_text()


def test_a_wrong_name_gets_the_nearest_and_no_list(robostream):
    with pytest.raises(InputError, match=r"did you mean 'PlaceOn'\? 'robostream nodes' lists them$"):
        robostream("nodes", "placeon")
