"""Memory conditions perception, but never makes it see what is not there."""

from dataclasses import replace

import numpy as np
import pytest

from perception.scenes import distance, moved, names, shoot, thing, tower
from robostream_bt.geometry import WALL, Kind
from robostream_bt.perception import look

RED = thing("red")


@pytest.fixture(scope="module")
def red_cube():
    return shoot(RED)


def found(seen, key):
    return seen.tokens[seen.sightings[key].token]


def test_an_object_at_its_place_is_present(red_cube):
    assert red_cube.observe(cube=RED).sightings["cube"].present > 0.9


def test_an_object_near_its_place_is_found_where_it_really_is(red_cube):
    seen = red_cube.observe(cube=moved(RED, by=(0.01, -0.011, 0), yaw=20))
    assert distance(found(seen, "cube").solid, RED.solid) < 0.001


@pytest.mark.parametrize(
    "wrong",
    [
        moved(RED, by=(0, 0.05, 0)),
        moved(RED, by=(0, 0, 0.04)),
        thing("blue"),
        thing("red", size=(0.04, 0.04, 0.08)),
        thing("red", size=(0.025,) * 3),
    ],
    ids=["beside", "on top", "other colour", "taller", "smaller"],
)
def test_a_wrong_expectation_gets_no_token(red_cube, wrong):
    assert red_cube.observe(wrong=wrong).sightings["wrong"].token is None


def test_an_empty_place_is_absent(red_cube):
    assert red_cube.observe(gone=moved(RED, by=(0, 0.1, 0))).sightings["gone"].absent > 0.9


def test_a_token_goes_only_to_the_nearer_of_two_places(red_cube):
    sightings = red_cube.observe(old=moved(RED, by=(0, 0.012, 0)), planned=RED).sightings
    assert (sightings["old"].token, sightings["planned"].token) == (None, 0)


def test_a_whole_view_corrects_the_size(red_cube):
    token = found(red_cube.observe(cube=thing("red", size=(0.04, 0.034, 0.04))), "cube")
    assert token.solid.shape.size == pytest.approx(RED.solid.shape.size, abs=0.001)


def test_a_whole_view_corrects_the_kind(red_cube):
    assert found(red_cube.observe(it=thing("red", Kind.CYLINDER)), "it").solid.shape.kind is Kind.BOX


def test_a_partly_hidden_object_keeps_its_size_and_place():
    bar = thing("green", size=(0.09, 0.03, 0.03), at=(0.46, 0.035), yaw=90)
    seen = shoot(bar, thing("blue", size=(0.04, 0.07, 0.1), at=(0.51, -0.01), yaw=0)).observe(bar=bar)
    solid = found(seen, "bar").solid
    assert (solid.shape, distance(solid, bar.solid)) == (bar.solid.shape, pytest.approx(0, abs=0.001))


def test_twins_stacked_flush_are_two_when_both_are_expected():
    low, high = tower("red", "red")
    seen = shoot(low, high).observe(low=low, high=moved(high, by=(0.003, 0, 0)))
    assert (
        max(distance(found(seen, "low").solid, low.solid), distance(found(seen, "high").solid, high.solid))
        < 0.001
    )


def test_a_missing_twin_is_not_carved_out_of_the_other(red_cube):
    low, high = tower("red", "red")
    sightings = red_cube.observe(low=low, high=high).sightings
    assert (sightings["low"].token, sightings["high"].token) == (0, None)


def test_a_marker_cut_in_two_is_one_token():
    marker = thing("green", Kind.MARKER, (0.04, 0.14, 0.001), yaw=0)
    seen = shoot(marker, thing("red", size=(0.04, 0.05, 0.1), at=(0.545, 0.0), yaw=0)).observe(marker=marker)
    assert names(seen) == ["green marker", "red bar"]


def test_an_empty_tray_does_not_pass_for_a_cube_of_its_colour():
    tray = thing("red", Kind.TRAY, (0.09, 0.09, 0.025))
    sighting = shoot(tray).observe(tray=tray, cube=thing("red", bottom=WALL)).sightings["cube"]
    assert (sighting.token, sighting.present) == (None, 0)


def test_a_cube_under_a_tight_cup_of_its_colour_is_blocked_by_the_cup():
    cup = thing("red", Kind.CUP, (0.052, 0.052, 0.048))
    sightings = shoot(cup).observe(cup=cup, cube=RED).sightings
    cube = sightings["cube"]
    assert (cube.token, cube.present, cube.blocker) == (None, 0, sightings["cup"].token)


