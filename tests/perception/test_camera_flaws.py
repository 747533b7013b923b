"""Perception through what real cameras and rooms do to a frame."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from perception.scenes import distance, names, shoot, thing, tower
from robostream_bt.geometry import Kind
from robostream_bt.perception import Perceiver
from robostream_bt.perception.hole_filling import filled
from robostream_bt.perception.images import shifted
from robostream_bt.perception.view import View

THINGS = (*tower("red", "green", "blue", at=(0.5, 0.15)), thing("yellow", at=(0.6, -0.2)))
MARKER = thing("green", Kind.MARKER, (0.08, 0.08, 0.001), at=(0.45, -0.1))


def observe(shot, **changes):
    return Perceiver().observe(replace(shot.frame, **changes), shot.arm)


@pytest.mark.parametrize("offset", [(0, 0), (0, 3), (-2, 0), (4, -4)])
def test_colour_is_moved_back_onto_depth(offset):
    shot = shoot(*THINGS, flaws=())
    seen = observe(shot, color=shifted(shot.frame.color, offset))
    assert seen.color_offset == (-offset[0], -offset[1])
    assert [token.solid.shape.size for token in seen.tokens] == [pytest.approx((0.04,) * 3, abs=0.001)] * 4


@pytest.mark.parametrize("seed", range(4))
def test_waves_make_no_object_of_a_shadow_and_no_block_of_a_marker(seed):
    shot = shoot(MARKER, seed=seed, flaws=("shadows",))
    waves = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shot.frame.depth.shape), 20)
    depth = shot.frame.depth + (0.002 * waves / waves.std() * (shot.frame.depth / 0.8) ** 2).astype(
        np.float32
    )
    assert names(observe(shot, depth=depth)) == ["green marker"]


@pytest.mark.parametrize("seed", [2, 8, 9, 20, 27, 48])
def test_a_pattern_is_no_object_in_the_light_or_in_shadow(seed):
    assert names(shoot(*THINGS, seed=seed).observe()) == [
        "blue cube",
        "green cube",
        "red cube",
        "yellow cube",
    ]


def test_flying_pixels_along_the_robots_base_are_no_object():
    shot = shoot(thing("red"), flaws=())
    view = View.of(shot.frame, shot.arm)
    depth, color = shot.frame.depth.copy(), shot.frame.color.copy()
    lowest = np.flatnonzero(view.arm.any(axis=1))[-1]
    for row in range(lowest - 75, lowest - 45):
        edge = np.flatnonzero(view.arm[row])[-1]
        depth[row, edge + 1 : edge + 5] = np.median(depth[row, edge + 8 : edge + 16]) - 0.06
        color[row, edge + 1 : edge + 5] = 240
    tokens = Perceiver().observe(replace(shot.frame, depth=depth, color=color), shot.arm).tokens
    assert [token.color for token in tokens] == ["red"]


def test_a_white_cube_in_a_wide_shadow_is_white():
    shot = shoot(white := thing("white"), flaws=())
    color = shot.frame.color.astype(float)
    own = shot.observe().labels > 0
    color[own] = np.maximum(color[own], 0.9 * np.percentile(color[own], 90, axis=0))  # No face has the lamp.
    color[200:380, 240:400] *= 0.6
    (token,) = observe(shot, color=color.astype(np.uint8)).tokens
    assert (token.color, distance(token.solid, white.solid) < 0.002) == ("white", True)


def test_a_blotch_without_depth_is_bridged_but_an_edge_and_a_wide_hole_are_not():
    true = np.tile(np.linspace(0.8, 0.9, 100, dtype=np.float32), (100, 1))
    true[:, 70:] += 0.1
    depth = true.copy()
    depth[10:15, 10:15] = depth[40:70, 20:50] = depth[:, 68:72] = 0
    result = filled(depth, np.full((100, 100, 3), 30, np.uint8))
    assert result[10:15, 10:15] == pytest.approx(true[10:15, 10:15], abs=1e-4)
    assert not result[50:60, 30:40].any()
    assert not result[:, 68:72].any()


def test_a_peg_at_the_far_edge_of_its_support_is_found():
    block = thing("blue", size=(0.08, 0.08, 0.08), yaw=45)
    peg = thing("yellow", Kind.CYLINDER, (0.011, 0.011, 0.04), at=(0.47, 0.012), bottom=0.08)
    assert [token.color for token in shoot(block, peg).observe().tokens] == ["blue", "yellow"]
