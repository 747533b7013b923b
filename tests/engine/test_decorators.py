from collections import deque

import pytest

from engine.support import Clock, play, results
from robostream_bt import engine
from robostream_bt.engine import Tree


@pytest.mark.parametrize(
    ("decorator", "settings", "child", "expected", "ticks"),
    [
        ("Inverter", {}, "RSFK", "RFSK", 4),
        ("ForceSuccess", {}, "RSFK", "RSSK", 4),
        ("ForceFailure", {}, "RSFK", "RFFK", 4),
        ("KeepRunningUntilFailure", {}, "SRKF", "RRRF", 4),
        ("Repeat", {"num_cycles": 3}, "S", "RRS", 3),
        ("Repeat", {"num_cycles": 2}, "RSS", "RS", 3),
        ("Repeat", {"num_cycles": 0}, "F", "S", 0),
        ("Repeat", {"num_cycles": -1}, "SSSF", "RRRF", 4),
        ("RetryUntilSuccessful", {"num_attempts": 2}, "F", "RF", 2),
        ("RetryUntilSuccessful", {"num_attempts": 5}, "FS", "RS", 2),
        ("RunOnce", {}, "RF", "RFKK", 2),
        ("RunOnce", {"then_skip": False}, "F", "FF", 1),
        ("Precondition", {"if_": "1 > 2"}, "S", "F", 0),
        ("Precondition", {"if_": "false", "else_": "SKIPPED"}, "S", "K", 0),
        ("Precondition", {"if_": "true"}, "RS", "RS", 2),
        ("LoopString", {"queue": "a;b"}, "S", "RRSRRS", 4),
        ("LoopInt", {"queue": "1;2;3"}, "RSF", "RRF", 3),
        ("LoopBool", {"queue": "", "if_empty": "FAILURE"}, "S", "F", 0),
    ],
)
def test_a_decorator_ticks_its_child_by_its_rule(decorator, settings, child, expected, ticks):
    leaf = play(child)
    assert (results(getattr(engine, decorator)(leaf, **settings), len(expected)), leaf.ticks) == (
        expected,
        ticks,
    )


@pytest.mark.parametrize(("queue", "left"), [([1, 2.5], 2), (deque([1, 2.5]), 0), ("1;2.5", 5)])
def test_a_loop_gives_each_value_and_uses_up_only_a_deque(queue, left):
    loop = engine.LoopDouble(engine.Script(code="sum += item"), queue="{queue}", value="{item}")
    tree = Tree(loop, blackboard={"queue": queue, "sum": 0})
    assert (results(tree, 3), tree.blackboard["sum"], len(queue)) == ("RRS", 3.5, left)


def at_times(root, *times):
    clock = Clock()
    tree, seen = Tree(root, clock=clock), ""
    for clock.seconds in times:
        seen += results(tree, 1)
    return seen


def test_sleep_follows_the_injected_clock():
    assert at_times(engine.Sleep(msec=500), 10, 10.499, 10.5) == "RRS"


def test_delay_ticks_its_child_only_after_the_time():
    assert at_times(engine.Delay(play("F"), delay_msec=100), 0, 0.05, 0.1) == "RRF"


def test_timeout_halts_a_late_child_and_fails():
    child = play("R")
    assert (at_times(engine.Timeout(child, msec=100), 0, 0.09, 0.1), child.halts) == ("RRF", 1)


def test_a_timeout_of_zero_is_no_limit():
    assert at_times(engine.Timeout(play("R"), msec=0), 0, 1e6) == "RR"


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda: engine.WasEntryUpdated(entry="key"), "FSFS"),
        (lambda: engine.SkipUnlessUpdated(play("S"), entry="{key}"), "KSKS"),
        (lambda: engine.WaitValueUpdate(play("S"), entry="{key}"), "RSRS"),
    ],
)
def test_a_watcher_sees_each_write_once_even_of_the_same_value(build, expected):
    tree = Tree(build())
    seen = results(tree, 1)
    tree.blackboard["key"] = 1
    seen += results(tree, 2)
    tree.blackboard["key"] = 1
    assert seen + results(tree, 1) == expected
