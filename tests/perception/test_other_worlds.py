"""Depth and connectedness make objects, in light and on tables that the embedded simulator never shows."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from perception.ray_traced import BLUE, ORANGE, RED, WHITE, WOOD, chequered, grained, part, photograph, table
from perception.scenes import names
from robostream_bt.api.single_frame import base_of
from robostream_bt.geometry import Kind
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory.occupancy import fused
from robostream_bt.perception import Perceiver

SLATE = (40, 50, 72)


def seen_in(*parts, **light):
    return Perceiver().observe(photograph(*parts, **light)[0])


def overlap(mask, other):
    return np.count_nonzero(mask & other) / np.count_nonzero(mask | other)


@pytest.mark.parametrize("yaw", [3, 20, 50])
def test_a_cube_with_a_clipped_top_and_dark_sides_is_one_cube_of_its_own_colour(yaw):
    cubes = [part(paint, at=(0.5, y), yaw=yaw) for paint, y in ((RED, -0.15), (BLUE, 0.0), (ORANGE, 0.15))]
    seen = seen_in(table(SLATE), *cubes, sun=1.35)
    assert names(seen) == ["blue cube", "orange cube", "red cube"]
    assert np.allclose([token.solid.shape.size for token in seen.tokens], 0.04, atol=0.002)


@pytest.mark.parametrize("yaws", [(10, 40, 70), (60, 5, 35), (30, 80, 0)])
def test_a_twisted_tower_is_its_cubes(yaws):
    levels = zip((ORANGE, RED, BLUE), (0.5, 0.506, 0.5), yaws, strict=True)
    cubes = [part(paint, at=(x, 0.1), bottom=0.04 * n, yaw=yaw) for n, (paint, x, yaw) in enumerate(levels)]
    seen = seen_in(table(SLATE), *cubes, sun=1.35)
    assert [token.color for token in seen.tokens] == ["orange", "red", "blue"]
    for token, cube in zip(seen.tokens, cubes, strict=True):
        assert token.solid.center == pytest.approx(cube.solid.center, abs=0.003)


@pytest.mark.parametrize("paint", [grained(WOOD), chequered((200, 200, 200), (60, 90, 160), 0.05)])
def test_a_tables_pattern_is_no_object(paint):
    assert names(seen_in(table(paint), part(RED, yaw=20), sun=0.75)) == ["red cube"]


def test_no_square_of_a_cloth_is_a_marker_by_the_chance_of_noise():
    frame, _ = photograph(table(chequered((225, 225, 220), (40, 130, 70), 0.03)), part(RED, yaw=20), sun=0.75)
    noise = np.random.default_rng(0).normal(0, 0.003, frame.depth.shape) * frame.depth**2
    assert names(Perceiver().observe(replace(frame, depth=frame.depth + noise))) == ["red cube"]


@pytest.mark.parametrize("declared", [0.0, None])
def test_the_floor_is_not_the_table_and_a_wall_is_no_object(declared):
    small_table = part(WOOD, (0.45, 0.5, 0.04), bottom=-0.04)
    floor, wall = part((120, 120, 125), (8, 8, 0.1), bottom=-0.8), part(WHITE, (0.1, 8, 3), (-1.5, 0), -0.7)
    frame, owner = photograph(small_table, floor, wall, part(RED, yaw=20), sun=0.75)
    assert np.count_nonzero(owner == 2) > np.count_nonzero(owner == 1)
    seen = Perceiver(table_height=declared).observe(frame)
    assert (names(seen), seen.table_height) == (["red cube"], pytest.approx(0, abs=0.002))


def test_a_toy_of_many_colours_is_one_object():
    toy = [
        part(ORANGE, (0.05, 0.05, 0.045), kind=Kind.CYLINDER),
        part(RED, (0.012, 0.03, 0.012), (0.5, 0.035), 0.02),
        part(BLUE, (0.012, 0.03, 0.012), (0.5, -0.035), 0.02),
        part(WHITE, (0.012, 0.012, 0.018), (0.51, 0.012), 0.045),
        part(WHITE, (0.012, 0.012, 0.018), (0.51, -0.012), 0.045),
    ]
    frame, owner = photograph(table(SLATE), *toy, sun=0.75)
    seen = Perceiver().observe(frame)
    assert len(seen.tokens) == 1
    assert overlap(seen.labels == 1, owner > 1) > 0.9


def test_bricks_of_two_strong_colours_that_touch_are_two_for_all_their_studs():
    parts = []
    for paint, y in (((220, 10, 10), 0.0), ((10, 10, 220), 0.064)):
        parts.append(part(paint, (0.032, 0.063, 0.019), (0.5, y)))
        for x, along in product((0.492, 0.508), (-0.024, -0.008, 0.008, 0.024)):
            parts.append(part(paint, (0.01, 0.01, 0.007), (x, y + along), 0.019, kind=Kind.CYLINDER))
    assert sorted(token.color for token in seen_in(table(), *parts, sun=0.75).tokens) == ["blue", "red"]


@pytest.mark.parametrize(("y", "expected"), [(0.003, ["red cube"]), (0.12, ["red cube", "red marker"])])
def test_a_patch_is_no_marker_where_a_glossy_table_mirrors_an_object(y, expected):
    def glossy(points):
        patch = (np.abs(points[:, :2] - (0.545, y)) < (0.014, 0.022)).all(axis=1, keepdims=True)
        return np.where(patch, (200, 90, 100), SLATE)

    assert names(seen_in(table(glossy), part(RED, (0.05, 0.05, 0.05)), sun=0.75)) == expected


def test_a_carton_with_an_overhanging_top_is_one_object():
    body = part(WHITE, (0.04, 0.04, 0.1), yaw=10)
    gable = part(WHITE, (0.046, 0.04, 0.025), bottom=0.1, yaw=10, kind=Kind.PRISM)
    fin = part(WHITE, (0.005, 0.04, 0.014), bottom=0.12, yaw=10)
    (token,) = seen_in(table(), body, gable, fin, ambient=0.45, sun=0.6).tokens
    assert token.solid.top == pytest.approx(0.134, abs=0.008)


def test_a_wooden_bin_is_hollow_and_what_is_in_it_is_an_object():
    wood = grained((120, 85, 50))
    walls = [part(wood, (0.02, 0.42, 0.07), (x, 0.0)) for x in (0.33, 0.67)]
    walls += [part(wood, (0.36, 0.02, 0.07), (0.5, y)) for y in (-0.2, 0.2)]
    seen = seen_in(table(), *walls, part(RED, at=(0.45, 0.03), yaw=20), sun=0.75)
    cube, crate = sorted(seen.tokens, key=lambda token: token.pixels)
    (cavity,) = cavities(crate.solid)
    assert cavity.opening.contains(cube.solid.footprint)
    assert cavity.opening.area == pytest.approx(0.32 * 0.38, rel=0.15)
    assert (cavity.floor, cavity.rim) == pytest.approx((0.0, 0.07), abs=0.004)
    assert all(signed_distance(crate.solid, wall.solid.center[None])[0] < 0.004 for wall in walls)


def test_what_stands_beside_the_table_is_occupied_space_until_it_is_seen_to_be_gone():
    post = part((90, 90, 95), (0.08, 0.08, 1.2), (-0.15, 0.3), -0.9)
    floor, wall = part((120, 120, 125), (8, 8, 0.1), bottom=-1.0), part(WHITE, (0.1, 8, 3), (-2, 0), -0.9)
    with_post = seen_in(table(), floor, wall, post)
    assert with_post.tokens == ()
    assert len(with_post.occupied.voxels) > 5
    assert signed_distance(post.solid, with_post.occupied.centers).max() < 0.03
    screened = seen_in(table(), floor, wall, part(RED, (0.02, 0.3, 0.4), (0.4, 0.18)))
    assert {*map(tuple, fused(with_post.occupied, screened).voxels)} >= {
        *map(tuple, with_post.occupied.voxels)
    }
    assert not len(fused(with_post.occupied, seen_in(table(), floor, wall)).voxels)


def rim(height=0.1, color=(130, 130, 130)):
    sides = [((0.02, 1.0), (x, 0.0)) for x in (0.14, 0.86)] + [((0.7, 0.02), (0.5, y)) for y in (-0.49, 0.49)]
    return [part(WOOD, (0.74, 1.0, 0.04), bottom=-0.04), *(part(color, (*s, height), at) for s, at in sides)]


@pytest.mark.parametrize("height", [0.02, 0.1])
def test_a_tables_rim_is_occupied_space_and_what_stands_against_it_is_an_object(height):
    seen = seen_in(*rim(height), part(RED, at=(0.17, 0.1)), part(BLUE, (0.08, 0.08, 0.2), (0.19, -0.2)))
    assert names(seen) == ["blue bar", "red cube"]
    assert np.linalg.norm(seen.occupied.centers - (0.14, 0.3, height), axis=1).min() < 0.03


def test_a_box_that_hides_the_middle_of_the_table_does_not_halve_it():
    cubes = [part(paint, at=(0.5, y)) for paint, y in ((RED, -0.3), (ORANGE, 0.3))]
    narrow = part(WOOD, (0.3, 0.9, 0.04), bottom=-0.04)
    seen = seen_in(narrow, part(BLUE, (0.3, 0.3, 0.08)), *cubes)
    assert sorted(token.color for token in seen.tokens) == ["blue", "orange", "red"]


def test_a_handle_that_juts_into_the_air_is_part_of_what_holds_it():
    handle = part(RED, (0.025, 0.14, 0.025), (0.5, 0.095), bottom=0.09)
    seen = seen_in(table(), part(BLUE, (0.05, 0.05, 0.12)), handle)
    assert len(seen.tokens) == 1
    assert signed_distance(seen.tokens[0].solid, handle.solid.center[None]) < 0.002


@pytest.mark.parametrize("posts", [(0.0,), (-0.06, 0.06)])
def test_a_beam_that_is_borne_is_an_object_of_its_own(posts):
    beam = part(RED, (0.03, 0.16, 0.025), bottom=0.08)
    seen = seen_in(table(), beam, *(part(BLUE, (0.03, 0.03, 0.08), (0.5, y)) for y in posts))
    assert [token.color for token in seen.tokens] == ["blue"] * len(posts) + ["red"]


def with_an_arm_in_an_unknown_posture(hand_bottom, *parts):
    forearm = part(ORANGE, (0.05, 0.05, 0.4), bottom=hand_bottom + 0.06)
    hand = part(WHITE, (0.07, 0.09, 0.06), bottom=hand_bottom)
    frame, owners = photograph(table(), forearm, hand, *parts)
    return Perceiver().observe(frame, base_of("panda")), owners


def test_an_arm_in_an_unknown_posture_is_no_object_though_it_touches_one():
    finger = part((60, 60, 60), (0.015, 0.015, 0.14), (0.525, 0.0), bottom=0.1)
    seen, owners = with_an_arm_in_an_unknown_posture(0.24, finger, part(BLUE, (0.12, 0.12, 0.1)))
    assert [token.color for token in seen.tokens] == ["blue"]
    assert overlap(seen.labels == 1, owners == 5) > 0.9


@pytest.mark.parametrize(("y", "objects"), [(0.0, 0), (0.2, 1)])
def test_a_grey_stub_is_a_finger_only_if_it_rises_behind_the_hand(y, objects):
    seen, _ = with_an_arm_in_an_unknown_posture(0.075, part((60, 60, 60), (0.02, 0.025, 0.075), (0.5, y)))
    assert len(seen.tokens) == objects
