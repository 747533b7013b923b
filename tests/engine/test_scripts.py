import pytest

from engine.support import play, results
from robostream_bt.engine import Blackboard, Tree
from robostream_bt.engine.script import ScriptError, parse_script


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("1 + 2 * 3 - -4", 11),
        ("10 - 3 - 2", 5),
        ("7 / 2", 3.5),
        ("0x1F & 0xf0 | 1", 17),
        ("~0 ^ 1", -2),
        ("1.5e2", 150),
        ("1 < 2 < 3", True),
        ("3 > 2 > 2", False),
        ("0.1 + 0.2 == 0.3", True),
        ("!0 && (false || 2)", True),
        ("1 || 0 && 0", True),
        ("'a' + 'b' == 'ab'", True),
        ("'slot ' .. 6 / 2", "slot 3"),
        ("'10' > 9", True),
        ("'true' == true", True),
        ("0 ? 'a' : 1 ? 'b' : 'c'", "b"),
        ("a := b := 2; a *= 3; a -= b; a /= 2; a", 2),
        ("a := 1; a = '5'; a + 1", 6),
        ("a := 'x';; a += 'y'\n a", "xy"),
        ("@a := 4; a", 4),
        ("+".join(["1"] * 5000), 5000),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_script_has_the_value_of_its_last_statement(source, value):
    assert parse_script(source).run(Blackboard()) == value


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "expected a value but found the end"),
        ("a := (1", r"expected '\)' but found the end, at column 8"),
        ("1 = 2", "only a key can be assigned to"),
        ("a := 'open", "never closed"),
        ("{a} > 1", "without braces"),
        ("3foo", "not a number"),
        ("1e999", "not a number"),
        ("__import__('os').system('id')", "found '.'"),
        ("(" * 100 + "1" + ")" * 100, "nested deeper than the limit"),
    ],
)
def test_a_malformed_script_is_refused_with_its_cause(source, cause):
    with pytest.raises(ScriptError, match=cause):
        parse_script(source)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a + 1", "nothing has written 'a'"),
        ("a = 1", "create it with ':='"),
        ("1 / 0", "division by zero"),
        ("'a' * 2", "needs a number"),
        ("1.5 & 1", "whole number"),
        ("!'maybe'", "neither true nor false"),
        ("a := 10;" + "a *= a;" * 20, "too large"),
        ("a := 'x';" + "a += a;" * 30, "past the limit"),
    ],
)
def test_a_script_that_cannot_run_says_why(source, cause):
    with pytest.raises(ScriptError, match=cause):
        parse_script(source).run(Blackboard())


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"_skipIf": "true"}, "K"),
        ({"_while": "false"}, "K"),
        ({"_successIf": "true", "_skipIf": "true"}, "S"),
        ({"_successIf": "true", "_failureIf": "true"}, "F"),
    ],
)
def test_a_precondition_answers_in_place_of_the_node(conditions, expected):
    leaf = play("R", **conditions)
    assert (results(leaf, 1), leaf.ticks) == (expected, 0)


def test_only_while_ends_a_running_node():
    leaf = play("R", _failureIf="n > 0", _while="n < 2", _onHalted="n := 99")
    tree, seen = Tree(leaf), ""
    for tree.blackboard["n"] in range(3):
        seen += results(tree, 1)
    assert (seen, leaf.halts, tree.blackboard["n"]) == ("RRK", 1, 99)


@pytest.mark.parametrize(("letter", "log"), [("S", "sp"), ("F", "fp"), ("R", ""), ("K", "")])
def test_postconditions_run_when_a_node_finishes(letter, log):
    leaf = play(letter, _onSuccess="log += 's'", _onFailure="log += 'f'", _post="log += 'p'")
    tree = Tree(leaf, blackboard={"log": ""})
    tree.tick()
    assert tree.blackboard["log"] == log
