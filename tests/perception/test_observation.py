"""The table, the tokens' fields and the seams."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from perception.scenes import names, shoot, thing
from robostream_bt.geometry import Frame, Intrinsics, Kind, Pose, Shape
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception import BlindFrame, Perceiver, describe, draw_labels
from robostream_bt.perception.chromaticity import color_name
from robostream_bt.perception.encoder import selected_patches

CUBES = [thing("red"), thing("blue", at=(0.5, 0.15)), thing("red", at=(0.6, -0.2), yaw=60)]


@pytest.fixture(scope="module")
def shot():
    return shoot(*CUBES)


@pytest.fixture(scope="module")
def seen(shot):
    return Perceiver().observe(replace(shot.frame, time=4.5), shot.arm)


def calibrated(shot, pose):
    return replace(shot.frame, camera_to_base=pose)


def test_a_tilted_calibration_is_levelled_on_the_table(shot):
    true = shot.frame.camera_to_base
    tilted = Pose(true.position, Pose.at((0, 0, 0), pitch=0.005, roll=-0.004).rotation @ true.rotation)
    assert Perceiver().observe(calibrated(shot, tilted)).camera_pose.angle_to(true) < 0.001


@pytest.mark.parametrize(
    ("error", "declared", "reported"),
    [(0.004, 0, 0), (0.012, 0, 0.012), (0.05, 0, 0.05), (0.004, None, 0.004)],
)
def test_only_a_table_near_its_declared_height_is_shifted_there(shot, error, declared, reported):
    frame = calibrated(shot, shot.frame.camera_to_base.shifted((0, 0, error)))
    assert Perceiver(table_height=declared).observe(frame).table_height == pytest.approx(reported, abs=0.0005)


def test_without_a_calibration_the_origin_is_on_the_table_below_the_camera():
    shot = shoot(thing("blue", at=(0.5, 0.15)))
    token = next(
        token for token in Perceiver().observe(calibrated(shot, None)).tokens if token.color == "blue"
    )
    x, y, _ = shot.frame.camera_to_base.position
    assert token.solid.center == pytest.approx((0.5 - x, 0.15 - y, 0.02), abs=0.001)


@pytest.mark.parametrize(
    ("depth", "cause"), [(0, "have a depth"), (np.nan, "have a depth"), (0.3, "no level table")]
)
def test_a_covered_camera_is_blind(shot, depth, cause):
    with pytest.raises(BlindFrame, match=cause):
        Perceiver().observe(replace(shot.frame, depth=np.full_like(shot.frame.depth, depth)))


def test_scattered_depth_shows_no_table(shot):
    depth = np.random.default_rng(0).uniform(0.3, 3, shot.frame.depth.shape).astype(np.float32)
    with pytest.raises(BlindFrame, match="no table"):
        Perceiver().observe(replace(shot.frame, depth=depth, camera_to_base=None))


def test_an_image_of_odd_size_works(shot):
    crop, camera = np.s_[:451, :603], replace(shot.frame.intrinsics, width=603, height=451)
    frame = Frame(shot.frame.color[crop], shot.frame.depth[crop], camera, shot.frame.camera_to_base)
    assert names(Perceiver().observe(frame, shot.arm)) == ["blue cube", "red cube", "red cube"]


def test_images_that_do_not_fit_the_camera_are_refused(shot):
    with pytest.raises(BlindFrame, match="320×240"):
        Perceiver().observe(replace(shot.frame, intrinsics=Intrinsics(320, 240, 262, 262, 160, 120)))


def test_the_same_frame_gives_the_same_result(shot, seen):
    again = shot.observe()
    assert [token.solid.to_json() for token in again.tokens] == [
        token.solid.to_json() for token in seen.tokens
    ]


def test_labels_number_the_tokens(seen):
    assert list(np.bincount(seen.labels.ravel())[1:]) == [token.pixels for token in seen.tokens]


def test_a_token_holds_the_statistics_of_its_visible_points():
    seen = shoot(*CUBES, flaws=()).observe()  # or its points are not those of the frame
    frame, token = seen.frame, seen.tokens[0]
    mask = (seen.labels == 1) & (frame.depth > 0)
    points = seen.camera_pose.apply(frame.intrinsics.rays[mask] * frame.depth[mask, None])
    statistics = [statistic(points, axis=0) for statistic in (np.median, np.mean, np.std, np.min, np.max)]
    assert np.vstack([token.centroid, token.spread.T]) == pytest.approx(np.array(statistics), abs=1e-5)


def test_a_token_has_its_frames_time(seen):
    assert {token.time for token in seen.tokens} == {4.5}


def test_evidence_is_alike_for_one_paint_and_unlike_for_another(seen):
    blue, red, other_red = (token.evidence for token in sorted(seen.tokens, key=lambda token: token.color))
    assert red @ blue < 0.3 < 0.95 < red @ other_red


def test_a_mask_selects_the_patches_it_covers_well():
    mask = np.zeros((480, 640), bool)
    mask[:32, :60] = True
    assert list(np.flatnonzero(selected_patches(np.flatnonzero(mask), mask.shape))) == [0, 1]


def test_another_segmenter_and_encoder_can_stand_in(shot, seen):
    class OnlyBlue:
        def segment(self, view):
            return (seen.labels == 1 + [token.color for token in seen.tokens].index("blue")) * 7

    class MeanColor:
        def encode(self, color, labels, count):
            return [color[labels == label].mean(axis=0) for label in range(1, count + 1)]

    (token,) = Perceiver(OnlyBlue(), MeanColor()).observe(shot.frame).tokens
    assert (token.color, token.evidence.argmax()) == ("blue", 2)


@pytest.mark.parametrize("light", [0.78, 1.0, 1.12])
def test_the_twelve_colours_keep_their_words_in_dim_and_bright_light(light):
    lit = [tuple(min(255, round(level * light)) for level in rgb) for rgb in PALETTE.values()]
    assert [color_name(rgb) for rgb in lit] == list(PALETTE)


@pytest.mark.parametrize(
    ("kind", "size", "name"),
    [
        (Kind.BOX, (0.041, 0.04, 0.038), "red cube"),
        (Kind.BOX, (0.06, 0.04, 0.04), "red block"),
        (Kind.BOX, (0.03, 0.03, 0.09), "red bar"),
        (Kind.CUP, (0.06, 0.06, 0.07), "red cup"),
        (Kind.OTHER, (0.04, 0.04, 0.04), "red object"),
    ],
)
def test_a_noun_follows_kind_and_proportions(kind, size, name):
    assert describe("red", Shape(kind, size)) == name


def test_labels_are_drawn_beside_the_objects_and_apart(seen):
    picture = np.array(draw_labels(seen, dict.fromkeys(range(3), "a long name for a cube")))
    ink = ndimage.binary_opening(ndimage.binary_fill_holes((picture == 0).all(axis=2)), np.ones((9, 9)))
    assert (ndimage.label(ink)[1], seen.labels[ink].any()) == (3, False)


def test_a_base_that_bulges_out_of_its_model_is_no_object():
    shot = shoot(thing("white", at=(0.32, 0.0)))
    slim = [
        replace(link, shape=replace(link.shape, size=tuple(side - 0.04 for side in link.shape.size)))
        for link in shot.arm[:4]
    ]
    assert names(Perceiver().observe(shot.frame, [*slim, *shot.arm[4:]])) == ["white cube"]
