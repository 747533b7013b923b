"""Conditions on relations, finding objects, and waiting for a change."""

import pytest

from compose.support import MOVE
from robostream_bt import InputError


@pytest.mark.parametrize(
    ("relation", "status"),
    [
        ("on(green cube, red cube) and on(red cube, table)", "success"),
        ("on(any cube, red cube)", "success"),
        ("on(green cube, red cube) and clear(red cube)", "failure"),
        ("near(red cube, red cube)", "failure"),
    ],
)
def test_a_tree_may_begin_with_a_condition(play, relation, status):
    result = play(f'<Holds relation="{relation}"/>').result
    assert (result.status, result.exit_status) == (status, int(status == "failure"))


def test_a_condition_has_no_stages(play):
    with pytest.raises(InputError, match="cannot say 'then'"):
        play('<Holds relation="clear(red cube) then clear(blue cube)"/>')


@pytest.mark.parametrize(
    ("query", "colors"),
    [
        ('description="cube" where="on(it, table)"', ["blue", "red", "yellow"]),
        ('description="cube" where="on(it, table)" unless="clear(it)"', ["red"]),
        ('where="on(green cube, it)"', ["red"]),
        ('description="smallest cube"', ["yellow"]),
        ('description="left cube" where="on(it, red cube)"', ["green"]),
        ('description="tray"', []),
    ],
)
def test_for_each_object_visits_exactly_what_fits(play, query, colors):
    outcome = play(f'<ForEachObject {query} color="{{color}}"><Tell message="{{color}}"/></ForEachObject>')
    assert (outcome.result.status, sorted(outcome.told)) == ("success", colors)


def test_for_each_object_stops_at_the_first_failure(play):
    body = '<ForceFailure><Tell message="once"/></ForceFailure>'
    outcome = play(f"<ForEachObject>{body}</ForEachObject>")
    assert (outcome.result.status, outcome.told) == ("failure", ["once"])


def test_found_objects_can_be_counted_and_looped_over(play):
    outcome = play(
        '<FindObjects description="cube" where="clear(it)" objects="{ids}" count="{n}"/>',
        '<LoopString queue="{ids}" value="{id}"><Sequence>',
        '<FindObject description="{id}" called="{called}"/><Tell message="{called} of {n}"/>',
        "</Sequence></LoopString>",
    )
    assert sorted(outcome.told) == ["blue cube of 3", "green cube of 3", "yellow cube of 3"]


def test_finding_nothing_is_a_failure_and_not_bad_input(play):
    result = play('<FindObject description="pink cube"/>').result
    assert (result.exit_status, result.reason.rpartition(": ")[2]) == (1, "nothing fits 'pink cube'")


def test_a_filter_must_speak_of_the_object(play):
    with pytest.raises(InputError, match="call the object 'it'"):
        play('<FindObject where="on(red cube, table)"/>')


def test_waiting_ends_with_the_change_that_someone_else_made(play):
    outcome = play(
        MOVE,
        '<WaitForChange msec="5000" change="{change}"/><Tell message="{change}"/>',
        disturbance="{after_step: 1, move: yellow, to: [0.62, 0.2]}",
    )
    assert [text.startswith("yellow cube moved") for text in outcome.told] == [True]


def test_waiting_takes_the_robots_own_step_for_no_change(play):
    result = play(MOVE, '<WaitForChange msec="1200"/>').result
    assert result.reason.endswith("WaitForChange: nothing in the scene changed within 1200 ms")
