"""Skills as nodes, goals as nodes, and what a run says when they fail."""

import pytest

from compose.support import MOVE, SCENE, apart, document, stands_on
from robostream_bt import InputError


def test_a_hand_written_step_is_carried_out_as_the_trees_own(play):
    outcome = play(MOVE)
    assert [(step.source, step.outcome) for step in outcome.result.steps] == [("tree", "ok")]
    assert stands_on(outcome.truth, "blue", "green")


def test_a_hand_written_step_is_refused_by_the_same_preconditions(play):
    result = play('<PlaceOn object="red cube" on="blue cube"/>').result
    assert [(refused.source, refused.precondition) for refused in result.refused] == [("tree", "clear")]
    assert (result.steps, result.exit_status) == ([], 1)


def test_a_step_shows_the_executives_own_subtrees(play):
    records = play('<PlaceOn object="red cube" on="blue cube"/>').records
    start = next(record for record in records if record["type"] == "tree")
    below = {node["id"] for node in start["nodes"] if node["path"].startswith("task/Sequence/PlaceOn/")}
    assert {"Look", "Check", "PreconditionsHold", "Act", "RunSkill", "ConfirmEffect"} <= below


def test_what_a_step_covers_with_is_taken_to_be_hollow(play):
    outcome = play('<Cover object="yellow cube" with="brown cylinder"/>')
    assert outcome.result.status == "success", outcome.result.reason
    assert apart(outcome.truth["cup"], outcome.truth["yellow"]) < 0.01


def test_a_wrong_word_is_refused_when_the_tree_is_loaded(play):
    with pytest.raises(InputError, match=r"tree.xml:2: side of PlaceBeside: .*did you mean 'left_of'"):
        play('<PlaceBeside object="blue cube" side="leftof" of="red cube"/>')


def test_a_misspelt_orientation_is_refused_when_the_tree_is_loaded(play):
    with pytest.raises(InputError, match=r"tree.xml:3: to of Reorient: .*did you mean 'upright'"):
        play(MOVE, '<Reorient object="blue cube" to="uprigth"/>')


def test_a_key_that_is_named_like_an_orientation_is_no_slip(play):
    outcome = play(
        '<SetBlackboard output_key="upright" value="upright"/>',
        '<Reorient object="blue cube" to="{upright}"/>',
    )
    assert outcome.result.status == "success", outcome.result.reason


def test_a_malformed_goal_is_refused_when_the_tree_is_loaded(play):
    with pytest.raises(InputError, match=r"tree.xml:3: goal of Achieve: .*no relation 'onn'"):
        play(MOVE, '<Achieve goal="onn(red cube, table)"/>')


UNKNOWN_NAMES = [
    '<PlaceOn object="pink cube" on="table"/>',
    '<Achieve goal="on(pink cube, table)"/>',
    '<SubTree ID="Achieve" goal="on(pink cube, table)"/>',
    '<Holds relation="on(pink cube, table)"/>',
    '<ForEachObject where="on(it, pink cube)"><AlwaysSuccess/></ForEachObject>',
]


@pytest.mark.parametrize("line", UNKNOWN_NAMES)
def test_a_name_that_fits_nothing_is_bad_input_while_nothing_has_moved(write, execute, line):
    nowhere_to_search = write("scene.yaml", SCENE.partition("  - {name: green")[0])
    tree = write("tree.xml", document(f"<ForceSuccess>{line}</ForceSuccess>"))
    result = execute(tree, scene=nowhere_to_search).result
    assert result.exit_status == 2
    assert "tree.xml:2: node task/Sequence/ForceSuccess/" in result.reason
    assert "'pink cube'" in result.reason


def test_a_name_that_fits_nothing_is_a_failure_once_something_has_moved(play):
    outcome = play(MOVE, *(f'<Fallback>{line}<Tell message="went on"/></Fallback>' for line in UNKNOWN_NAMES))
    assert outcome.told == ["went on"] * len(UNKNOWN_NAMES)


@pytest.mark.parametrize(
    ("line", "node", "why"),
    [
        ('<PlaceOn object="red cube" on="blue cube"/>', "PlaceOn", "green cube rests on red cube"),
        ('<SubTree ID="Achieve" goal="in(blue cube, green cube)"/>', "Achieve", "not open above"),
        ('<Inverter><Holds relation="clear(blue cube)"/></Inverter>', "Inverter", "clear(blue cube) holds"),
        ('<Timeout msec="100"><Sleep msec="900"/></Timeout>', "Timeout", "not done after 100 ms"),
        ('<Fallback><Fail reason="no glue"/><AlwaysFailure/></Fallback>', "Fallback/Fail", "no glue"),
        ("<AlwaysFailure/>", "AlwaysFailure", "gave no reason"),
    ],
)
def test_a_failed_tree_names_the_node_its_line_and_the_reason(play, line, node, why):
    reason = play('<ForceSuccess><Fail reason="got over"/></ForceSuccess>', line).result.reason
    assert f"tree.xml:3: node task/Sequence/{node}: " in reason
    assert why in reason


def test_one_object_is_restored_to_a_named_snapshot(play):
    outcome = play(
        '<RememberScene snapshot="Round {n}"/>',
        MOVE,
        '<RestoreScene snapshot="round 1" object="{color} cube"/>',
        blackboard={"n": 1, "color": "blue"},
    )
    assert len(outcome.result.steps) == 2
    assert apart(outcome.truth["blue"], (0.43, -0.17)) < 0.01
