import json
import threading

import pytest

from engine.support import IDLE, RUNNING, SKIPPED, SUCCESS, Play, play, results
from robostream_bt.engine import Action, Condition, Control, Inverter, NodeError, Parallel, Sequence, Tree
from robostream_bt.errors import InputError


def test_paths_are_names_from_the_root_and_twins_are_numbered():
    tree = Tree(Sequence(play("S"), Inverter(play("S", name="a/b")), play("S"), name="job"))
    assert [node.path for node in tree.nodes] == [
        "job",
        "job/Play",
        "job/Inverter",
        "job/Inverter/a_b",
        "job/Play#2",
    ]


def test_describe_gives_the_structure_as_json():
    described = json.loads(json.dumps(Tree(Inverter(play("S", name="grip"))).describe()))
    assert described[1] == {
        "path": "Inverter/grip",
        "id": "Play",
        "name": "grip",
        "kind": "Action",
        "depth": 1,
        "ports": {"letters": "S"},
        "keys": {},
    }


def test_a_subscriber_hears_each_change_and_no_repeat():
    tree, heard = Tree(Sequence(play("K", name="a"), play("RRS", name="b"), name="s")), []
    tree.subscribe(lambda path, status, _: heard.append((path, status)))
    results(tree, 3)
    assert heard == [
        ("s", RUNNING), ("s/a", SKIPPED), ("s/b", RUNNING), ("s/b", SUCCESS),
        ("s/a", IDLE), ("s/b", IDLE), ("s", SUCCESS), ("s", IDLE),
    ]  # fmt: skip


def test_an_unsubscribed_callback_hears_nothing():
    tree, heard = Tree(play("S")), []
    tree.subscribe(lambda *change: heard.append(change))()
    tree.tick()
    assert heard == []


def test_a_node_reaches_the_services_and_the_clock():
    leaf = play("S")
    Tree(Inverter(leaf), services="arm", clock=lambda: 4.5)
    assert (leaf.services, leaf.now()) == ("arm", 4.5)


def test_a_node_that_raises_is_named_with_its_cause():
    with pytest.raises(NodeError, match="node Sequence/grip: OSError: the cable fell out") as raised:
        Tree(Sequence(play("!", name="grip"))).tick()
    assert (raised.value.path, type(raised.value.__cause__)) == ("Sequence/grip", OSError)


def test_a_raise_halts_running_nodes_even_below_one_that_had_not_started():
    class Both(Control):
        def on_tick(self):
            return [child.execute() for child in self.children][-1]

    moving = play("R")
    with pytest.raises(NodeError):
        Tree(Both(moving, play("!"))).tick()
    assert (moving.halts, moving.state) == (1, IDLE)


def test_ctrl_c_within_a_tick_halts_running_nodes():
    class Interrupted(Action):
        def on_start(self):
            raise KeyboardInterrupt

    moving = play("R")
    with pytest.raises(KeyboardInterrupt):
        Tree(Parallel(moving, Interrupted())).tick()
    assert moving.halts == 1


def test_a_halt_that_raises_does_not_keep_others_from_stopping():
    class Stuck(Play):
        def on_halted(self):
            raise OSError("no answer")

    moving = play("R")
    tree = Tree(Parallel(Stuck(letters="R"), moving))
    tree.tick()
    with pytest.raises(NodeError, match="Parallel/Stuck"):
        tree.halt()
    assert moving.halts == 1


def test_halts_from_several_threads_stop_a_node_once():
    moving = play("R")
    tree = Tree(Sequence(moving))
    tree.tick()
    threads = [threading.Thread(target=tree.halt) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert moving.halts == 1


def test_a_halt_from_within_a_tick_takes_effect_as_the_tick_ends():
    moving = play("R")
    tree = Tree(Sequence(moving))
    tree.subscribe(lambda *_: tree.halt())
    tree.tick()
    assert (moving.halts, tree.root.state) == (1, IDLE)


@pytest.mark.parametrize(
    ("base", "method", "answer"),
    [
        (Action, "on_start", None),
        (Action, "on_start", IDLE),
        (Condition, "check", None),
        (Condition, "check", RUNNING),
    ],
)
def test_an_answer_of_the_wrong_sort_is_an_error(base, method, answer):
    careless = type("Careless", (base,), {method: lambda _: answer})
    with pytest.raises(NodeError, match=f"returned .*{answer}"):
        Tree(careless()).tick()


def test_a_node_cannot_have_two_parents():
    leaf = play("S")
    with pytest.raises(InputError, match="already a child"):
        Sequence(leaf, leaf)


def test_a_root_cannot_be_in_two_trees():
    root = Tree(play("S")).root
    with pytest.raises(InputError, match="already part of a tree"):
        Tree(root)
