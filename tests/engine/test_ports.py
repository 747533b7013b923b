from fractions import Fraction

import pytest

from engine.support import SUCCESS, Double, library, subtree
from robostream_bt.engine import Action, Input, NodeError, Status, Tree
from robostream_bt.errors import InputError


def value_read(port, blackboard=None, **settings):
    class Reader(Action):
        ports = (port,)

        def on_start(self):
            self.seen = self.read(port.name)
            return SUCCESS

    reader = Reader(**settings)
    Tree(reader, blackboard=blackboard).tick()
    return reader.seen


@pytest.mark.parametrize(
    ("port", "setting", "value"),
    [
        (Input("x", int), " 12 ", 12),
        (Input("x", float), "1e-3", 0.001),
        (Input("x", bool), "True", True),
        (Input("x", Status), "FAILURE", Status.FAILURE),
        (Input("x", Fraction, parse=Fraction), "1/3", Fraction(1, 3)),
        (Input("x", int, None), "", None),
        (Input("x", int, None), "{unset}", None),
        (Input("x", int), "{=}", 7),
        (Input("x", str), " {x} ", "7"),
    ],
)
def test_a_port_is_read_as_its_type(port, setting, value):
    seen = value_read(port, {"x": 7.0}, x=setting)
    assert (seen, type(seen)) == (value, type(value))


def test_an_object_passes_through_the_blackboard_unchanged():
    third = Fraction(1, 3)
    assert value_read(Input("x", Fraction), {"key": third}, x="{key}") is third


def test_a_default_may_be_a_key():
    assert value_read(Input("x", int, "{count}"), {"count": 4}) == 4


def test_an_unwired_output_is_not_written():
    tree = Tree(Double(number=2))
    assert (tree.tick(), dict(tree.blackboard)) == (SUCCESS, {})


def test_reading_an_unwritten_key_names_port_and_key():
    with pytest.raises(NodeError, match=r"'number' reads \{n\}, which nothing has written"):
        Tree(Double(number="{n}")).tick()


def test_a_node_built_in_python_is_checked_too():
    with pytest.raises(InputError, match=r"no port 'numbr'; did you mean 'number'"):
        Double(numbr=1)


def entries_after(tree):
    tree.tick()
    return dict(tree.blackboard)


DOUBLING = subtree("Inner", '<Double number="{n}" result="{twice}" _post="_own := 1"/>')


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('n="4"', {}),
        ('n="4" twice="{out}"', {"out": 8}),
        ('n="{=}" twice="{=}"', {"twice": 2}),
        ('_autoremap="true"', {"twice": 2}),
        ('_autoremap="true" n="5"', {"twice": 10}),
    ],
)
def test_a_subtree_shares_only_the_keys_that_are_joined(load, call, expected):
    tree = load(f'<SubTree ID="Inner" {call}/>', DOUBLING, blackboard={"n": 1})
    assert entries_after(tree) == {"n": 1} | expected


def test_an_at_sign_reaches_the_main_blackboard_from_any_depth(load):
    rest = subtree("A", '<SubTree ID="B"/>') + subtree("B", '<Double number="{@n}" result="{@n}"/>')
    assert entries_after(load('<SubTree ID="A"/>', rest, blackboard={"n": 3})) == {"n": 6}


@pytest.mark.parametrize(
    ("call", "blackboard", "twice"),
    [("", {"n": 1}, 20), ('n="2"', {}, 4), ('_autoremap="true"', {}, 20), ('_autoremap="true"', {"n": 1}, 2)],
)
def test_a_library_trees_default_applies_unless_the_caller_has_a_value(
    load, registry, write, call, blackboard, twice
):
    ports = '<input_port name="n" default="10"/><output_port name="twice"/>'
    tree = subtree("Inner", '<Double number="{n}" result="{twice}"/>', ports)
    registry.add_library(write(library(tree), "library.xml"))
    assert (
        entries_after(load(f'<SubTree ID="Inner" twice="{{=}}" {call}/>', blackboard=blackboard))["twice"]
        == twice
    )


def test_the_main_trees_own_defaults_start_its_blackboard(load):
    model = '<TreeNodesModel><SubTree ID="Main"><input_port name="n" default="3"/></SubTree></TreeNodesModel>'
    assert entries_after(load('<Double number="{n}" result="{n}"/>', model)) == {"n": 6}


def test_set_blackboard_keeps_the_type_of_what_it_replaces(load):
    tree = load('<SetBlackboard output_key="n" value="5"/>', blackboard={"n": 1})
    assert entries_after(tree) == {"n": 5}


def test_unset_blackboard_removes_the_key(load):
    assert entries_after(load('<UnsetBlackboard key="n"/>', blackboard={"n": 1})) == {}


def test_two_trees_share_no_keys(load):
    first, second = load('<Script code="a := 1"/>'), load("<AlwaysSuccess/>")
    assert (entries_after(first), entries_after(second)) == ({"a": 1}, {})
