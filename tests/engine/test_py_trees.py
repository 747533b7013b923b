"""Ordinary py_trees behaviours above, below and beside the engine's nodes."""

import py_trees
import pytest
from py_trees.common import Status as PyStatus
from py_trees.composites import Selector
from py_trees.composites import Sequence as PySequence

from engine.support import IDLE, RUNNING, Double, play, results
from robostream_bt.engine import Inverter, NodeError, ReactiveSequence, Registry, Sequence, Tree
from robostream_bt.errors import InputError


class Spin(py_trees.behaviour.Behaviour):
    """Spins for ever."""

    def __init__(self, name):
        super().__init__(name)
        self.calls = []

    def setup(self, **arguments):
        self.calls.append(arguments)

    def initialise(self):
        self.calls.append("initialise")

    def update(self):
        self.feedback_message = "spinning"
        return PyStatus.RUNNING

    def terminate(self, new_status):
        self.calls.append(new_status)


@pytest.mark.parametrize(
    "wrap",
    [lambda spin: spin, lambda spin: PySequence("s", True, [py_trees.decorators.Inverter("not", spin)])],
    ids=["alone", "within py_trees parents"],
)
def test_a_py_trees_child_is_initialised_and_terminated_once(wrap):
    spin = Spin("spin")
    results(ReactiveSequence(play("SSF"), wrap(spin)), 3)
    assert spin.calls == ["initialise", PyStatus.INVALID]


def test_a_py_trees_parent_halts_an_engine_node_once():
    moving = play("R")
    results(Selector("s", False, [play("FS"), Sequence(moving)]), 2)
    assert moving.halts == 1


def test_py_trees_nodes_are_listed_and_watched_like_any_other():
    tree, heard = Tree(Inverter(PySequence("s", True, [play("S"), Spin("spin")]))), []
    tree.subscribe(lambda *change: heard.append(change))
    tree.tick()
    assert [(row["id"], row["kind"], row["depth"]) for row in tree.describe()[1:]] == [
        ("Sequence", "Control", 1), ("Play", "Action", 2), ("Spin", "Action", 2),
    ]  # fmt: skip
    assert ("Inverter/s/spin", RUNNING, "spinning") in heard


def test_a_raise_halts_what_a_py_trees_parallel_had_just_started():
    spin, policy = Spin("spin"), py_trees.common.ParallelPolicy.SuccessOnAll()
    tree = Tree(PySequence("s", True, [py_trees.composites.Parallel("p", policy, [spin, play("!")])]))
    with pytest.raises(NodeError, match="s/p/Play"):
        tree.tick()
    assert (spin.calls.count(PyStatus.INVALID), {node.state for node in tree.nodes}) == (1, {IDLE})


@pytest.mark.parametrize("composite", [PySequence, Selector])
def test_a_py_trees_composite_passes_over_a_skipped_node(composite):
    following = play("R")
    assert (results(composite("c", True, [play("K"), following]), 1), following.ticks) == ("R", 1)


def test_engine_nodes_share_a_blackboard_under_a_plain_behaviour_tree():
    last = Double(number="{n}", result="{n}")
    root = PySequence("s", True, [Double(number=2, result="{n}"), Sequence(last)])
    py_trees.trees.BehaviourTree(root).tick()
    assert (root.status, last.blackboard["n"]) == (PyStatus.SUCCESS, 8)


def test_py_trees_visitors_and_tip_see_the_nodes_that_were_ticked():
    moving, unreached = play("R"), play("S")
    root, visitor = Sequence(moving, unreached), py_trees.visitors.SnapshotVisitor()
    tree = py_trees.trees.BehaviourTree(root)
    tree.add_visitor(visitor)
    tree.tick()
    assert (set(visitor.visited), tree.tip()) == ({root.id, moving.id}, moving)


def test_setup_reaches_py_trees_behaviours():
    spin = Spin("spin")
    Tree(Sequence(spin)).setup(node="ros")
    assert spin.calls == [{"node": "ros"}]


def test_a_py_trees_class_is_an_xml_leaf_with_conditions(registry, load):
    registry.add(Spin)
    assert results(load('<Sequence><Spin _skipIf="true"/><Action ID="Spin" name="b"/></Sequence>'), 1) == "R"


def test_a_function_of_a_name_is_an_xml_leaf(registry, load):
    registry.add(lambda name: py_trees.behaviours.TickCounter(name, 1, PyStatus.FAILURE), "Count")
    assert results(load("<Count/>"), 2) == "RF"


def test_a_class_that_needs_more_than_a_name_is_refused_with_the_fix():
    with pytest.raises(InputError, match="register a function of 'name'"):
        Registry().add(py_trees.behaviours.TickCounter)


def test_the_global_blackboard_of_py_trees_is_untouched():
    before = dict(py_trees.blackboard.Blackboard.storage)
    Tree(Double(number=1, result="{n}")).tick()
    assert py_trees.blackboard.Blackboard.storage == before
