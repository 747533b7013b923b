"""What keeps a relation that seems to hold from being claimed, in worlds whose memory is partly wrong."""

from dataclasses import replace

import pytest

from kitchen import MUG
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.shapes import Piece
from robostream_bt.goals.scope import Quantifier
from robostream_bt.memory import TABLE, Presence, Relation
from robostream_bt.memory.blind_spots import BlindSpots
from robostream_bt.planning import doubts
from robostream_bt.planning.hiding_places import of_sought
from robostream_bt.planning.verification import Verification
from worlds import piece, world_of

BOX = Shape(Kind.BOX, (0.1, 0.08, 0.06))


def lump(*parts, at=(0.5, 0.0)):
    """Boxes, each as its size and its offset from the middle of the lump's underside."""
    height = max(offset[2] + size[2] / 2 for size, offset in parts)
    pieces = tuple(
        Piece(Shape(Kind.BOX, size), (x, y, z - height / 2, 0, 0, 0, 1)) for size, (x, y, z) in parts
    )
    size = (*(max(size[axis] for size, _ in parts) for axis in (0, 1)), height)
    return Solid(Shape(Kind.OTHER, size, pieces=pieces), Pose.at((*at, height / 2)))


def with_thing(world, id, **fields):
    return replace(world, things={**world.things, id: replace(world[id], **fields)})


def grave(world, name, *arguments):
    found = doubts.of_stage(world, (Relation(name, arguments),), BlindSpots({}))
    return [doubt.subject for doubt in found if doubt.grave]


@pytest.mark.parametrize(("y", "doubted"), [(0.0, ["#2"]), (0.2, [])])
def test_a_top_is_not_clear_while_a_lump_that_seems_to_stand_on_the_table_reaches_over_it(y, doubted):
    world = world_of(piece("grey box", at=(0.5, 0.0), shape=BOX), "cyan cube")
    spoon = lump(((0.03, 0.12, 0.072), (0, 0, 0.036)), at=(0.5, y))
    assert grave(with_thing(world, "#2", solid=spoon, supports=(TABLE,)), "clear", "#1") == doubted


def test_neither_its_tray_nor_a_taller_neighbour_puts_a_top_in_doubt():
    tall = Shape(Kind.BOX, (0.04, 0.04, 0.15))
    deep = Shape(Kind.TRAY, (0.16, 0.12, 0.08))
    tray, cube = piece("green tray", at=(0.5, 0.0), shape=deep), piece("red cube", on="green tray")
    world = world_of(tray, cube, piece("blue bar", on="green tray", at=(0.54, 0.0), shape=tall))
    assert grave(world, "clear", "#2") == []


@pytest.mark.parametrize(("side", "doubted"), [(0.017, ["#1"]), (0.075, [])])
def test_a_bump_on_a_lump_may_be_another_object(side, doubted):
    solid = lump((BOX.size, (0, 0, 0.03)), ((side, side, 0.017), (0, 0, 0.0685)))
    assert grave(with_thing(world_of("grey cube"), "#1", solid=solid), "clear", "#1") == doubted


def test_a_lump_whose_underside_was_never_seen_is_not_known_to_be_on_the_table():
    solid = lump(((0.05, 0.1, 0.09), (0, 0, 0.045)))
    world = with_thing(world_of("blue cube"), "#1", solid=solid, partial=True)
    assert grave(world, "on", "#1", TABLE) == ["#1"]
    assert grave(with_thing(world, "#1", lifted=True), "on", "#1", TABLE) == []


@pytest.mark.parametrize(("name", "doubted"), [("cyan cube", ["#2"]), ("red cube", [])])
def test_a_lump_of_the_colour_and_in_the_room_of_its_support_may_be_that_support(name, doubted):
    world = world_of(piece("cyan block", at=(0.5, 0.0), shape=Shape(Kind.BOX, (0.1, 0.1, 0.007))), name)
    solid = lump(((0.14, 0.1, 0.03), (0, 0, 0.015)), at=(0.48, 0.0))
    world = with_thing(world, "#2", solid=solid, supports=("#1",), lifted=True)
    assert grave(world, "on", "#2", "#1") == doubted


@pytest.mark.parametrize(("width", "doubted"), [(0.1, ["#1"]), (0.04, [])])
def test_a_solid_in_the_place_of_a_pot_may_be_its_lid(width, doubted):
    pot = piece("grey pot", at=(0.5, 0.0), shape=Shape(Kind.TRAY, (0.1, 0.1, 0.045), round=True))
    solid = Solid(Shape(Kind.CYLINDER, (width, width, 0.05)), Pose.at((0.5, 0.0, 0.025)))
    assert grave(with_thing(world_of(pot, "blue cylinder"), "#2", solid=solid), "open", "#1") == doubted


