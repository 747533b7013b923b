import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.runs.journal import read_journal
from robostream_sim.benchmark.chrono.actions import Action
from robostream_sim.benchmark.chrono.footage import Reel, Still
from robostream_sim.benchmark.chrono.question_generator import make_items
from robostream_sim.benchmark.chrono.questions import Kind
from robostream_sim.benchmark.chrono.recorded_run import read_recording
from robostream_sim.benchmark.chrono.scores import is_right

STEPS = [
    "Place the green cube on the red cube",
    "Place the blue cube on the green cube",
    "Place the yellow cube on the blue cube",
]


def items_of(folder, *kinds, seed=0):
    return list(make_items(read_recording(folder, "tower"), kinds or list(Kind), seed))


def shown(item):
    return [*item.query.stills, *(item.query.clip.stills if item.query.clip else ())]


def step_of(item):
    return int(item.id.partition("@")[0][-2:])


def right_option(item):
    return item.query.options[item.key]


def ends(folder):
    return [one for one in read_journal(folder) if one["type"] == "step" and one["outcome"] != "running"]


def test_a_filmed_run_gives_all_seven_kinds(filmed):
    assert {item.query.kind for item in items_of(filmed)} == set(Kind)


@pytest.mark.parametrize("seed", range(2))
def test_no_picture_was_taken_after_its_questions_moment(filmed, seed):
    """By the journal's order and the film's folders, not by the times that the questions carry."""
    step, taken_in = 1, {}
    for record in read_journal(filmed):
        if record["type"] in ("scene", "glimpse"):
            taken_in[filmed / record.get("picture", f"{record.get('frame')}/color.png")] = step
        step += record["type"] == "step" and record["outcome"] != "running"
    taken_in |= {path: int(path.parent.name) for path in filmed.glob("film/*/*.jpg")}
    for item in items_of(filmed, *(set(Kind) - {Kind.ACTION_TIME}), seed=seed):
        assert max(taken_in[still.path] for still in shown(item)) <= step_of(item), item.id


def test_pictures_and_memorys_answers_are_the_same_if_the_future_is_cut_off(filmed, altered):
    def upto_step_two(folder):
        items = items_of(folder, Kind.FRAME_MATCH, Kind.VIEW_MATCH, Kind.FRAME_ORDER)
        return [
            (
                [still.path.relative_to(folder) for still in shown(item)],
                item.memory and item.memory(item.query),
            )
            for item in items
            if step_of(item) <= 2
        ]

    moment = ends(filmed)[1]["n"]
    cut = altered(lambda record: record if record["n"] <= moment else None)
    shutil.rmtree(cut / "film" / "00003")
    assert upto_step_two(cut) == upto_step_two(filmed) != []


def test_a_reel_never_stands_in_a_later_picture_for_a_moment(tmp_path):
    reel = Reel(tuple(Still(tmp_path / str(time), time) for time in (10, 11, 15)))
    assert [still.time for still in reel.at([0, 0.9, 4.9, 5, 9])] == [10, 10, 11, 15, 15]


def test_the_keys_are_the_steps_that_were_taken(filmed):
    assert [right_option(item) for item in items_of(filmed, Kind.CURRENT_ACTION)] == STEPS
    assert [right_option(item) for item in items_of(filmed, Kind.NEXT_ACTION)] == STEPS[1:]


def test_the_two_kinds_of_next_action_differ_only_in_the_goal(filmed):
    without, given = (
        items_of(filmed, kind)[0].query for kind in (Kind.NEXT_ACTION, Kind.NEXT_ACTION_WITH_GOAL)
    )
    assert "on(yellow cube, blue cube)" in given.goal
    assert replace(given, kind=Kind.NEXT_ACTION, goal="") == without


def test_only_the_right_picture_is_in_the_clip(filmed):
    for item in items_of(filmed, Kind.FRAME_MATCH):
        assert [id for id, still in item.query.options.items() if still in item.query.clip.stills] == [
            item.key
        ]


def test_only_the_right_wrist_picture_is_of_the_same_moment(filmed):
    for item in items_of(filmed, Kind.VIEW_MATCH):
        twin = str(item.query.pictures[0].path).replace("-head", "-wrist")
        assert [id for id, still in item.query.options.items() if str(still.path) == twin] == [item.key]


def test_the_right_order_is_that_of_time(filmed):
    for item in items_of(filmed, Kind.FRAME_ORDER):
        times = [item.query.pictures[number - 1].time for number in right_option(item)]
        assert times[0] < times[1] < times[2]


