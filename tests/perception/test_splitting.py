"""Which pixels make one object, and which make none."""

from dataclasses import replace

import numpy as np
import pytest

from perception.scenes import distance, names, shoot, thing, token_at, tower
from robostream_bt.geometry import WALL, Kind
from robostream_bt.perception import Perceiver

RAINBOW = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink")


@pytest.mark.parametrize("yaw", [0, 30])
def test_a_flush_tower_of_eight_comes_apart_bottom_first(yaw):
    tokens = shoot(*tower(*RAINBOW, at=(0.55, 0.15), yaw=yaw)).observe().tokens
    assert [(token.color, token.solid.bottom) for token in tokens] == [
        (color, pytest.approx(0.04 * level, abs=0.002)) for level, color in enumerate(RAINBOW)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_paints_that_differ_only_in_brightness_are_told_from_shading(seed):
    colors = ["grey", "white", "black", "orange", "brown"]
    assert [token.color for token in shoot(*tower(*colors), seed=seed).observe().tokens] == colors


def test_cubes_that_touch_side_by_side_come_apart():
    row = [thing(color, at=(0.5, 0.0402 * n), yaw=0) for n, color in enumerate(("red", "green", "blue"))]
    assert names(shoot(*row).observe()) == ["blue cube", "green cube", "red cube"]


@pytest.mark.parametrize(
    ("lower", "upper"),
    [
        (thing("red", Kind.TRAY, (0.11, 0.11, 0.02)), thing("red", bottom=WALL, yaw=50)),
        (thing("green", Kind.MARKER, (0.09, 0.09, 0.001)), thing("green", bottom=0.001, yaw=50)),
        (thing("blue", size=(0.06, 0.06, 0.03)), thing("blue", size=(0.03,) * 3, bottom=0.03)),
        (thing("cyan"), thing("cyan", at=(0.497, 0.012), bottom=0.04)),
        (thing("cyan", yaw=0), thing("cyan", at=(0.495, 0.005), bottom=0.04, yaw=0)),
    ],
    ids=["in a tray", "on a marker", "smaller", "offset", "barely offset"],
)
def test_objects_of_one_colour_come_apart_by_shape(lower, upper):
    tokens = shoot(lower, upper).observe().tokens
    errors = [distance(token.solid, known.solid) for token, known in zip(tokens, (lower, upper), strict=True)]
    assert max(errors) < 0.002


def test_a_bar_cut_in_two_by_something_in_front_is_one_object():
    bar = thing("yellow", size=(0.18, 0.03, 0.025), yaw=90)
    seen = shoot(bar, thing("blue", size=(0.04, 0.04, 0.1), at=(0.54, 0.0), yaw=0)).observe()
    assert token_at(seen, bar).solid.shape.size == pytest.approx(bar.solid.shape.size, abs=0.001)


def test_two_of_a_colour_with_another_between_them_stay_two():
    row = [thing(color, at=(0.5, 0.0402 * n), yaw=0) for n, color in enumerate(("red", "blue", "red"))]
    assert names(shoot(*row).observe()) == ["blue cube", "red cube", "red cube"]


def test_print_does_not_split_an_object():
    shot = shoot(thing("red", size=(0.12, 0.08, 0.05)))
    on_box = shot.observe().labels > 0
    blotches = np.random.default_rng(0).integers(0, 256, (80, 107, 3), np.uint8).repeat(6, 0).repeat(6, 1)
    printed = replace(shot.frame, color=np.where(on_box[..., None], blotches[:, :640], shot.frame.color))
    (token,) = Perceiver().observe(printed, shot.arm).tokens
    assert token.solid.shape.size == pytest.approx((0.12, 0.08, 0.05), abs=0.004)


def test_a_shadow_is_no_marker():
    shot = shoot()
    color = shot.frame.color.copy()
    color[280:330, 300:370] = color[280:330, 300:370] * (0.5, 0.5, 0.55)
    assert Perceiver().observe(replace(shot.frame, color=color), shot.arm).tokens == ()


@pytest.mark.parametrize("seed", range(4))
def test_a_miscalibrated_arm_over_an_empty_table_leaves_no_token(seed):
    shot = shoot(seed=seed, tool_at=(0.45 + 0.04 * seed, 0.1, 0.03 + 0.05 * seed))
    assert Perceiver().observe(shot.miscalibrated, shot.arm).tokens == ()


def test_something_beyond_the_table_is_left_out():
    shot = shoot()
    color, depth = shot.frame.color.copy(), shot.frame.depth.copy()
    color[10:50, 20:60], depth[10:50, 20:60] = (200, 40, 40), 1.3
    assert Perceiver().observe(replace(shot.frame, color=color, depth=depth), shot.arm).tokens == ()