@pytest.mark.parametrize(("name", "lifted"), [("cyan marker", ["#1"]), ("cyan cube", [])])
def test_only_a_marker_is_sought_under_a_solid_block(name, lifted):
    world = world_of(piece("red block", shape=BOX))
    assert [doubt.subject for doubt in of_sought(world, name, BlindSpots({}))] == lifted


@pytest.mark.parametrize(("y", "doubted"), [(0.0, ["#1"]), (0.2, [])])
def test_what_stands_within_a_lump_is_not_known_to_be_on_the_table(y, doubted):
    world = world_of(piece("red cube", at=(0.5, 0.0)), "grey cube")
    walls = lump(*(((0.14, 0.004, 0.02), (0, side, 0.01)) for side in (-0.05, 0.05)), at=(0.5, y))
    assert grave(with_thing(world, "#2", solid=walls), "on", "#1", TABLE) == doubted


def test_an_object_is_sought_under_a_cylinder_that_bears_another():
    world = world_of("blue cylinder", ("red cube", "blue cylinder"))
    lifts = [
        it.subject for it in of_sought(world, "green cube", BlindSpots({})) if it.test is doubts.Test.LIFT
    ]
    assert lifts == ["#1"]


@pytest.mark.parametrize(("partial", "doubted"), [(True, ["#1"]), (False, [])])
def test_a_mug_whose_top_has_always_been_under_a_load_is_not_known_to_be_upright(partial, doubted):
    world = world_of(piece("red mug", shape=MUG), piece("grey box", on="red mug", shape=BOX))
    world = with_thing(with_thing(world, "#1", partial=partial), "#2", supports=("#1",))
    assert grave(world, "upright", "#1") == doubted


@pytest.mark.parametrize(("level", "doubted"), [(149, True), (120, False)])
def test_a_light_grey_cube_may_be_one_more_white_one_in_a_shadow(level, doubted):
    world = with_thing(world_of("white cube", "grey cube"), "#2", rgb=(level,) * 3)
    found = doubts.of_quantifier(world, Quantifier(("white",), "cube", ("#1",)), (), BlindSpots({}), ())
    assert any(it.grave and "in a shadow" in it.cause for it in found) is doubted


@pytest.mark.parametrize(("length", "doubted"), [(0.13, ["#2"]), (0.06, [])])
def test_a_lump_that_reaches_over_the_rim_is_not_known_to_be_in_the_tray(length, doubted):
    world = world_of(piece("green tray", at=(0.5, 0.0)), ("red cube", "green tray"))
    spoon = lump(((0.03, length, 0.04), (0, 0, 0.02)))
    assert grave(with_thing(world, "#2", solid=spoon), "in", "#2", "#1") == doubted


@pytest.mark.parametrize("words", ["the hand would hit", "the arm would come within 7.5 mm of"])
def test_what_is_in_the_arms_way_is_known_from_the_planners_reason(words):
    state = Verification()
    state.note_blocked(world_of("red cube", "blue cylinder"), f"cannot reach down: {words} blue cylinder")
    assert state.blocking == {"#2"}


@pytest.mark.parametrize(("lifted", "doubted"), [(True, ["#1"]), (False, [])])
def test_a_marker_is_not_clear_of_what_the_arm_has_lost_there(lifted, doubted):
    world = world_of("grey marker", ("white prism", "grey marker"))
    assert grave(with_thing(world, "#2", presence=Presence.LOST, lifted=lifted), "clear", "#1") == doubted


@pytest.mark.parametrize(("length", "doubted"), [(0.2, True), (0.06, False)])
def test_a_lump_that_leans_on_the_tray_may_be_one_more_that_should_be_in_it(length, doubted):
    world = world_of(piece("purple tray", at=(0.5, 0.0)), ("pink cube", "purple tray"), "pink cylinder")
    world = with_thing(world, "#2", solid=lump(((0.03, length, 0.08), (0, 0, 0.04))), partial=True)
    every, last = Quantifier(("pink",), "cylinder", ("#3",)), (Relation("in", ("#3", "#1")),)
    found = doubts.of_quantifier(world, every, last, BlindSpots({}), ())
    assert any(doubt.grave and doubt.subject == "#2" for doubt in found) == doubted
