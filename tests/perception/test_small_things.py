"""A die counts, and a print or a stud does not."""

import pytest

from perception.ray_traced import BLUE, RED, WHITE, part, photograph, table
from perception.scenes import distance, shoot, thing
from robostream_bt.geometry import Kind
from robostream_bt.perception import Perceiver

DIE = (0.01, 0.01, 0.01)
CUBE, TRAY = thing("red", size=(0.05,) * 3), thing("blue", Kind.TRAY, (0.1, 0.1, 0.015), (0.5, 0.15))


@pytest.mark.parametrize("color", ["yellow", "red"])
def test_a_die_is_found_on_the_table_on_a_cube_and_in_a_tray_and_is_known_again(color):
    places = (((0.5, -0.15), 0.0), ((0.5, 0.0), 0.05), ((0.5, 0.15), 0.004))
    dice = {f"die{n}": thing(color, size=DIE, at=at, bottom=bottom) for n, (at, bottom) in enumerate(places)}
    shot = shoot(CUBE, TRAY, *dice.values())
    tokens = shot.observe().tokens
    assert len(tokens) == 5
    for die in dice.values():
        assert min(distance(token.solid, die.solid) for token in tokens) < 0.004
    again = shot.observe(cube=CUBE, tray=TRAY, **dice)
    assert sorted(sighting.token for sighting in again.sightings.values()) == [0, 1, 2, 3, 4]


def test_a_die_is_found_on_a_cube_that_was_expected_bare():
    seen = shoot(CUBE, thing("white", size=DIE, bottom=0.05)).observe(cube=CUBE)
    assert [token.color for token in seen.tokens] == ["red", "white"]


def test_a_sticker_is_no_die():
    sticker = part(WHITE, (0.012, 0.012, 0.0005), bottom=0.05)
    frame, _ = photograph(
        table(), part(RED, (0.05,) * 3), sticker, part(BLUE, (0.011, 0.011, 0.0005), (0.5, 0.1))
    )
    assert [token.color for token in Perceiver().observe(frame).tokens] == ["red"]