def test_an_expected_cup_stays_a_cup():
    cup = thing("brown", Kind.CUP, (0.06, 0.06, 0.07), round=True)
    assert found(shoot(cup).observe(cup=cup), "cup").solid.shape.kind is Kind.CUP


def test_white_does_not_pass_for_grey():
    sighting = shoot(thing("white")).observe(grey=thing("grey")).sightings["grey"]
    assert (sighting.token, sighting.present) == (None, 0)


def test_what_the_arm_hides_is_blocked_by_no_token():
    hidden = thing("red", at=(0.36, 0.0))
    sighting = shoot(hidden, tool_at=(0.5, 0.0, 0.05)).observe(cube=hidden).sightings["cube"]
    assert (sighting.blocked > 0.9, sighting.blocker) == (True, None)


def test_look_tells_present_from_blocked_from_absent():
    hidden, shown = thing("red", at=(0.36, 0.0)), thing("blue", at=(0.6, 0.2))
    shot = shoot(hidden, shown, tool_at=(0.5, 0.0, 0.05))
    expected = {"hidden": hidden, "shown": shown, "gone": moved(shown, by=(0, -0.4, 0))}
    seen = look(shot.frame, shot.frame.camera_to_base, expected, shot.arm)
    assert min(seen["shown"].present, seen["hidden"].blocked, seen["gone"].absent) > 0.9


def test_look_still_sees_a_white_object_that_the_arms_shadow_makes_grey():
    frame = shoot(white := thing("white", at=(0.55, 0.1))).frame
    shaded = replace(frame, color=(frame.color * 0.55).astype("uint8"))
    assert look(shaded, frame.camera_to_base, {"white": white})["white"].present > 0.9


def test_look_does_not_take_the_table_for_a_marker_of_its_colour(red_cube):
    wood = tuple(int(level) for level in red_cube.frame.color[300, 450])
    marker = replace(thing("brown", Kind.MARKER, (0.08, 0.08, 0.001), at=(0.55, 0.2)), rgb=wood)
    assert look(red_cube.frame, red_cube.frame.camera_to_base, {"marker": marker})["marker"].present == 0


@pytest.mark.parametrize("at", [(0.5, 3.0), (3.0, 0.0)], ids=["beside", "behind"])
def test_what_is_out_of_view_is_neither_present_nor_absent(red_cube, at):
    sighting = red_cube.observe(away=thing("red", at=at)).sightings["away"]
    assert (sighting.present, sighting.absent) == (0, 0)


def untidy_tower(seed):
    """Identical cubes that face the camera, each a little off, and where they were meant to be."""
    random = np.random.default_rng(seed)
    at = random.uniform((0.42, -0.22), (0.62, 0.22))
    meant = tower(*["yellow"] * (2 + seed % 2), at=at, yaw=random.uniform(-8, 8))
    built = [moved(cube, (*random.uniform(-0.002, 0.002, 2), 0), random.uniform(-1.5, 1.5)) for cube in meant]
    return built, [moved(cube, (*random.uniform(-0.005, 0.005, 2), 0)) for cube in meant]


@pytest.mark.parametrize("seed", range(10, 16))
def test_twins_that_the_arm_has_stacked_come_apart(seed):
    built, meant = untidy_tower(seed)
    seen = shoot(*built, seed=seed).observe(**{str(level): cube for level, cube in enumerate(meant)})
    errors = [distance(found(seen, str(level)).solid, cube.solid) for level, cube in enumerate(built)]
    assert max(errors) < 0.002


@pytest.mark.parametrize("seed", [10, 11, 16, 23])
def test_a_cube_in_a_tray_of_its_colour_shares_no_mask_with_it(seed):
    tray = thing("yellow", Kind.TRAY, (0.08, 0.08, 0.02), at=(0.46, 0.18), yaw=13 * seed)
    cube = thing("yellow", at=(0.463, 0.181), bottom=WALL, yaw=13 * seed)
    seen = shoot(tray, cube, seed=seed).observe(tray=tray, cube=cube)
    assert (names(seen), seen.sightings["tray"].token, seen.sightings["cube"].token) == (
        ["yellow cube", "yellow tray"],
        0,
        1,
    )
