"""Objects that are no primitive, in noisy frames."""

import math
from functools import cache

import numpy as np
import pytest

from arms import PLAIN_PANDA
from perception.scenes import distance, moved, names, robot, shoot, thing, token_at
from robostream_bt.geometry import WALL, Kind, Pose, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.skin import skin_of
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import pointing, posture
from robostream_bt.perception import Expectation, Perceiver, describe, look
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.benchmark.random_suite.generator import draw_episode
from robostream_sim.benchmark.suites import SUITES
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import resting
from robostream_sim.scene.forms import assembled, block, disc, form, square_lid

SPOTS = [(x, y) for x in (0.41, 0.62) for y in (-0.2, 0.0, 0.2)]
MUG, BOTTLE = form("mug", (0.085, 0.06, 0.07)), form("bottle", (0.045, 0.045, 0.11))
CARROT, SPOON = form("carrot", (0.11, 0.028, 0.028)), form("spoon", (0.125, 0.036, 0.012))
LID = form("lid", (0.096, 0.096, 0.03))
TANKARD = assembled([disc(0.07, 0.05, 0, kind=Kind.TRAY), block((0.025, 0.01, 0.03), 0.046, 0, 0.01)], "mug")
FLASK = assembled([disc(0.055, 0.07, 0), disc(0.018, 0.035, 0.07)], "bottle")
PADDLE = assembled([block((0.04, 0.03, 0.008), 0.06, 0, 0), block((0.09, 0.012, 0.008), 0, 0, 0)], "spoon")
HAMMER = assembled([block((0.09, 0.016, 0.016), -0.045, 0, 0), block((0.026, 0.06, 0.026), 0.013, 0, 0)])


def body(color, shape, spot, yaw=0.0, roll=0.0, bottom=0.0):
    pose = Pose.at((*SPOTS[spot], 0), math.radians(yaw), roll=math.radians(roll))
    return Expectation(resting(Solid(shape, pose), bottom), PALETTE[color])


def vessel(color, size, spot, round=True):
    return thing(color, Kind.TRAY, size, SPOTS[spot], round=round)


SCENES = {
    "kitchen": {
        "mug": body("red", MUG, 0, 120),
        "bottle": body("green", BOTTLE, 1),
        "lying bottle": body("blue", BOTTLE, 2, 40, roll=90),
        "spoon": body("purple", SPOON, 3, 200),
        "carrot": body("orange", CARROT, 4, -70),
        "mug upside down": body("cyan", MUG, 5, 20, roll=180),
    },
    "from parts": {
        "mug with a tab": body("white", TANKARD.shape, 0, -60),
        "bottle with no shoulder": body("brown", FLASK.shape, 1),
        "flat spoon": body("black", PADDLE.shape, 2, 60),
        "square lid": body("red", square_lid((0.1, 0.08, 0.03)), 3, 30),
        "hammer": body("blue", HAMMER.shape, 4, 110),
        "lid": body("green", LID, 5),
    },
    "in vessels": {
        "plate": vessel("blue", (0.17, 0.17, 0.012), 0),
        "carrot on a plate": body("orange", CARROT, 0, 35, bottom=WALL),
        "basket": vessel("red", (0.17, 0.14, 0.05), 2, round=False),
        "bottle in a basket": body("green", BOTTLE, 2, bottom=WALL),
        "pot": vessel("cyan", (0.09, 0.09, 0.05), 3),
        "lid on a pot": body("yellow", LID, 3, bottom=0.05),
        "pot of its lid's colour": vessel("purple", (0.096, 0.096, 0.05), 5),
        "lid of its pot's colour": body("purple", LID, 5, bottom=0.05),
    },
}
EACH = [pytest.param(scene, known, id=name) for scene in SCENES for name, known in SCENES[scene].items()]


@cache
def first_look(scene):
    shot = shoot(*SCENES[scene].values())
    return shot, shot.observe()


@pytest.mark.parametrize("scene", SCENES)
def test_each_object_is_one_token_named_by_its_form(scene):
    colors = {rgb: color for color, rgb in PALETTE.items()}
    true = [describe(colors[known.rgb], known.solid.shape) for known in SCENES[scene].values()]
    assert names(first_look(scene)[1]) == sorted(true)


@pytest.mark.parametrize(("scene", "known"), EACH)
def test_the_pieces_follow_the_true_surface(scene, known):
    seen = token_at(first_look(scene)[1], known).solid
    gaps = np.abs(signed_distance(seen, known.solid.pose.apply(skin_of(known.solid.shape).points)))
    assert distance(seen, known.solid) < 0.002
    assert np.quantile(gaps, 0.9) < 0.002


@pytest.mark.parametrize(("scene", "known"), [each for each in EACH if each.values[1].solid.shape.label])
def test_a_token_says_how_it_stands_and_points(scene, known):
    token, heading = token_at(first_look(scene)[1], known), pointing(known.solid)
    assert token.posture is posture(known.solid)
    if known.solid.shape.label != "lid":
        assert (token.heading is None) == (heading is None)
        assert abs(wrap((token.heading or 0) - (heading or 0))) < math.radians(3)


