"""What makes the embedded camera no kinder than a real one. Each flaw is held against a frame without it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from robostream_bt.geometry import Kind, Shape
from robostream_bt.geometry.colors import PALETTE
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.finishes import Finish
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.scene import Scene
from robostream_sim.sensor import FLAWS
from scenes import scene_of
from worlds import PANDA, piece

(CUBE,) = scene_of(piece("red cube", at=(0.55, 0.2))).objects


def backend(*flaws, item=CUBE, seed=2):
    return EmbeddedBackend(Scene((item,), flaws=flaws), PANDA, seed)


def pixel(point):
    return tuple(INTRINSICS.project(CAMERA_POSE.local(np.array(point))).round().astype(int)[::-1])


def test_a_scene_has_them_all_unless_it_says_otherwise():
    assert Scene(()).flaws == FLAWS


def test_a_shadow_lies_away_from_the_lamp_and_leaves_the_ambient_light():
    (post,) = scene_of(piece("red cube", at=(0.55, 0.2), shape=Shape(Kind.BOX, (0.04, 0.04, 0.2)))).objects
    shaded, lit = (backend(*flaws, item=post).camera for flaws in (("shadows",), ()))
    room, ratio = shaded.sensor.room, shaded.render().color / lit.render().color
    foot = np.array([0.55, 0.2, 0])
    aside = room.light * (1, 1, 0) * 0.18 / room.light[2]
    assert ratio[pixel(foot - aside)] == pytest.approx(room.ambient, abs=0.02)
    assert ratio[pixel(foot + aside)] == pytest.approx(1)


def test_waves_are_smooth_and_the_same_in_every_frame():
    camera, flat = backend("waves").camera, backend().camera.render().depth[200:]
    first, second = (
        ndimage.uniform_filter(camera.capture().depth[200:] - flat, 15)[:, 100:350] for _ in "12"
    )
    assert 0.0004 < first.std() < 0.003
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.9


@pytest.mark.parametrize(
    ("changes", "least", "most"),
    [({}, 0, 0), ({"rgb": PALETTE["black"]}, 0.02, 0.8), ({"finish": Finish(shiny=True)}, 0.1, 0.9)],
)
def test_dark_and_shiny_things_lose_some_of_their_depth(changes, least, most):
    camera = backend("dropouts", item=replace(CUBE, **changes)).camera
    row, column = pixel(CUBE.solid.center)
    patches = [camera.capture().depth[row - 7 : row + 8, column - 7 : column + 8] for _ in range(5)]
    assert least <= np.mean(np.array(patches) == 0) <= most


@pytest.mark.parametrize("seed", range(4))
def test_colour_lies_one_to_three_pixels_beside_depth(seed):
    colors = (backend(*flaws, seed=seed).camera.capture().color.astype(int) for flaws in (("offset",), ()))
    moved, true = (np.argwhere(color[..., 0] > 2.5 * color[..., 1]).mean(axis=0) for color in colors)
    assert 0.9 < np.linalg.norm(moved - true) < 3.7


def test_about_half_of_the_tables_have_a_pattern():
    spreads = [
        backend("pattern", seed=seed).camera.render().color[300:, :300].std((0, 1)).max()
        for seed in range(16)
    ]
    assert 4 <= sum(spread > 8 for spread in spreads) <= 12


def test_what_is_pushed_past_the_tables_edge_falls_and_what_is_short_of_it_stays():
    sim = backend()
    for x, height in ((0.99, 0.02), (1.01, -0.73)):
        sim._physics.put("red cube", CUBE.solid.pose.shifted((x - 0.55, 0, 0)))
        for _ in range(30):
            sim.advance(0.05)
        assert sim.truth()["red cube"].center[2] == pytest.approx(height, abs=0.01)
