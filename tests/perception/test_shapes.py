"""Kind, size and pose of single objects."""

import math

import numpy as np
import pytest

from perception.scenes import distance, names, shoot, thing, token_at, tower
from robostream_bt.geometry import WALL, Kind
from robostream_bt.geometry.pose import wrap

THINGS = {
    "red cube": thing("red", size=(0.025,) * 3, at=(0.35, -0.27)),
    "white bar": thing("white", size=(0.16, 0.03, 0.02), at=(0.37, 0.0), yaw=75),
    "blue block": thing("blue", size=(0.06, 0.04, 0.03), at=(0.36, 0.25), yaw=-40),
    "brown cylinder": thing("brown", Kind.CYLINDER, (0.05, 0.05, 0.06), at=(0.5, -0.25)),
    "orange cylinder": thing("orange", Kind.CYLINDER, (0.035, 0.035, 0.07), at=(0.5, 0.25), pitch=90),
    "pink prism": thing("pink", Kind.PRISM, (0.06, 0.04, 0.03), at=(0.5, -0.1), yaw=60),
    "yellow tray": thing("yellow", Kind.TRAY, (0.14, 0.1, 0.015), at=(0.64, -0.2)),
    "purple tray": thing("purple", Kind.TRAY, (0.11, 0.11, 0.04), at=(0.65, 0.2), round=True),
    "green marker": thing("green", Kind.MARKER, (0.08, 0.06, 0.001), at=(0.65, 0.0)),
    "cyan marker": thing("cyan", Kind.MARKER, (0.07, 0.07, 0.001), at=(0.5, 0.1), round=True),
}
each_thing = pytest.mark.parametrize("known", THINGS.values(), ids=THINGS)


@pytest.fixture(scope="module")
def seen():
    return shoot(*THINGS.values()).observe()


def test_each_object_gets_the_name_a_person_would_use(seen):
    assert names(seen) == sorted(THINGS)


@each_thing
def test_the_centre_is_within_a_millimetre(seen, known):
    assert distance(token_at(seen, known).solid, known.solid) < 0.001


@each_thing
def test_the_size_is_within_a_millimetre(seen, known):
    shape = token_at(seen, known).solid.shape
    assert (shape.size, shape.round) == (
        pytest.approx(known.solid.shape.size, abs=0.001),
        known.solid.shape.round,
    )


@pytest.mark.parametrize("name", ["white bar", "blue block", "orange cylinder", "pink prism", "yellow tray"])
def test_the_heading_is_within_two_degrees(seen, name):
    known = THINGS[name]
    assert abs(wrap(token_at(seen, known).solid.yaw - known.solid.yaw, math.pi)) < math.radians(2)


def test_what_rests_flat_is_exactly_level(seen):
    assert all(
        np.abs(token.solid.pose.rotation[2]).max() == pytest.approx(1, abs=1e-12) for token in seen.tokens
    )


def test_objects_in_full_view_are_whole(seen):
    assert all(token.whole for token in seen.tokens)


@pytest.mark.parametrize(("round_", "kind"), [(True, Kind.CYLINDER), (False, Kind.BOX)])
def test_an_upturned_cup_looks_like_a_solid(round_, kind):
    (token,) = shoot(thing("brown", Kind.CUP, (0.06, 0.06, 0.07), round=round_)).observe().tokens
    assert token.solid.shape.kind is kind


def test_a_leaning_bar_is_no_primitive():
    bar = thing("blue", size=(0.12, 0.03, 0.02), at=(0.5, 0.05), yaw=90, pitch=25, bottom=0.003)
    assert names(shoot(thing("red"), bar).observe()) == ["blue object", "red cube"]


def test_a_cube_that_shows_one_face_is_guessed_square_but_not_trusted():
    low, high = tower("red", "green", yaw=0)
    token = token_at(shoot(low, high).observe(), low)
    assert (token.solid.shape.size, token.whole) == (pytest.approx(low.solid.shape.size, abs=0.0015), False)


def test_a_lintel_stays_above_the_gap():
    posts = [thing(color, at=(0.5, y), yaw=0) for color, y in (("red", -0.05), ("blue", 0.05))]
    lintel = thing("yellow", size=(0.15, 0.03, 0.02), bottom=0.04, yaw=90)
    assert token_at(shoot(*posts, lintel).observe(), lintel).solid.bottom == pytest.approx(0.04, abs=0.001)


def test_a_cube_behind_a_trays_wall_stands_on_its_floor():
    cube = thing("red", bottom=WALL, at=(0.51, 0.0), yaw=0)
    seen = shoot(thing("yellow", Kind.TRAY, (0.09, 0.09, 0.03), yaw=0), cube).observe()
    solid = next(token.solid for token in seen.tokens if token.color == "red")
    assert (solid.bottom, solid.top) == pytest.approx((WALL, WALL + 0.04), abs=0.001)
