"""Reading goal pictures. Each is rendered by the simulator, in another light than the scene is seen in."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.geometry.symmetry import Posture, posture, same_place
from robostream_bt.goals.picture import PICTURE, ForeignPicture, draw_reading, read_picture
from robostream_bt.goals.picture.figure import figures
from robostream_bt.perception import Perceiver, write_frame
from robostream_bt.relations import holds
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Scene, SceneObject
from robostream_sim.sensor import FLAWS
from worlds import PANDA, id_of, piece, tower, world_of

NOW, THEN = 3, 4  # seeds of the light and the table
CUBES = ("red cube", "green cube", "blue cube")
TOWER = "restored(red cube, picture) and on(green cube, red cube) and on(blue cube, green cube)"


def capture(world, seed, flaws=FLAWS):
    objects = tuple(SceneObject(thing.id, thing.solid, thing.rgb) for thing in world.things.values())
    return EmbeddedBackend(Scene(objects, flaws=flaws), PANDA, seed).camera.capture()


@cache
def observation():
    """Of the empty table: the reader takes the objects from the world, which is exact here."""
    return Perceiver().observe(capture(world_of(), NOW), PANDA.solids(PANDA.home, PANDA.max_width))


@cache
def tower_frame():
    return capture(world_of(*tower(*CUBES, at=(0.5, 0.1))), THEN)


@pytest.fixture
def read(tmp_path):
    """Read a picture of these pieces, or a given image, as a goal for a world."""

    def read(world, *pieces, image=None, name="goal.png", depth=None):
        (image or Image.fromarray(capture(world_of(*pieces), THEN).color)).save(tmp_path / name)
        return read_picture(tmp_path / name, depth, world, observation())

    return read


def phrases(goal, world):
    return set(goal.text(world).split(" and "))


def place(goal, world, name):
    return goal.snapshots[PICTURE][id_of(world, name)].solid


def test_a_tower_is_a_place_and_what_rests_on_what(read):
    world = world_of(*CUBES)
    assert read(world, image=Image.fromarray(tower_frame().color)).text(world) == TOWER


def test_a_cube_behind_another_is_not_on_it(read):
    world = world_of(*CUBES[:2])
    goal = read(world, piece("red cube", at=(0.5, 0.0)), piece("green cube", at=(0.455, 0.0)))
    assert phrases(goal, world) == {"restored(red cube, picture)", "restored(green cube, picture)"}


def test_places_on_the_table_are_read_to_two_millimetres_and_three_degrees(read):
    pieces = [piece("white bar", at=(0.45, -0.1), yaw=25), piece("black prism", at=(0.6, 0.15), yaw=-50)]
    world, wanted = world_of("white bar", "black prism"), world_of(*pieces)
    places = read(world, *pieces).snapshots[PICTURE]
    assert all(same_place(places[id].solid, wanted[id].solid, 0.002, math.radians(3)) for id in wanted.things)


def test_an_object_pictured_where_it_stands_keeps_its_present_pose(read):
    world = world_of(piece("red cube", at=(0.502, 0.1)), *CUBES[1:])
    goal = read(world, image=Image.fromarray(tower_frame().color))
    assert place(goal, world, "red cube") is world["#1"].solid


def test_a_centred_lintel_bridges_its_piers_and_has_no_place_of_its_own(read):
    world = world_of("red cube", "blue cylinder", "yellow bar", "green prism")
    goal = read(
        world,
        piece("red cube", at=(0.5, -0.04)),
        piece("blue cylinder", at=(0.5, 0.04)),
        piece("yellow bar", on="red cube", at=(0.5, 0.0), yaw=90),
        piece("green prism", on="yellow bar", yaw=90),
    )
    assert phrases(goal, world) == {
        "restored(red cube, picture)",
        "restored(blue cylinder, picture)",
        "bridges(yellow bar, red cube, blue cylinder)",
        "on(green prism, yellow bar)",
    }


def test_a_cube_at_the_end_of_a_bar_has_a_place_there(read):
    world = world_of("yellow bar", "red cube")
    bar = piece("yellow bar", at=(0.5, 0.0), yaw=90)
    goal = read(world, bar, piece("red cube", on="yellow bar", at=(0.5, 0.035)))
    assert place(goal, world, "red cube").center == pytest.approx((0.5, 0.035, 0.045), abs=0.002)


def test_cubes_are_found_in_a_tray_of_their_own_colour_wherever_it_stands(read):
    world = world_of("yellow tray", "yellow cube", "blue cube")
    goal = read(
        world,
        piece("yellow tray", at=(0.5, 0.1), yaw=90),
        piece("yellow cube", on="yellow tray", at=(0.5, 0.07), yaw=10),
        piece("blue cube", on="yellow tray", at=(0.5, 0.13)),
    )
    assert phrases(goal, world) == {"in(yellow cube, yellow tray)", "in(blue cube, yellow tray)"}


def test_a_place_on_a_marker_goes_with_the_marker(read):
    world = world_of(piece("green marker", at=(0.4, -0.2)), "red cube")
    marker = piece("green marker", at=(0.5, 0.1))
    goal = read(world, marker, piece("red cube", on="green marker", at=(0.5, 0.115)))
    assert place(goal, world, "red cube").center[:2] == pytest.approx((0.4, -0.185), abs=0.002)


@pytest.mark.parametrize(("stays", "moves"), [("#1", "#2"), ("#2", "#1")])
def test_the_twin_that_is_already_in_place_stays(read, stays, moves):
    world = world_of("red cube", "red cube")
    goal = read(world, *tower("red cube", "red cube", at=tuple(world[stays].solid.center[:2])))
    assert phrases(goal, world) == {
        f"restored(red cube {stays}, picture)",
        f"on(red cube {moves}, red cube {stays})",
    }


def test_shapes_of_one_colour_are_told_apart(read):
    world = world_of("blue cube", "blue cylinder", "red cube")
    goal = read(world, *tower("blue cylinder", "red cube", "blue cube", at=(0.5, 0.0)))
    assert phrases(goal, world) >= {"on(red cube, blue cylinder)", "on(blue cube, red cube)"}


def test_white_grey_and_black_are_told_apart(read):
    world = world_of("black cube", "grey cube", "white cube")
    goal = read(world, *tower("white cube", "grey cube", "black cube", at=(0.5, 0.0)))
    assert phrases(goal, world) >= {"on(grey cube, white cube)", "on(black cube, grey cube)"}


def test_a_block_pictured_on_another_side_is_wanted_on_that_side(read):
    world = world_of("red block")
    goal = read(world, piece("red block", shape=Shape(Kind.BOX, (0.03, 0.04, 0.06)), yaw=20))
    assert place(goal, world, "red block").height == pytest.approx(0.06)


def squat_cylinder_as_read(folder, seed, lying, error):
    """Its posture as read from a picture of it at a seeded place, with its diameter off by ``error``."""
    random, exact = np.random.default_rng(seed), world_of("red cylinder")
    ((id, thing),) = exact.things.items()
    placement = random.uniform((0.4, -0.22, 0), (0.65, 0.22, 6.28))
    pictured = replace(thing, solid=figures(thing.solid)[lying].at(placement, 0.0))
    Image.fromarray(capture(replace(exact, things={id: pictured}), seed).color).save(folder / "goal.png")
    measured = world_of(piece("red cylinder", shape=Shape(Kind.CYLINDER, (0.04 + error, 0.04 + error, 0.04))))
    return posture(read_picture(folder / "goal.png", None, measured, observation()).pictured[id])


@pytest.mark.parametrize("seed", [0, 4, 13, 21])
def test_a_squat_cylinder_that_was_measured_thin_is_not_read_as_lying(tmp_path, seed):
    assert squat_cylinder_as_read(tmp_path, seed, lying=False, error=-0.0032) is Posture.UPRIGHT


def test_a_squat_cylinder_that_is_pictured_lying_is_not_read_as_upright(tmp_path):
    assert squat_cylinder_as_read(tmp_path, 48, lying=True, error=0.0003) is Posture.LYING


@pytest.mark.parametrize(("seed", "lying"), [(22, False), (15, False), (17, True)])
def test_nothing_is_turned_over_for_a_picture_that_hardly_tells(tmp_path, seed, lying):
    with pytest.raises(ForeignPicture, match="which way up red cylinder is"):
        squat_cylinder_as_read(tmp_path, seed, lying, error=-0.003)


def test_a_picture_of_the_present_scene_already_holds(read):
    world = world_of(*tower(*CUBES, at=(0.5, 0.1)))
    goal = read(world, image=Image.fromarray(tower_frame().color))
    assert [holds(replace(world, snapshots=goal.snapshots), r) for r in goal.stages[0]] == [True] * 3


def test_an_object_that_is_not_in_the_picture_is_left_out(read):
    world = world_of(*CUBES, "yellow cylinder")
    assert read(world, image=Image.fromarray(tower_frame().color)).text(world) == TOWER


def test_a_cup_where_a_missing_object_stands_covers_it(read):
    world = world_of(piece("red cube", at=(0.5, 0.1)), "brown cup")
    assert read(world, piece("brown cup", at=(0.5, 0.1))).text(world) == "covers(brown cup, red cube)"


def test_a_cup_moved_elsewhere_leaves_a_missing_object_in_doubt(read):
    with pytest.raises(ForeignPicture, match="red cube, which may or may not be under brown cup"):
        read(world_of("red cube", "brown cup"), piece("brown cup", at=(0.5, 0.1)))


def test_a_tray_of_its_colour_leaves_a_missing_object_in_doubt(read):
    shadowless = Image.fromarray(capture(world_of("yellow tray", "red cube"), THEN, ()).color)
    with pytest.raises(ForeignPicture, match="may or may not be in yellow tray"):
        read(world_of("yellow tray", "red cube", "yellow cube"), image=shadowless)


def test_a_thing_that_is_not_on_the_table_is_refused_by_its_colour(read):
    with pytest.raises(ForeignPicture, match=r"goal\.png: .* something blue .* not on the table now"):
        read(world_of(*CUBES[:2]), image=Image.fromarray(tower_frame().color))


def test_a_second_cube_of_a_known_colour_is_refused(read):
    with pytest.raises(ForeignPicture, match="no red object on the table accounts for"):
        read(world_of("red cube"), "red cube", "red cube")


@pytest.mark.parametrize("shape", [Shape(Kind.CYLINDER, (0.04,) * 3), Shape(Kind.BOX, (0.05,) * 3)])
def test_another_shape_or_size_in_the_right_colour_is_refused(read, shape):
    with pytest.raises(ForeignPicture, match="red"):
        read(world_of("red cube"), piece("red cube", shape=shape))


def test_a_picture_from_a_shifted_camera_is_refused(read):
    with pytest.raises(ForeignPicture, match="with this camera where it stands now"):
        read(world_of(*CUBES), image=Image.fromarray(np.roll(tower_frame().color, 14, axis=1)))


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (Image.new("RGB", (640, 480), "white"), "none of the objects"),
        (Image.new("RGB", (500, 500)), "do not crop"),
        (Image.new("RGB", (160, 120)), "too small"),
    ],
)
def test_a_picture_of_something_else_is_foreign(read, image, cause):
    with pytest.raises(ForeignPicture, match=cause):
        read(world_of(*CUBES), image=image)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("compressed.jpg", lambda image: image),
        ("alpha.png", lambda image: image.convert("RGBA")),
        ("half.png", lambda image: image.resize((320, 240))),
        ("large.png", lambda image: image.resize((1024, 768))),
        ("dim.png", lambda image: image.point(lambda level: 0.6 * level)),
    ],
)
def test_a_copy_reads_like_the_original(read, name, change):
    world = world_of(*CUBES)
    assert read(world, image=change(Image.fromarray(tower_frame().color)), name=name).text(world) == TOWER


def test_depth_that_agrees_with_the_picture_gives_the_same_goal(tmp_path):
    world = world_of(*CUBES)
    write_frame(tower_frame(), tmp_path)
    goal = read_picture(tmp_path / "color.png", tmp_path / "depth.png", world, observation())
    assert goal.text(world) == TOWER


def test_depth_shows_that_a_printed_tower_is_no_tower(tmp_path):
    write_frame(replace(tower_frame(), depth=observation().frame.depth), tmp_path)
    with pytest.raises(ForeignPicture):
        read_picture(tmp_path / "color.png", tmp_path / "depth.png", world_of(*CUBES), observation())


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.zeros((480, 640)), "empty"),
        (np.ones((100, 100)), "align depth to colour"),
        (np.full((480, 640), 40.0), "millimetres or metres"),
    ],
)
def test_bad_depth_is_bad_input_and_not_a_foreign_picture(read, tmp_path, values, cause):
    np.save(tmp_path / "depth.npy", values)
    with pytest.raises(InputError, match=rf"depth\.npy: .*{cause}") as caught:
        read(world_of(*CUBES), image=Image.fromarray(tower_frame().color), depth=tmp_path / "depth.npy")
    assert not isinstance(caught.value, ForeignPicture)


def test_a_file_that_is_no_image_is_bad_input_and_not_a_foreign_picture(tmp_path):
    (tmp_path / "goal.png").write_text("a tower")
    with pytest.raises(InputError, match=r"goal\.png: this is not an image") as caught:
        read_picture(tmp_path / "goal.png", None, world_of(*CUBES), observation())
    assert not isinstance(caught.value, ForeignPicture)


def test_the_drawing_outlines_the_tower_where_the_picture_has_it(read, tmp_path):
    world, color = world_of(*CUBES), tower_frame().color
    drawn = np.array(draw_reading(tmp_path / "goal.png", read(world, image=Image.fromarray(color)), world))
    on_blue = color[..., 2].astype(int) > color[..., 0] + 80
    assert (drawn[on_blue] == 255).all(axis=1).sum() > 30


def darkened(frame, *windows):
    """With a hard shadow over each (rows, columns) window."""
    color = frame.color.copy()
    for window in windows:
        color[window] = frame.color[window] * 0.6
    return color


def test_a_shadow_that_lies_there_now_too_is_no_object(tmp_path):
    world, shadow = world_of(*CUBES), np.s_[250:300, 150:230]
    now = observation()
    now = replace(now, frame=replace(now.frame, color=darkened(now.frame, shadow)))
    then = capture(world_of(*tower(*CUBES, at=(0.5, 0.1))), NOW)
    Image.fromarray(darkened(then, shadow)).save(tmp_path / "goal.png")
    assert read_picture(tmp_path / "goal.png", None, world, now).text(world) == TOWER


def test_the_arms_shadow_in_another_light_is_no_object(read):
    world = world_of(*CUBES)
    assert (
        read(world, image=Image.fromarray(darkened(tower_frame(), np.s_[95:135, 180:290]))).text(world)
        == TOWER
    )


def test_a_dark_patch_that_nothing_could_have_cast_is_refused(read):
    with pytest.raises(ForeignPicture, match="is not on the table now"):
        read(world_of(*CUBES), image=Image.fromarray(darkened(tower_frame(), np.s_[250:300, 150:230])))


def test_a_shadow_may_fall_across_a_tray(read):
    world, pieces = world_of("yellow tray", "blue cube"), [piece("yellow tray", at=(0.5, 0.0))]
    frame = capture(world_of(*pieces, piece("blue cube", on="yellow tray")), THEN)
    goal = read(world, image=Image.fromarray(darkened(frame, np.s_[292:305, 300:340])))
    assert "in(blue cube, yellow tray)" in phrases(goal, world)


@pytest.mark.parametrize("seed", range(8))
def test_a_box_that_is_nearly_a_cube_is_read_on_its_true_side_or_refused(tmp_path, seed):
    random, size = np.random.default_rng(seed), np.array([0.046, 0.04, 0.04])
    exact = world_of(piece("red block", shape=Shape(Kind.BOX, tuple(size))))
    ((id, thing),) = exact.things.items()
    placement = random.uniform((0.4, -0.22, 0), (0.65, 0.22, 6.28))
    pictured = replace(thing, solid=figures(thing.solid)[seed % 2].at(placement, 0.0))
    Image.fromarray(capture(replace(exact, things={id: pictured}), seed).color).save(tmp_path / "goal.png")
    size += random.uniform(-0.0008, 0.0008, 3)
    measured = world_of(piece("red block", shape=Shape(Kind.BOX, tuple(size))))
    try:
        read = read_picture(tmp_path / "goal.png", None, measured, observation()).pictured[id].height
    except ForeignPicture as refusal:
        read = refusal.cause
    assert read in (
        pytest.approx(pictured.solid.height, abs=0.002),
        "the picture does not make clear which way up red block is",
    )


@pytest.mark.parametrize("seed", [2, 8, 102])
def test_a_picture_of_a_patterned_table_is_read(tmp_path, seed):
    before, after = world_of(*CUBES), world_of(*tower(*CUBES, at=(0.5, 0.1)))
    Image.fromarray(capture(after, seed).color).save(tmp_path / "goal.png")
    seen = Perceiver().observe(capture(before, seed), PANDA.solids(PANDA.home, PANDA.max_width))
    assert read_picture(tmp_path / "goal.png", None, before, seen).text(before) == TOWER
