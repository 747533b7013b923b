"""Questions on an exact world."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.language.questions import readings
from robostream_bt.memory import Presence
from robostream_bt.queries import Knowledge, answer, read_wording
from turned import MUG
from worlds import id_of, piece, world_of

WORLD = world_of(
    piece("red cube", at=(0.5, -0.2)),
    piece("green cube", on="red cube"),
    piece("blue cube", at=(0.6, 0.05)),
    piece("brown cup", at=(0.42, 0.0), shape=Shape(Kind.CUP, (0.07, 0.07, 0.09), round=True)),
    piece("yellow tray", at=(0.45, 0.24)),
    piece("purple cylinder", on="yellow tray"),
    piece("white bar", at=(0.66, -0.1), yaw=90),
    piece("blue mug", at=(0.62, 0.28), shape=MUG, yaw=-90),
    piece("pink bar", at=(0.33, -0.16), yaw=50),
)


def asked(question, known=None, **more):
    return answer(known or Knowledge(WORLD), read_wording(question, **more))


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What's the closest bar to the cup?", ["pink bar"]),
        ("Which item is farthest from me?", ["pink bar"]),
        ("Which object is rightmost?", ["blue mug"]),
        ("Counting from the right, which is the first cube?", ["blue cube"]),
        ("Which is taller, the cup or the blue cube?", ["brown cup"]),
        ("Is the blue cube closer to the cup or the tray?", ["brown cup"]),
        ("What is on top of the red cube?", ["green cube"]),
        ("What is the green cube on?", ["red cube"]),
        ("What is in the tray?", ["purple cylinder"]),
        ("What is between the red cube and the tray?", ["brown cup"]),
        ("What is directly left of the mug?", ["blue cube"]),
        ("How many cubes are left of the cup?", 2),
        ("How many objects are on the table?", 9),
        ("How many cubes are not on the table?", 1),
        ("How many orange cubes are there?", 0),
        ("Is the green cube on the table?", False),
        ("Is the green cube left of the red cube?", False),
        ("Is the cup taller than the red cube?", True),
        ("Is the blue cube closer to the tray than to the cup?", False),
        ("Is the cup left or right of the blue cube?", "left"),
        ("Is the white bar lying or standing?", "lying"),
        ("Is the white bar parallel to the mug?", True),
        ("What colour is the cube on the red cube?", "green"),
        ("Which way does the mug's handle point?", "left"),
        ("Which way does the white bar point?", "left to right"),
        ("What is the angle between the two bars?", 40),
        ("How far apart are the red and blue cubes?", 0.2693),
        ("What is the gap between the cup and the blue cube?", pytest.approx(0.128, abs=0.002)),
        ("How high above the table is the green cube?", 0.04),
        ("How big is the tray?", [0.14, 0.09, 0.02]),
        ("Where is the green cube?", [0.5, -0.2, 0.06]),
    ],
)
def test_a_question_gets_its_value(question, value):
    found = asked(question)
    assert (found.status, found.value) == ("answered", value)


def test_a_distance_says_that_it_is_between_centres_in_the_unit_asked_for():
    assert asked("How far is the red cube from the blue cube, in mm?").text.startswith(
        "269 mm between the centres"
    )


def test_objects_that_cannot_be_told_apart_tie():
    longer, leftmost = asked("Which bar is longer?"), asked("Which cube is leftmost?")
    assert (longer.status, set(longer.value)) == ("tie", {"white bar", "pink bar"})
    assert (leftmost.status, set(leftmost.value)) == ("tie", {"red cube", "green cube"})


@pytest.mark.parametrize(
    "question",
    [
        "What is under the cup?",
        "How many cubes are under the cup?",
        "Is the orange cube under the cup?",
        "Is the cup empty?",
        "Which way does the blue cube point?",
    ],
)
def test_what_one_frame_cannot_show_is_unknown(question):
    assert (asked(question).status, asked(question).value) == ("unknown", None)


def test_what_a_run_has_covered_is_remembered():
    cup, cube = id_of(WORLD, "brown cup"), WORLD[id_of(WORLD, "blue cube")].solid
    over = WORLD[cup].solid.moved(cube.pose.shifted((0, 0, 0.025)))
    found = asked("What is under the cup?", Knowledge(WORLD.with_placed(cup, over), True, looked_into={cup}))
    assert (found.value, found.remembered) == (["blue cube"], True)
    assert "remembered" in found.text


def test_a_held_object_is_nowhere_on_the_table():
    mug = replace(WORLD[id_of(WORLD, "blue mug")], presence=Presence.HELD)
    known = Knowledge(replace(WORLD, things={**WORLD.things, mug.id: mug}), True)
    assert asked("What is the robot holding?", known).value == ["blue mug"]
    assert asked("How far is the mug from the cup?", known).status == "unknown"


@pytest.mark.parametrize(
    "question",
    [
        "Why is the cup brown?",
        "Where was the red cube?",
        "Is the cup taller?",
        "Is the red cube heavier than the cup?",
        "How many cubes would fit in the tray?",
        "Which cube is left of the cup from the robot's side?",
        "How far is the top of the cup from the tray?",
    ],
)
def test_a_question_that_is_not_understood_is_refused_with_examples(question):
    with pytest.raises(InputError, match=r"(?s)not understood.*what is under the cup"):
        asked(question)


def test_a_name_that_fits_nothing_or_several_is_refused():
    with pytest.raises(InputError, match=r"'apple' is no .* there is: red cube"):
        asked("How many apples are there?")
    with pytest.raises(InputError, match="fits several objects"):
        asked("How tall is the cube?")


@pytest.mark.parametrize(
    ("question", "choice"),
    [
        ("How many cubes are there? A. 2 B. three C. 4 D. 5", "B"),
        ("How tall is the cup?\n(A) 3cm\n(B) ~0.1m\n(C) 0.2 m\n(D) 6 cm", "B"),
        ("How tall is the cup? A. 1 m B. 2 m", None),
        ("Which item is farthest from me? A) mug B) blue cube C) cup", "C"),
        ("Which way does the mug point? A. right B. left C. towards the camera", "B"),
        ("Where is the cylinder? A. on the red cube B. under the cup C. in the tray", "C"),
        ("What is under the cup? A. red cube B. nothing C. Cannot determine", "C"),
        ("Which bar is longer? A. the left B. the right C. they are the same", "C"),
        ("What is the angle between the bars? A. 90° B. 140 degrees C. 10", "B"),
        ("What colour is the mug? A. red B. green C. None of the above", "C"),
        ("Is the cup left of the tray? A. No B. Partially C. Yes", "C"),
    ],
)
def test_the_option_that_the_answer_bears_out_is_chosen(question, choice):
    assert asked(question).choice == choice


def test_every_wording_that_the_benchmark_counts_as_known_is_read():
    known = (Path(__file__).parents[2] / "benchmarks/questions.txt").read_text().split("\n\n")[1]
    wordings = [re.sub(r"{\w+}", "blue mug", line.split(": ", 1)[1]) for line in known.splitlines()[1:]]
    assert len(wordings) > 100
    assert all(readings(read_wording(wording).plain, WORLD.cell, {}) for wording in wordings)
