"""Keys within text, and nodes that stand for trees."""

import pytest

from engine.support import RUNNING, SUCCESS, Double, play, subtree
from robostream_bt.engine import Action, Input, Macro, NodeError, Output, Sequence, Tree


class Say(Action):
    fills_text = True
    ports = (Input("text"),)

    def on_start(self):
        self.services.append(self.read("text"))
        return SUCCESS


class Quadruple(Macro):
    ports = (Input("number", int, 1), Output("result", int))

    def expand(self):
        return Sequence(
            Double(number="{number}", result="{half}"), play("RS"), Double(number="{half}", result="{result}")
        )


@pytest.fixture
def said(registry, load):
    registry.add(Say)

    def said(body, rest="", **blackboard):
        words = []
        load(body, rest, services=words, blackboard=blackboard).tick()
        return words

    return said


def test_keys_within_text_are_filled_in(said):
    assert said('<Say text="{a} and {b}"/>', a="salt", b=2) == ["salt and 2"]


def test_a_value_is_never_filled_in_itself(said):
    assert said('<Say text="{a}!"/>', a="{b}", b="secret") == ["{b}!"]


def test_text_given_to_a_subtree_is_filled_from_the_caller(said):
    inner = subtree("Inner", '<Sequence><Script code="a := 0"/><Say text="({words})"/></Sequence>')
    assert said('<SubTree ID="Inner" words="a is {a}"/>', inner, a=1) == ["(a is 1)"]


def test_other_nodes_keep_braces_as_they_are(said):
    body = '<Sequence><SetBlackboard output_key="b" value="a {a}"/><Say text="{b}"/></Sequence>'
    assert said(body, a=1) == ["a {a}"]


def test_a_key_without_a_value_is_an_error_of_the_node(said):
    with pytest.raises(NodeError, match=r"nothing has written \{a\}"):
        said('<Say text="the {a}"/>')


@pytest.mark.parametrize("body", ['<Say text="the {part}"/>', '<SubTree ID="Inner" words="the {part}"/>'])
def test_the_checker_finds_an_unwritten_key_where_the_text_stands(registry, check, body):
    registry.add(Say)
    (problem,) = check(body, subtree("Inner", '<Say text="{words}"/>'))
    assert (problem.line, "reads {part}, which nothing writes" in problem.message) == (3, True)


def test_a_macro_shares_only_its_ports():
    tree = Tree(Quadruple(number="{n}", result="{out}"), blackboard={"n": 3})
    assert [tree.tick(), tree.tick()] == [RUNNING, SUCCESS]
    assert dict(tree.blackboard) == {"n": 3, "out": 12}


def test_a_macros_progress_is_saved():
    first, second = (Tree(Quadruple(result="{out}")) for _ in range(2))
    first.tick()
    second.restore(first.save())
    assert (second.tick(), second.blackboard["out"]) == (SUCCESS, 4)
