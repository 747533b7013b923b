import pytest

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals import bind, parse_goal
from robostream_bt.robot import Cell
from worlds import piece, world_of

CELL = Cell.model_validate({"places": [{"name": "slot 3", "at": [0.5, 0.0]}]})
BOX = piece("brown cube", shape=Shape(Kind.BOX, (0.06, 0.06, 0.06)))
WORLD = world_of("red cube", "green cube", "blue cube", "white tray", BOX, cell=CELL)


def read(text, world=WORLD):
    return bind(parse_goal(text), world)


def arguments(goal):
    return [[relation.arguments for relation in stage] for stage in goal.stages]


@pytest.mark.parametrize(
    "text",
    [
        "on(green cube, red cube) and left_of(blue cube, red cube) then restored(all)",
        "on(red cube, slot 3) and on(red cube, table)",
        "bridges(red cube, green cube, blue cube) and on(red cube, blue cube)",
    ],
)
def test_a_goal_is_written_back_as_it_was_given(text):
    assert read(text).text(WORLD) == text


def test_what_covers_is_taken_to_be_hollow():
    assert read("covers(the box, red cube)").hollow == {"#5"}


def test_a_box_that_something_goes_in_is_a_tray():
    assert arguments(read("in(red cube, the box)")) == [[("#1", "#4")]]


def test_one_twin_goes_on_the_other():
    ((pair,),) = arguments(read("on(red cube, red cube)", world_of("red cube", "red cube")))
    assert set(pair) == {"#1", "#2"}


def test_twins_are_shared_out_so_that_the_stage_can_hold():
    world = world_of("red cube", "red cube", "blue cube")
    ((first, second),) = arguments(read("on(red cube, blue cube) and on(blue cube, red cube)", world))
    assert first[0] != second[1]


def test_the_twin_that_is_already_in_place_is_chosen():
    world = world_of("red cube", "blue cube", ("red cube", "blue cube"))
    assert arguments(read("on(red cube, blue cube)", world)) == [[("#3", "#2")]]


def test_a_later_stage_means_the_same_twin():
    world = world_of("red cube", "blue cube", ("red cube", "blue cube"), "white tray")
    assert arguments(read("on(red cube, blue cube) then in(red cube, tray)", world))[1] == [("#3", "#4")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on(red, green) and on(green, blue) and on(blue, red)", "cyclic"),
        ("left_of(red, green) and right_of(red, green)", "cyclic"),
        ("behind(red, green) and behind(green, red)", "cyclic"),
        ("on(red, red)", "names one object twice"),
        ("on(red, green) and in(red, tray)", "two places"),
        ("on(red, slot 3) and on(red, blue)", "two places"),
        ("upright(red) and lying(red)", "cannot both hold"),
        ("on(green, red) and clear(red)", "cannot both hold"),
        ("covers(box, red) and uncovered(red)", "cannot both hold"),
        ("on(table, red)", "is a place"),
        ("near(red, slot 3)", "is a place"),
        ("restored(red, yesterday)", "no snapshot 'yesterday'"),
        ("on(red, slot 4)", "the place 'slot 3'"),
    ],
)
def test_a_goal_that_cannot_be_meant_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_what_contradicts_itself_at_once_may_be_asked_in_turn():
    assert len(read("on(red, green) then on(green, red)").stages) == 2