def test_an_actions_time_is_its_steps_counted_from_the_first_picture(filmed):
    first = next(record for record in read_journal(filmed) if record["type"] == "scene")["time"]
    expected = [record["time"] - first for record in ends(filmed)]
    assert [item.key.end for item in items_of(filmed, Kind.ACTION_TIME)] == pytest.approx(expected)


def test_the_wrist_camera_sees_what_the_gripper_holds(filmed):
    paths = sorted(filmed.glob("film/00001/*-wrist.jpg"))
    pictures = [np.asarray(Image.open(path), int) for path in paths]
    green = [np.mean(picture[..., 1] > picture[..., 0] + 30) for picture in pictures]
    assert green[len(green) // 2] > 0.05 > green[-1]


def test_the_seed_fixes_the_questions_and_moves_the_right_letter(filmed):
    def asked(seed):
        return [(item.query, item.key) for item in items_of(filmed, Kind.CURRENT_ACTION, seed=seed)]

    assert asked(1) == asked(1)
    assert {asked(seed)[0][1] for seed in range(16)} == set("ABCD")


def test_memory_answers_rightly_of_actions_in_an_undisturbed_run(filmed):
    items = items_of(filmed, Kind.CURRENT_ACTION, Kind.NEXT_ACTION_WITH_GOAL, Kind.ACTION_TIME)
    assert [is_right(item.memory(item.query), item.key) for item in items] == [True] * 8


def test_memory_places_pictures_by_where_it_had_the_objects(filmed):
    item = items_of(filmed, Kind.FRAME_ORDER)[-1]
    one, two, three = (segment.stills[-1] for segment in read_recording(filmed, "tower").segments)
    orders = {"A": (1, 2, 3), "B": (3, 1, 2), "C": (2, 1, 3), "D": (3, 2, 1)}
    assert item.memory(replace(item.query, pictures=(two, three, one), options=orders)) == "B"


def test_memory_goes_by_what_it_saw_and_not_by_the_key(altered):
    swap = {"place(green cube, on=red cube)": "place(blue cube, on=green cube)"}
    swap |= {after: before for before, after in swap.items()}

    def mislabel(record):
        if record["type"] == "step":
            record["directive"] = swap.get(record["directive"], record["directive"])
        return record

    first, second, _ = items_of(altered(mislabel), Kind.ACTION_TIME)
    assert not is_right(first.memory(first.query), first.key)
    assert is_right(first.memory(first.query), second.key)


def test_memory_foresees_by_the_plan_of_the_time_and_not_by_what_followed(altered):
    run = altered(lambda one: one | {"steps": one["steps"][:1]} if one["type"] == "plan" else one)
    assert [item.memory(item.query) for item in items_of(run, Kind.NEXT_ACTION_WITH_GOAL)] == [None, None]


def test_a_step_that_went_wrong_is_no_questions_answer(altered):
    def spoil(record):
        spoilt = record["type"] == "step" and (record["number"], record["outcome"]) == (2, "ok")
        return record | {"outcome": "slipped"} if spoilt else record

    items = items_of(altered(spoil), Kind.CURRENT_ACTION, Kind.NEXT_ACTION)
    assert [right_option(item) for item in items] == [STEPS[0], STEPS[2]]


def test_pictures_that_the_disk_quota_removed_are_not_asked_about(altered):
    run = altered()
    shutil.rmtree(run / "frames")
    assert all(still.path.is_file() for item in items_of(run) for still in shown(item))


@pytest.mark.parametrize("change", [{"things": [{}]}, {"frame": "../elsewhere"}])
def test_a_broken_record_is_reported_with_its_line(altered, change):
    run = altered(lambda record: record | change if record["type"] == "scene" else record)
    with pytest.raises(InputError, match=r"journal\.jsonl:\d+: this 'scene' record"):
        items_of(run)


@pytest.mark.parametrize(
    ("directive", "words"),
    [
        ("cover(blue cube #3, with=brown cup)", "Cover the blue cube with the brown cup"),
        ("place(red cube, side=left_of, of=tray)", "Place the red cube left of the tray"),
        ("place(red cube, at=start)", "Place the red cube back where it was at the start"),
        ("place(beam, across=red cube, and=pier)", "Place the beam across the red cube and the pier"),
        ("wipe_down(plate)", "Wipe down the plate"),
    ],
)
def test_a_directive_is_put_into_words(directive, words):
    assert str(Action.read(directive)) == words
