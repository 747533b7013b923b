from pathlib import Path

import pytest

from robostream_sim.benchmark.chrono.footage import Reel, Still
from robostream_sim.benchmark.chrono.model_query import read_answer, wording
from robostream_sim.benchmark.chrono.questions import Interval, Item, Kind, Query
from robostream_sim.benchmark.chrono.scores import Outcome, chance, is_right, summarise

OPTIONS = {"A": "Open the box.", "B": "Lift the lid.", "C": "Shut the box.", "D": "Wipe the plate."}
CHOICE = Query(Kind.CURRENT_ACTION, options=OPTIONS)
TIME = Query(Kind.ACTION_TIME, Reel((Still(Path("a"), 0), Still(Path("b"), 100))))


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ('{"choice": "C", "reason": "A box, not B"}', "C"),
        ('```json\n{"answer": "(b)"}\n```', "B"),
        ('{"choice": "A"} or rather {"choice": "D"}', "D"),
        ('Perhaps A. {"choice": "A"}</think>{"choice": "B"}', "B"),
        ('{"choice": "C. Shut the box."}', "C"),
        (" d.", "D"),
        ("I think B is right.", "B"),
        ("A is right.", "A"),
        ("A robot goes to wipe the plate", "D"),
        ("A robot moves a thing.", None),
        ('{"choice": "E"}', None),
        ('{"choice": "<letter>", "reason": "A"}', None),
        ("<think>B, or", None),
        ("", None),
    ],
)
def test_the_letter_is_found_however_it_is_wrapped(reply, letter):
    assert read_answer(CHOICE, reply) == letter


@pytest.mark.parametrize(
    ("reply", "interval"),
    [
        ('{"start": 1.5, "end": 9, "reason": "from 2 to 3"}', (1.5, 9)),
        ('{"answers": [{"index": 1, "start": "4 s", "end": "00:01:02.5"}]}', (4, 62.5)),
        ('{"start": 9, "end": 2}', (2, 9)),
        ('{"start": 3.0, "end": 8.0, "reason": "At 1.0 s, 2.0 s the arm', (3, 8)),
        ("start: 3.0, end: 8.0", (3, 8)),
        ('{"answer": "00:00:03.000-00:00:13.620"}', (3, 13.62)),
        ("Not 1 to 2, but 12.5s – 20s.", (12.5, 20)),
        ('{"start": NaN, "end": 3}', None),
        ("At 5 seconds.", None),
    ],
)
def test_the_interval_is_found_however_it_is_written(reply, interval):
    assert read_answer(TIME, reply) == interval


@pytest.mark.parametrize(
    ("answer", "right"), [((10, 15), True), ((10, 14.9), False), ((0, 20), True), ((0, 21), False)]
)
def test_an_interval_is_right_from_an_overlap_of_one_half(answer, right):
    assert is_right(Interval(*answer), Interval(10, 20)) is right


def test_a_random_interval_covers_half_of_the_whole_video_one_time_in_four():
    assert chance(Item("id", TIME, Interval(0, 100))) == pytest.approx(0.25, abs=0.01)


def outcome(query, key, answer, reply="text"):
    return Outcome(Item("id", query, key), 0.25, model=answer, reply=reply)


def test_unreadable_and_missing_replies_score_zero_and_are_counted_apart():
    outcomes = [outcome(CHOICE, "A", *given) for given in (["A"], ["B"], [None], [None, None])]
    model = summarise(outcomes, True)["kinds"]["current_action"]["model"]
    assert (model["score"], model["unparsed"], model["errors"], model["valid"]) == (0.25, 1, 1, True)


def test_a_score_with_half_of_its_replies_unreadable_is_not_valid():
    outcomes = [outcome(CHOICE, "A", "A"), outcome(CHOICE, "A", None)]
    assert not summarise(outcomes, True)["kinds"]["current_action"]["model"]["valid"]


def test_the_choice_average_weighs_kinds_alike_and_leaves_out_action_time():
    order = Query(Kind.FRAME_ORDER, options=OPTIONS)
    outcomes = [
        outcome(CHOICE, "A", "A"),
        *[outcome(order, "A", "B")] * 3,
        outcome(TIME, Interval(0, 1), None),
    ]
    assert summarise(outcomes, True)["choice_average"]["model"] == 0.5


def test_braces_in_a_template_or_a_goal_stay_text():
    query = Query(Kind.VIEW_MATCH, goal="{side}", camera="wrist_left", template="{goal} {side} {goal.upper}")
    assert wording(query) == "{side} left {goal.upper}"
