import math
from dataclasses import replace

import pytest

from kitchen import IDS, MUG, kitchen
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape
from robostream_bt.goals.naming import find, find_one
from robostream_bt.robot import Cell
from worlds import piece, tower, world_of

ROUND_CUP = piece("brown cylinder", shape=Shape(Kind.CYLINDER, (0.07, 0.07, 0.07)))
SQUARE_CUP = piece("brown cube", shape=Shape(Kind.BOX, (0.06, 0.06, 0.06)))


def ids(world, name):
    return [thing.id for thing in find(world, name).things]


@pytest.mark.parametrize("name", ["grey cube", "The Gray block", "grey", "cube", "#2", "grey cube #2"])
def test_colour_shape_or_number_names_an_object(name):
    assert ids(world_of("red cylinder", "grey cube", "blue tray"), name) == ["#2"]


def test_an_objects_own_name_means_it_alone():
    assert ids(world_of("red cube", "red block"), "red block") == ["#2"]


@pytest.mark.parametrize(("word", "id"), [("bottom", "#2"), ("middle", "#3"), ("top", "#4")])
def test_levels_are_those_of_the_tower_and_not_of_what_lies_around(word, id):
    stacked = tower("white marker", "red cube", "green cube", "blue cube")
    world = world_of(*stacked, "yellow cube", "pink tray", ("cyan cube", "pink tray"))
    assert ids(world, f"{word} one") == [id]


@pytest.mark.parametrize(("word", "id"), [("left", "#1"), ("right", "#2"), ("front", "#1"), ("back", "#2")])
def test_sides_are_as_the_camera_sees_them(word, id):
    world = world_of(piece("red cube", at=(0.6, -0.1)), piece("red cube", at=(0.4, 0.1)))
    assert ids(world, f"the {word} red cube") == [id]


def test_either_twin_will_do():
    assert find_one(world_of("red cube", "red cube"), "red cube").any_will_do


def test_an_indefinite_name_lets_any_do():
    assert len(find_one(world_of("red cube", "blue cube"), "any cube").things) == 2


def test_a_name_that_fits_unlike_objects_asks_which():
    with pytest.raises(InputError, match=r"red cube #1 on the table; blue cube #2 on red cube\. Which one"):
        find_one(world_of("red cube", ("blue cube", "red cube")), "the cube")


@pytest.mark.parametrize("name", ["green cube", "banana", "#9", "the"])
def test_a_name_that_fits_nothing_lists_what_is_there(name):
    with pytest.raises(InputError, match="there is: red cube, blue tray"):
        find_one(world_of("red cube", "blue tray"), name)


@pytest.mark.parametrize("cup", [ROUND_CUP, SQUARE_CUP])
def test_the_cup_is_the_solid_that_stands_out_in_width(cup):
    match = find_one(world_of("red cube", "blue cylinder", "white tray", cup), "the cup")
    assert ([thing.id for thing in match.things], match.hollow) == (["#4"], True)


def test_a_known_cup_is_preferred_to_a_wider_solid():
    known = piece("grey cup", shape=Shape(Kind.CUP, (0.05, 0.05, 0.05), round=True))
    assert ids(world_of(ROUND_CUP, known), "the cup") == ["#2"]


def test_a_catalogue_name_finds_its_object():
    cell = Cell.model_validate({"objects": [{"name": "Motor Housing", "shape": "box", "size": [0.04] * 3}]})
    world = world_of("red cube", "blue cube", cell=cell)
    world = replace(world, things={**world.things, "#2": replace(world["#2"], name="motor housing")})
    assert ids(world, "the blue motor housing") == ["#2"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *(
            (noun, noun)
            for noun in ("mug", "carrot", "can", "plate", "basket", "pot", "lid", "drawer", "cabinet")
        ),
        ("orange carrot", "carrot"),
        ("blue saucepan", "pot"),
        ("closed jar", "pot"),
        ("cylinder", "can"),
        ("cup", "mug"),
        ("lying spoon", "spoon"),
    ],
)
def test_an_everyday_name_fits_one_object_among_all_the_others(name, meant):
    assert ids(kitchen(), name) == [IDS[meant]]


def test_what_has_a_name_of_its_own_is_no_block():
    assert ids(kitchen(), "block") == [IDS[name] for name in ("can", "cube", "bar")]


def test_a_mug_is_the_cup_only_where_no_upturned_cup_is_known():
    world = world_of(piece("red mug", shape=MUG), "brown cup")
    assert (ids(world, "the cup"), ids(world, "the red cup")) == (["#2"], ["#1"])
    assert not find(world, "the red cup").hollow


@pytest.mark.parametrize(("name", "found"), [("red mug", ["#1"]), ("mug", []), ("blue mug", [])])
def test_a_colour_singles_out_a_body_that_perception_has_no_word_for(name, found):
    world = world_of(
        piece("red object", shape=replace(MUG, label="", framed=False)), "red cube", "blue cylinder"
    )
    assert ids(world, name) == found


def test_the_red_one_is_plainly_red_and_not_halfway_to_another_colour():
    world = world_of("red block", "red bar")
    salmon = replace(world["#2"], rgb=(216, 121, 94))
    assert [
        it.id for it in find(replace(world, things={**world.things, "#2": salmon}), "red box").things
    ] == ["#1"]
    assert len(find(world, "red box").things) == 2


def test_a_lump_of_its_colour_may_be_the_cup_as_well_as_a_solid():
    lump = piece("cyan object", shape=Shape(Kind.OTHER, (0.076, 0.077, 0.107)))
    assert ids(world_of("cyan cube", lump), "cyan cup") == ["#1", "#2"]
    assert ids(world_of("cyan cube", lump | {"name": "red object"}), "cyan cup") == ["#1"]


@pytest.mark.parametrize(("height", "found"), [(0.011, ["#1"]), (0.05, [])])
def test_a_flat_disc_may_be_a_plate_whose_rim_is_too_low_to_be_seen(height, found):
    disc = piece("green cylinder", shape=Shape(Kind.CYLINDER, (0.168, 0.168, height)))
    assert ids(world_of(disc), "plate") == found


def test_a_small_cube_is_no_cup_and_one_that_has_fallen_over_is():
    world = world_of(piece("blue cube", shape=Shape(Kind.BOX, (0.027,) * 3)), "red cube")
    assert ids(world, "blue cup") == []
    world = world_of("blue cube", piece("blue cylinder", shape=Shape(Kind.CYLINDER, (0.046, 0.046, 0.056))))
    lying = world["#2"].solid.moved(Pose.at((0.5, 0.0, 0.023), pitch=math.pi / 2))
    assert ids(world.with_placed("#2", lying), "blue cup") == ["#2"]


def test_of_two_boxes_of_its_colour_the_wider_is_not_taken_for_the_cup():
    world = world_of(SQUARE_CUP, piece("brown block", shape=Shape(Kind.BOX, (0.05, 0.05, 0.08))))
    with pytest.raises(InputError, match="fits several"):
        find_one(world, "brown cup")


def test_brown_in_a_bright_light_is_not_the_orange_one():
    world = world_of("orange cube", piece("orange cube", shape=SQUARE_CUP["shape"]))
    things = {**world.things, "#2": replace(world["#2"], rgb=(183, 114, 61))}
    assert ids(replace(world, things=things), "orange cube") == ["#1"]
