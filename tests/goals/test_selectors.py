"""One description means the same objects as a name, in a sentence and in a question."""

from dataclasses import replace

import pytest

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.shapes import Piece
from robostream_bt.goals import bind, parse_goal
from robostream_bt.goals.instructions import read_sentence
from robostream_bt.goals.naming import find, find_one
from robostream_bt.memory import Presence
from robostream_bt.queries import Knowledge, answer, read_wording
from worlds import piece, tower, world_of


def box(*size):
    return Shape(Kind.BOX, size)


def body(size, *parts):
    """A shape that is no primitive, of (shape, height of its centre) parts."""
    pieces = tuple(Piece.of(Solid(shape, Pose.at((0, 0, z)))) for shape, z in parts)
    return Shape(Kind.OTHER, size, pieces=pieces)


CARTON = body(
    (0.05, 0.05, 0.14), (box(0.05, 0.05, 0.12), -0.01), (Shape(Kind.PRISM, (0.05, 0.05, 0.02)), 0.06)
)
CAN = body(
    (0.05, 0.05, 0.08),
    (Shape(Kind.CYLINDER, (0.05, 0.05, 0.07)), -0.005),
    (Shape(Kind.CYLINDER, (0.04, 0.04, 0.01)), 0.035),
)
WORLD = world_of(
    piece("white object", shape=CARTON, at=(0.6, -0.2)),
    piece("white block", shape=box(0.08, 0.06, 0.03), at=(0.45, -0.2)),
    piece("red object", shape=CAN, at=(0.6, 0.0)),
    piece("red block", shape=box(0.09, 0.03, 0.12), at=(0.6, 0.2)),
    piece("brown cube", shape=box(0.03, 0.03, 0.03), at=(0.33, 0.0)),
    piece("blue tray", at=(0.45, 0.2)),
    piece("green cube", on="blue tray"),
    piece("yellow cube", at=(0.47, 0.0)),
)


def ids(world, name):
    return [thing.id for thing in find_one(world, name).things]


@pytest.mark.parametrize(
    ("description", "id"),
    [
        ("the tall white box", "#1"),
        ("the short white box", "#2"),
        ("the red can", "#3"),
        ("the red box", "#4"),
        ("the smallest object", "#5"),
        ("the tallest thing", "#1"),
        ("the second tallest box", "#4"),
        ("the object nearest the robot", "#5"),
        ("the cube farthest from the tray", "#5"),
        ("the nearest cube to the can", "#8"),
        ("the cube in the tray", "#7"),
        ("the cube that is not on the table", "#7"),
        ("the cube between the brown cube and the can", "#8"),
        ("the white box behind the tall white box", "#2"),
        ("the red object that is taller than the can", "#4"),
    ],
)
def test_a_description_means_one_object_wherever_it_stands(description, id):
    assert ids(WORLD, description) == [id]
    assert read_sentence(f"pick up {description}", WORLD).stages[0][0].arguments == (id,)
    assert [
        thing.id for thing in answer(Knowledge(WORLD), read_wording(f"where is {description}?")).objects
    ] == [id]


@pytest.mark.parametrize(
    ("pieces", "description", "message"),
    [
        (
            [piece("white block", shape=box(0.05, 0.05, h)) for h in (0.1, 0.105)],
            "the tall white box",
            "Which one",
        ),
        (
            [piece("white block", shape=box(0.08, 0.07, 0.02)), "red cube"],
            "the tall white box",
            "nothing in view",
        ),
        (["white block", piece("white cube", shape=box(0.06, 0.06, 0.06))], "the white box", "Which one"),
        (["red cube", "blue cube"], "the smallest object", "Which one"),
        (["red cube", piece("blue block", shape=box(0.04, 0.04, 0.08))], "the top block", "Which one"),
        (["red cube", "blue cube"], "the red can", "nothing in view"),
        (
            [
                piece("white tray", at=(0.5, 0)),
                piece("red cube", at=(0.5, 0.1)),
                piece("blue cube", at=(0.5, -0.09)),
            ],
            "the cube next to the tray",
            "Which one",
        ),
        (
            [
                piece("white tray", at=(0.5, 0)),
                piece("red cube", at=(0.5, 0.3)),
                piece("blue bar", at=(0.5, -0.1)),
            ],
            "the cube next to the tray",
            "nothing in view",
        ),
    ],
)
def test_a_description_that_leaves_doubt_picks_nothing(pieces, description, message):
    world = world_of(*pieces)
    with pytest.raises(InputError, match=message):
        find_one(world, description)
    with pytest.raises(InputError, match=message):
        read_sentence(f"pick up {description}", world)


def test_a_size_is_a_kind_and_a_side_chooses_among_that_kind():
    sides = {-0.2: 0.06, 0.0: 0.033, 0.2: 0.03}
    world = world_of(
        *(piece("red cube", shape=box(side, side, side), at=(0.5, y)) for y, side in sides.items())
    )
    assert ids(world, "the small cube on the left") == ["#2"]
    assert [thing.id for thing in find(world, "the small cubes").things] == ["#3", "#2"]


def test_a_marker_is_not_the_smallest_object():
    assert ids(world_of("green marker", "red cube", "blue bar"), "smallest object") == ["#2"]


def test_an_empty_tray_may_be_the_largest_object_unless_it_is_where_that_goes():
    world = world_of("white tray", "red cube", "blue bar")
    with pytest.raises(InputError, match="Which one"):
        read_sentence("pick up the largest object", world)
    goals = (
        bind(parse_goal("in(largest object, tray)"), world),
        read_sentence("put the largest object in the tray", world),
    )
    assert [goal.text(world) for goal in goals] == ["in(blue bar, white tray)"] * 2


def test_the_top_of_a_far_tower_is_not_the_nearest_to_the_camera():
    world = world_of(
        *tower("red cube", "green cube", "pink cube", at=(0.5, 0)), piece("blue cube", at=(0.55, 0.05))
    )
    assert ids(world, "the cube nearest the camera") == ["#4"]


def test_a_held_object_keeps_the_name_by_which_it_was_picked():
    world = world_of(*(piece("red cube", at=(0.5, y)) for y in (-0.2, 0, 0.2)))
    holding = replace(world, things={**world.things, "#1": replace(world["#1"], presence=Presence.HELD)})
    assert ids(holding, "left cube") == ["#1"]


@pytest.mark.parametrize("name", ["every red cube", "the red cubes", "two red cubes"])
def test_several_twins_are_never_taken_for_one(name):
    with pytest.raises(InputError, match="speaks of several"):
        find_one(world_of("red cube", "red cube"), name)


@pytest.mark.parametrize(
    "sentence",
    ["Lift the yellow cube higher", "Move the cube nearest to the tray", "Put some cubes in the tray"],
)
def test_words_that_could_describe_an_object_do_not_hide_half_of_an_instruction(sentence):
    with pytest.raises(InputError):
        read_sentence(sentence, WORLD)
