"""The shipped loop does what its XML says."""

import json
from xml.etree import ElementTree

import pytest

from robostream_bt import open_run
from robostream_bt.catalogue import EXECUTIVE_TREE
from robostream_bt.engine import Kind
from robostream_bt.models.chat import Reply
from robostream_bt.nodes import NODES, RobotCondition
from runs.support import SCENE, STACK, outcomes, record_run

CONDITIONS = {node.node_id for node in NODES if node.kind is Kind.CONDITION}


def all_that_may_change(node):
    """Everything but the explanation of a failure."""
    context = node.context
    task = node.read("task") if any(port.name == "task" for port in node.ports) else None
    return (
        context.journal.count,
        None if context.memory.is_empty else context.memory.world,
        repr((context.result.steps, context.result.refused, context.result.verified, context.step)),
        (context.looked_at, context.bearings, context.driver.commands, context.driver.grip),
        repr(task and vars(task)),
    )


def test_no_condition_changes_anything_through_a_refusal_a_slip_and_a_success(tmp_path, monkeypatch):
    tick, asked, changed = RobotCondition.on_tick, set(), set()

    def watched(node):
        before, status = all_that_may_change(node), tick(node)
        asked.add(node.node_id)
        changed.update([node.node_id] * (all_that_may_change(node) != before))
        return status

    class Model:
        def ask(self, question):
            return Reply(json.dumps({"skill": "place_in", "object": "red cube", "in": "blue cube"}))

    monkeypatch.setattr(RobotCondition, "on_tick", watched)
    monkeypatch.setattr("robostream_bt.executive.assembly.open_model", lambda settings: Model())
    scene = SCENE + "disturbances: [{during_step: 1, drop: true}]"
    run = record_run(tmp_path, goal=STACK, scene=scene, planner="endpoint")
    assert (outcomes(run), bool(run.report["refused"])) == (["slipped", "ok"], True)
    assert (asked, changed) == (CONDITIONS, set())


@pytest.mark.parametrize(("setting", "written", "calls"), [(3, "{max_refusals}", 3), (5, "2", 2)])
def test_the_model_is_asked_as_often_as_the_retry_count_says(tmp_path, monkeypatch, setting, written, calls):
    class Model:
        def ask(self, question):
            return Reply("no JSON here")

    document = ElementTree.parse(EXECUTIVE_TREE)
    document.find(".//*[@name='send refusals back']").set("num_attempts", written)
    document.write(tree := tmp_path / "loop.xml")
    (scene := tmp_path / "scene.yaml").write_text(SCENE)
    monkeypatch.setattr("robostream_bt.executive.assembly.open_model", lambda settings: Model())
    options = {"planner": "endpoint", "max_refusals": setting, "plan_only": True}
    with open_run(tree, goal=STACK, scene=scene, **options) as run:
        assert run.execute().model_calls == calls
