import pytest

from engine.support import play, results
from robostream_bt import engine
from robostream_bt.engine import NodeError, Tree


@pytest.mark.parametrize(
    ("control", "settings", "children", "expected", "ticks"),
    [
        ("Sequence", {}, "S RS S", "RS", [1, 2, 1]),
        ("Sequence", {}, "S FS", "FS", [2, 2]),
        ("Sequence", {}, "K S", "S", [1, 1]),
        ("Sequence", {}, "K K", "K", [1, 1]),
        ("AsyncSequence", {}, "S RS S", "RRS", [1, 2, 1]),
        ("SequenceWithMemory", {}, "S FS", "RFS", [1, 2]),
        ("Fallback", {}, "F RS S", "RS", [1, 2, 0]),
        ("Fallback", {}, "K F", "F", [1, 1]),
        ("AsyncFallback", {}, "F F", "RF", [1, 1]),
        ("ReactiveSequence", {}, "SSF R", "RRF", [3, 2]),
        ("ReactiveFallback", {}, "FS R", "RS", [2, 1]),
        ("ReactiveFallback", {}, "K K", "K", [1, 1]),
        ("Parallel", {}, "S RS", "RS", [1, 2]),
        ("Parallel", {}, "K S", "S", [1, 1]),
        ("Parallel", {"success_count": 1}, "R RS", "RS", [2, 2]),
        ("Parallel", {"success_count": 2, "failure_count": 3}, "F F R", "F", [1, 1, 0]),
        ("ParallelAll", {}, "F RS", "RF", [1, 2]),
        ("ParallelAll", {"max_failures": 2}, "F S", "S", [1, 1]),
        ("IfThenElse", {}, "SF RS F", "RS", [1, 2, 0]),
        ("IfThenElse", {}, "F S", "F", [1, 0]),
        ("Switch2", {"variable": "2.0", "case_1": "1", "case_2": "2"}, "F S F", "S", [0, 1, 0]),
        ("Switch2", {"variable": "{unset}", "case_1": "a", "case_2": "b"}, "F F S", "S", [0, 0, 1]),
        ("RecoveryNode", {"number_of_retries": 2}, "F S", "F", [3, 2]),
        ("RecoveryNode", {}, "FS RS", "RS", [2, 2]),
        ("RecoveryNode", {}, "F F", "F", [1, 1]),
        ("RecoveryNode", {}, "F K", "F", [1, 1]),
        ("RecoveryNode", {}, "K S", "K", [1, 0]),
        ("TryCatch", {}, "S S S", "S", [1, 1, 0]),
        ("TryCatch", {}, "F S RS", "RF", [1, 0, 2]),
        ("TryCatch", {}, "K S", "K", [1, 0]),
    ],
)
def test_a_control_ticks_its_children_by_its_rule(control, settings, children, expected, ticks):
    leaves = [play(letters) for letters in children.split()]
    root = getattr(engine, control)(*leaves, **settings)
    assert (results(root, len(expected)), [leaf.ticks for leaf in leaves]) == (expected, ticks)


def test_a_failed_guard_halts_the_running_action_once():
    action = play("R")
    results(engine.ReactiveSequence(play("SF"), action), 3)
    assert action.halts == 1


def test_while_do_else_halts_a_branch_when_the_answer_changes():
    then, otherwise = play("R"), play("R")
    tree = Tree(
        engine.WhileDoElse(engine.ScriptCondition(code="go"), then, otherwise), blackboard={"go": True}
    )
    tree.tick()
    tree.blackboard["go"] = False
    tree.tick()
    assert (then.halts, otherwise.ticks) == (1, 1)


def test_a_switch_halts_its_child_when_another_case_matches():
    first = play("R")
    switch = engine.Switch2(first, play("S"), play("F"), variable="{mode}", case_1="a", case_2="b")
    tree = Tree(switch, blackboard={"mode": "a"})
    tree.tick()
    tree.blackboard["mode"] = "b"
    assert (results(tree, 1), first.halts) == ("S", 1)


@pytest.mark.parametrize("catch_on_halt", [True, False])
def test_try_catch_cleans_up_on_a_halt_only_if_asked(catch_on_halt):
    cleanup = play("R")
    tree = Tree(engine.TryCatch(play("R"), cleanup, catch_on_halt=catch_on_halt))
    tree.tick()
    tree.halt()
    assert cleanup.ticks == cleanup.halts == catch_on_halt


def test_a_skipped_condition_cannot_choose_a_branch():
    with pytest.raises(NodeError, match="first child was skipped"):
        results(engine.IfThenElse(play("K"), play("S")), 1)


def test_a_threshold_from_the_blackboard_is_checked_when_ticked():
    with pytest.raises(NodeError, match="success_count is 3, more than its 1"):
        results(engine.Parallel(play("S"), success_count="{n}"), 1, blackboard={"n": 3})
