"""A goal whose objects turn out to be other than they first seemed."""

from dataclasses import replace

import pytest

from robostream_bt.geometry import Kind, Shape
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.goals.mistaken_identity import Looks
from robostream_bt.goals.request import GoalRequest, read_goal
from robostream_bt.goals.revision import revised, with_namesakes, with_wholes
from robostream_bt.memory import Presence
from worlds import piece, world_of

GOAL = "on(red cube, grey cube)"
FIRST = world_of("red cube", "grey cube")


def with_namesake(request, later):
    goal = read_goal(request, FIRST, None)
    return with_namesakes(goal, request, later, None, FIRST.things).stages[0][0].arguments


@pytest.mark.parametrize("asked", [GoalRequest(GOAL), GoalRequest(say="Put the red cube on the grey cube")])
def test_a_name_goes_to_the_object_that_has_the_colour(asked):
    assert with_namesake(asked, world_of("red cube", "white cube", "grey cube")) == ("#1", "#3")


@pytest.mark.parametrize(
    ("goal", "later"),
    [
        pytest.param(GOAL, ("grey cube", "grey cube"), id="it still has the colour"),
        pytest.param(GOAL, ("white cube", "blue cube"), id="no other has it"),
        pytest.param("on(red cube, #2)", ("white cube", "grey cube"), id="the colour did not choose it"),
    ],
)
def test_a_name_keeps_its_object(goal, later):
    assert with_namesake(GoalRequest(goal), world_of("red cube", *later)) == ("#1", "#2")


def mistake(words, first, later, **changes):
    looks = Looks()
    assert looks.mistake(words, [world_of(first)["#1"]]) is None
    return looks.mistake(words, [replace(world_of(later)["#1"], **changes)])


def test_nothing_is_claimed_of_an_object_that_has_not_the_colour_that_was_asked_for():
    assert mistake("clear(Gray cube)", "grey cube", "white cube") == (
        "could not confirm that it was the grey cube: it now looks like a white cube"
    )


def test_a_shadow_a_border_between_colours_or_a_name_without_one_is_no_mistake():
    assert mistake("clear(white cube)", "white cube", "grey cube") is None
    assert mistake("clear(grey cube)", "grey cube", "white cube", rgb=(175, 175, 175)) is None
    assert mistake("clear(the cube)", "grey cube", "white cube", rgb=PALETTE["white"]) is None


def test_a_die_that_turns_out_round_once_it_is_lifted_is_a_mistake():
    die = piece("red cube", shape=Shape(Kind.BOX, (0.015,) * 3))
    disc = piece("red cylinder", shape=Shape(Kind.CYLINDER, (0.015,) * 3))
    assert "now looks like a red cylinder" in mistake("held(red cube)", die, disc, lifted=True)


@pytest.mark.parametrize(("at", "meant"), [((0.53, 0), "#3"), ((0.5, 0.2), "#2")])
def test_a_lost_part_gives_way_only_to_a_whole_that_lies_where_it_was(at, meant):
    request, part = GoalRequest("on(blue cube, red object)"), piece("red cube", at=(0.5, 0))
    goal = read_goal(request, world_of("blue cube", part), None)
    later = world_of("blue cube", piece("red cube", at=(0.3, -0.3)), piece("red bar", at=at))
    lost = replace(world_of("blue cube", part)["#2"], presence=Presence.LOST)
    later = replace(later, things={**later.things, "#2": lost})
    assert with_wholes(goal, request, later, None).stages[0][0].arguments == ("#1", meant)


def test_a_lump_that_stood_in_for_a_mug_is_none_once_it_shows_as_a_prism():
    lump = piece("white object", shape=Shape(Kind.OTHER, (0.06, 0.09, 0.06)))
    assert "it now looks like a white prism" in mistake("upright(white mug)", lump, "white prism")
    assert mistake("upright(white mug)", lump, "white cylinder") is None
    assert mistake("upright(white object)", lump, "white prism") is None


def test_nothing_is_left_to_do_for_every_cube_once_someone_has_taken_the_only_one():
    world = world_of("red cube", "blue tray")
    goal = read_goal(GoalRequest("in(every red cube, blue tray)"), world, None)
    later = replace(world, things={**world.things, "#1": replace(world["#1"], presence=Presence.LOST)})
    assert revised(goal, later, {"#1"}).stages == ((),)
    assert revised(goal, later, set()).stages == goal.stages
