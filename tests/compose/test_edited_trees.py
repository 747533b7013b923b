"""Trees as editors save them, and nodes as people write them."""

import py_trees
import pytest

from compose.support import document
from robostream_bt import Routine, engine
from robostream_bt.catalogue import node_registry
from robostream_bt.engine import Status
from robostream_bt.errors import InputError

EDITED = """<root BTCPP_format="4" main_tree_to_execute="Main" _zoom="2">
  <BehaviorTree ID="Main" _pinned="true">
    <Sequence _collapsed="false" _color="red">
      <Script code="part := &quot;Ann's cube&quot;"/>
      <ScriptCondition code="part == &quot;Ann's &quot; .. 'cube'"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Draft"><WipeTheLens/></BehaviorTree>
</root>"""


def test_an_editors_attributes_double_quotes_and_an_unused_tree_do_not_stop_a_run(write):
    assert engine.Tree(engine.load_tree(write("tree.xml", EDITED), node_registry())).tick() is Status.SUCCESS


def test_an_unknown_node_is_a_warning_in_an_unused_tree_and_an_error_in_the_one_that_runs(write):
    file = write("tree.xml", EDITED)
    assert [(one.line, one.severity) for one in engine.check_tree(file, node_registry())] == [(8, "warning")]
    with pytest.raises(InputError, match="unknown node 'WipeTheLens'"):
        engine.load_tree(file, node_registry(), "Draft")


@pytest.mark.parametrize("name", ["_skipif", "_skip_if", "_onSucess", "_whiel", "_autoRemap"])
def test_a_misspelt_condition_is_not_taken_for_an_editors_attribute(write, name):
    with pytest.raises(InputError, match=f"no port '{name}'"):
        engine.load_tree(write("tree.xml", document(f'<AlwaysSuccess {name}="true"/>')), node_registry())


def test_a_dry_run_goes_once_through_a_loop_over_objects(write):
    loop = """<ForEachObject description="cube" object="{part}"><Sequence>
      <ScriptCondition code="part == ''"/><PlaceOn object="{part}" on="table"/>
    </Sequence></ForEachObject>"""
    leaves = engine.Leaves({"PlaceOn": [Status.RUNNING, Status.SUCCESS]})
    done = engine.dry_run(write("tree.xml", document(loop)), node_registry(), leaves)
    assert (done.status, done.trace) == (Status.SUCCESS, ["PlaceOn:RUNNING", "PlaceOn:SUCCESS"])


class AsksASensor(Routine):
    def run(self):
        yield from self.context.inbox.fetch("sensor", lambda: True)
        return py_trees.common.Status.SUCCESS


def test_a_routine_may_return_a_status_of_py_trees(execute, scene):
    assert execute(AsksASensor(), scene=scene).result.status == "success"


def test_a_timeout_runs_out_over_a_tree_that_only_ever_waits_for_jobs(execute, scene):
    restless = engine.ReactiveSequence(AsksASensor(), engine.Sleep(msec=60_000))
    outcome = execute(engine.Timeout(restless, msec=500), scene=scene)
    assert outcome.result.status == "failure"
    assert outcome.records[-1]["time"] < 5