def test_bodies_are_recognised_with_their_pieces_some_way_from_where_they_are_expected():
    shot, seen = first_look("kitchen")
    expected = {
        f"k{n}": moved(Expectation(token.solid, token.rgb), (0.006, -0.006, 0), yaw=10)
        for n, token in enumerate(seen.tokens)
    }
    again = shot.observe(**expected)
    for key, token in zip(expected, seen.tokens, strict=True):
        found = again.tokens[again.sightings[key].token].solid
        assert found.shape == token.solid.shape
        assert distance(found, token.solid) < 0.0015


def test_a_guard_sees_a_body_where_it_was_perceived():
    shot, seen = first_look("kitchen")
    expected = {str(n): Expectation(token.solid, token.rgb) for n, token in enumerate(seen.tokens)}
    assert min(one.present for one in look(shot.frame, seen.camera_pose, expected).values()) > 0.8


def test_stacks_of_one_colour_are_no_bottles_or_lids():
    seen = shoot(
        thing("red", Kind.CYLINDER, (0.06, 0.06, 0.05), SPOTS[3]),
        thing("red", Kind.CYLINDER, (0.03, 0.03, 0.05), SPOTS[3], bottom=0.05),
        thing("blue", size=(0.09, 0.09, 0.012), at=SPOTS[4]),
        thing("blue", size=(0.03, 0.03, 0.03), at=SPOTS[4], bottom=0.012),
        vessel("green", (0.12, 0.12, 0.012), 5),
        thing("green", Kind.CYLINDER, (0.03, 0.03, 0.03), SPOTS[5], bottom=WALL),
    ).observe()
    assert (len(seen.tokens), [token for token in seen.tokens if token.solid.shape.pieces]) == (6, [])


@pytest.mark.parametrize("seed", [102, 115, 118])
def test_a_pot_is_given_no_handle_where_the_camera_cannot_see(seed):
    scene = SUITES["storage"]["put-lid-on"].scene(seed)
    frame = EmbeddedBackend(scene, robot(), seed).camera.capture()
    seen = Perceiver().observe(frame, robot().solids(robot().home, 0.08))
    assert [name for name in names(seen) if name.endswith("pot")] == [
        one.name for one in scene.objects if one.name.endswith("pot")
    ]


def test_primitives_that_have_fallen_over_are_not_upright():
    fallen = [
        thing("red", Kind.PRISM, (0.06, 0.035, 0.03), SPOTS[1], yaw=67, pitch=135),
        thing("blue", Kind.CUP, (0.06, 0.06, 0.07), SPOTS[5], yaw=140, pitch=90, round=True),
        thing("green", Kind.CYLINDER, (0.035, 0.035, 0.08), SPOTS[4], WALL, yaw=0, pitch=90),
    ]
    seen = shoot(*fallen, thing("cyan", Kind.TRAY, (0.11, 0.11, 0.04), SPOTS[4], yaw=0)).observe()
    found = [(token.solid.shape.kind, token.posture) for token in (token_at(seen, one) for one in fallen[:2])]
    assert found == [(Kind.PRISM, "lying"), (Kind.CUP, "lying")]
    assert [token.posture for token in seen.tokens if token.color == "green"] == ["lying"]


@pytest.mark.parametrize("yaw", range(20, 120, 12))
def test_a_prism_that_is_known_to_lie_on_a_slope_stays_so_where_that_slope_is_hidden(yaw):
    pitch = 90 + math.degrees(math.atan2(0.021, 0.046))
    known = thing("red", Kind.PRISM, (0.042, 0.03, 0.046), (0.4, -0.15), yaw=yaw, pitch=pitch)
    assert [token.posture for token in shoot(known).observe(prism=known).tokens] == ["lying"]


@pytest.mark.parametrize("seed", range(8, 14))
def test_a_bottle_that_lies_along_the_line_of_sight_is_one_object(seed):
    pose = Pose.at((0.523, -0.046, 0), math.radians(-167), math.pi / 2)
    bottle = resting(Solid(form("bottle", (0.051, 0.051, 0.109)), pose), 0.0)
    assert names(shoot(Expectation(bottle, PALETTE["red"]), seed=seed).observe()) == ["red bottle"]


def test_a_cube_in_a_tray_of_its_paint_does_not_become_a_body():
    score = run_episode("containers-hard-side-view", 1503, Settings())
    assert (score.success, score.moves) == (True, 4)


@pytest.mark.parametrize(
    ("task", "seed", "name"),
    [
        ("rearrange-rotation", 2004, "purple bottle"),
        ("rearrange-rotation", 2013, "green spoon"),
        ("move-near", 3009, "blue spoon"),
        ("take-lid-off", 3022, "yellow pot"),
    ],
)
def test_an_everyday_object_that_primitives_nearly_explain_is_known_as_what_it_is(task, seed, name):
    frame = EmbeddedBackend(SUITES["short-horizon"][task].scene(seed), robot(), seed).camera.capture()
    seen = names(Perceiver().observe(frame, robot().solids(robot().home, 0.08)))
    assert [each for each in seen if each.split()[0] == name.split()[0]] == [name]


@pytest.mark.parametrize(("seed", "body"), [(120052, "purple spoon"), (120056, "orange carrot")])
def test_a_body_is_not_joined_to_an_object_of_another_colour_that_it_touches(seed, body):
    frame = EmbeddedBackend(draw_episode(seed).scene, PLAIN_PANDA, seed=seed).camera.capture()
    assert body in names(Perceiver().observe(frame, PLAIN_PANDA.solids(PLAIN_PANDA.home, 0.08)))
