import pytest

from robostream_bt.errors import InputError
from robostream_bt.goals import Phrase, parse_goal
from robostream_bt.goals.syntax import MAX_LENGTH, MAX_RELATIONS


def test_and_joins_relations_and_then_begins_a_stage():
    assert parse_goal("on(a, b) and near(c, d), and then upright(e)") == (
        (Phrase("on", ("a", "b")), Phrase("near", ("c", "d"))),
        (Phrase("upright", ("e",)),),
    )


def test_letter_case_spacing_and_a_full_stop_do_not_matter():
    assert parse_goal("\ufeff Left Of( Red  Cube,\n blue )  THEN clear(x).\n") == parse_goal(
        "left_of(red cube, blue) then clear(x)"
    )


def test_restored_means_the_start_unless_a_snapshot_is_named():
    assert parse_goal("restored(all)") == parse_goal("restored(all, start)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "column 1, at its end: expected a relation"),
        ("on(a, b) and", "column 13, at its end: expected a relation"),
        ("on(a,   b)   or on(b, c)", "column 14, at 'or on.*expected 'and' or 'then'"),
        ("on(a, b)\nand onn(b, c)", "line 2, column 5.*did you mean 'on'"),
        ("on(a)", r"write it as on\(A, B\)"),
        ("on(a, )", r"write it as on\(A, B\)"),
        ("on(a, b", "column 1.*expected a relation"),
    ],
)
def test_an_error_says_where_and_why(text, message):
    with pytest.raises(InputError, match=message):
        parse_goal(text, {})


@pytest.mark.parametrize("text", ["x" * (MAX_LENGTH + 1), " and ".join(["on(a, b)"] * (MAX_RELATIONS + 1))])
def test_a_goal_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        parse_goal(text)
