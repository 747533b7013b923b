"""The kit with which a user tests a tree."""

import pytest

from compose.support import document
from robostream_bt import (
    AskOperator,
    HttpRequest,
    InputError,
    Interlock,
    OpenDrawer,
    Pick,
    PlaceIn,
    PlaceOn,
    Press,
    PushBeside,
    RosAction,
    RosService,
    Sequence,
    Sleep,
    WaitForSignal,
)
from robostream_sim.testing import try_tree

CUBES = ["red cube", "blue cube"]


def stack():
    return PlaceOn(object="red cube", on="blue cube")


def test_a_steps_effect_is_what_the_next_step_is_checked_against():
    tree = Sequence(stack(), PlaceOn(object="blue cube", on="green cube"))
    with pytest.raises(AssertionError, match="fails the precondition 'clear': red cube rests on blue cube"):
        try_tree(tree, [*CUBES, "green cube"])


def test_what_a_cup_hides_is_remembered():
    assert try_tree("hide-by-hand").holds("on(green cube, red cube)")


@pytest.mark.parametrize("mishap", ["missed", "slipped", "blocked"])
def test_a_scripted_failure_leaves_the_object_where_it_stood(mishap):
    trial = try_tree(stack(), CUBES, failures={1: mishap}, check=False)
    assert (trial.succeeded, trial.steps[0][1], trial.holds("on(red cube, table)")) == (False, mishap, True)


def test_a_failure_that_never_strikes_fails_the_test():
    with pytest.raises(AssertionError, match="took no step 2"):
        try_tree(stack(), CUBES, failures={2: "missed"})


def test_holding_pushing_and_pressing_have_their_effects():
    tree = Sequence(
        Pick(object="red cube"),
        PlaceIn(object="red cube", in_="blue tray"),
        PushBeside(object="green cube", side="near", of="blue tray"),
        Press(object="yellow button"),
    )
    trial = try_tree(tree, ["blue tray", "green cube", "red cube", "yellow button"])
    assert trial.holds("in(red cube, blue tray) and near(green cube, blue tray)")


def test_a_drawer_opens():
    drawer = {
        "name": "chest",
        "shape": "drawer",
        "size": [0.14, 0.14, 0.08],
        "color": "blue",
        "at": [0.42, 0],
    }
    assert try_tree(OpenDrawer(drawer="drawer"), [drawer]).holds("open(drawer)")


def test_the_machine_is_not_reported_tended_if_no_blank_is_found():
    signals = {"door closed": True, "idle": True, "done": False}
    trial = try_tree("tend-machine", ["blue tray"], signals=signals, check=False)
    assert ("there is a blank" in trial.result.reason, trial.sent) == (True, [])


def test_a_halted_carry_is_recovered_from(write):
    step = '<PlaceOn object="red cube" on="blue cube"/>'
    guarded = f'<ReactiveSequence><SignalIs signal="go"/>{step}</ReactiveSequence>'
    tree = write("tree.xml", document(f'<Fallback>{guarded}<SubTree ID="Recover"/></Fallback>'))
    trial = try_tree(tree, CUBES, signals={"go": {0: True, 2.8: None}})
    assert [outcome for _, outcome in trial.steps] == ["halted", "ok"]
    assert trial.holds("on(red cube, table)")


def test_an_interlock_stops_the_trees_clock_and_ends_with_its_node():
    tree = Sequence(Interlock(Sleep(msec=2000), signal="idle"), Sleep(msec=2000))
    trial = try_tree(tree, signals={"idle": {0: True, 1: False, 6: True, 8: False}})
    assert trial.seconds == pytest.approx(9, abs=0.3)


def test_a_tree_that_never_ends_fails_its_test():
    with pytest.raises(AssertionError, match="still running after 5 s"):
        try_tree(WaitForSignal(signal="done", msec=0), signals={"done": False}, seconds=5)


def test_replies_and_answers_are_scripted_and_what_is_sent_is_kept():
    tree = Sequence(
        HttpRequest(device="mes", path="/next", field="id", reply="{id}"),
        AskOperator(question="Go on?"),
        RosAction(action_name="/belt", type="shop/Move", goal="{order: {id}}"),
        RosService(service_name="/clamp", type="std_srvs/Trigger"),
    )
    replies = {"/next": {"id": 7}, "/clamp": {"success": False, "message": "no air"}}
    trial = try_tree(tree, replies=replies, answers=["yes"], check=False)
    assert trial.sent == [("/belt", {"order": 7}), ("/clamp", {})]
    assert trial.result.reason.endswith("could not call /clamp: the server refused: 'no air'")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"scene": ["red cub"]}, "did you mean 'cube'"),
        ({"scene": ["red cube on blue cube"]}, "no object is named 'blue cube'"),
        ({"scene": ["red cube"]}, "blue cube"),
        ({"scene": CUBES, "failures": {1: "dropped"}}, "choose from blocked, missed, slipped"),
    ],
)
def test_a_wrong_test_is_named(options, words):
    with pytest.raises(InputError, match=words):
        try_tree(stack(), **options)


def test_a_rack_is_known_by_the_cells_catalogue():
    trial = try_tree("move-tubes")
    assert trial.holds("on(green tube, outbox 3)")
