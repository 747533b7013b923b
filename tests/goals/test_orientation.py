import math
from dataclasses import replace

import pytest

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.symmetry import period, posture, same_place
from robostream_bt.goals import bind, parse_goal
from robostream_bt.relations import holds, write
from turned import BOTTLE, CARROT, MUG, ROD, tipped
from worlds import SHAPES, piece, world_of


def says(world, text):
    return all(holds(world, relation) for relation in bind(parse_goal(text), world).stages[0])


def posed(shape, yaw=0, pitch=0, roll=0):
    return Solid(shape, Pose.at((0.5, 0, 0), *map(math.radians, (yaw, pitch, roll))))


@pytest.mark.parametrize("pitch", [0, 90, -90, 180])
def test_a_mug_points_one_way_even_with_its_handle_straight_up(pitch):
    assert period(posed(MUG, pitch=pitch)) == math.tau


@pytest.mark.parametrize(
    ("shape", "pitch", "expected"),
    [
        (SHAPES["cube"], 90, "upright"),
        (SHAPES["bar"], 0, "lying"),
        (SHAPES["bar"], 90, "upright"),
        (SHAPES["bar"], 40, None),
        (ROD, 90, "lying"),
        (ROD, 180, "upright"),
        (SHAPES["cup"], 180, "upside_down"),
        (MUG, 0, "upright"),
        (MUG, 180, "upside_down"),
        (BOTTLE, 80, "lying"),
        (CARROT, 0, "lying"),
        (Shape(Kind.OTHER, (0.04, 0.04, 0.08)), 0, None),
    ],
)
def test_which_way_up_a_shape_is(shape, pitch, expected):
    assert posture(posed(shape, 20, pitch)) == expected


@pytest.mark.parametrize(
    ("shape", "pitch", "degrees"), [(MUG, 0, 360), (BOTTLE, 0, 0), (BOTTLE, 90, 360), (CARROT, 0, 360)]
)
def test_a_shape_of_pieces_is_as_symmetric_as_they_are(shape, pitch, degrees):
    assert math.degrees(period(posed(shape, 33, pitch))) == degrees


@pytest.mark.parametrize(
    ("shape", "yaw", "pitch", "ways"),
    [
        (SHAPES["bar"], 90, 0, {"left", "right"}),
        (SHAPES["bar"], 100, 0, set()),
        (SHAPES["bar"], 90, 90, set()),
        (SHAPES["cube"], 3, 0, {"left", "right", "front", "back"}),
        (ROD, 0, 0, set()),
        (ROD, 0, 90, {"front", "back"}),
        (Shape(Kind.CYLINDER, (0.05, 0.05, 0.04)), 0, 90, {"front", "back"}),
        (MUG, -90, 0, {"left"}),
        (BOTTLE, 180, 90, {"back"}),
        (CARROT, 0, 0, {"front"}),
    ],
)
def test_the_ways_that_a_shape_points(shape, yaw, pitch, ways):
    world = tipped(world_of(piece("red thing", shape=shape)), "#1", yaw, pitch)
    assert {way for way in ("left", "right", "front", "back") if says(world, f"points(red, {way})")} == ways


@pytest.mark.parametrize("text", ["-30", "330", "-30°", "-30.0 degrees", "+690deg"])
def test_degrees_are_read_however_they_are_written(text):
    world = world_of(piece("white bar", yaw=-30))
    ((relation,),) = bind(parse_goal(f"points(bar, {text})"), world).stages
    assert write(world, relation) == "points(white bar, -30°)"
    assert holds(world, relation)


def test_an_object_can_be_pointed_at():
    world = world_of(piece("white bar", at=(0.4, 0), yaw=45), piece("red cube", at=(0.5, 0.1)), "blue cube")
    assert says(world, "points(bar, red cube)")
    assert not says(world, "points(bar, blue cube)")


@pytest.mark.parametrize(
    "text", ["upright(bar) and upside_down(bar)", "points(bar, left) and points(bar, 0)"]
)
def test_two_orientations_of_one_object_contradict_each_other(text):
    with pytest.raises(InputError, match="cannot both hold"):
        bind(parse_goal(text), world_of("white bar"))


def test_a_bar_can_point_both_left_and_right():
    assert says(world_of(piece("white bar", yaw=90)), "points(bar, left) and points(bar, right)")


@pytest.mark.parametrize("turn", [{"yaw": 180}, {"roll": 180}])
def test_a_mug_that_is_turned_round_or_over_is_not_where_it_was(turn):
    assert not same_place(posed(MUG), posed(MUG, **turn), 0.005, 0.1)


def test_nothing_is_true_of_how_a_leaning_object_lies():
    world = world_of("white bar")
    assert not says(replace(world, things={"#1": replace(world["#1"], askew=True)}), "lying(bar)")


def test_an_unknown_direction_is_answered_with_the_known_ones():
    with pytest.raises(InputError, match="left, right, front, back or a number of degrees"):
        bind(parse_goal("points(bar, north)"), world_of("white bar"))
