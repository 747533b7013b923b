"""Scenes that mislead one view. The run acts to find out, or says what it could not confirm."""

from dataclasses import replace

import pytest

from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals.request import GoalRequest
from scenes import run, scene_of
from worlds import piece


def cube(side):
    return Shape(Kind.BOX, (side, side, side))


TRAY = piece("white tray", at=(0.48, -0.19), shape=Shape(Kind.TRAY, (0.18, 0.17, 0.025)))
SCREEN = piece("purple cube", at=(0.57, 0.05), shape=cube(0.065))


def assert_done(done, truth):
    assert (done.result.status, done.fault(truth)) == ("success", None), done.result.reason


def test_everything_takes_in_what_comes_into_view():
    hidden = piece("orange cube", at=(0.52, 0.055), shape=cube(0.022))
    done = run(
        scene_of(TRAY, SCREEN, hidden), GoalRequest(say="put everything in the tray"), wrist_camera=False
    )
    assert_done(done, "in(purple cube, white tray) and in(orange cube, white tray)")
    assert done.events("appeared")[-1]["source"] == "action 1"


def test_every_looks_behind_what_is_no_part_of_the_goal():
    seen = piece("green cube", at=(0.42, 0.2), shape=cube(0.025))
    hidden = piece("green cube", at=(0.52, 0.055), shape=cube(0.025))
    done = run(scene_of(TRAY, SCREEN, seen, hidden), "in(every green cube, white tray)")
    assert_done(done, "in(green cube, white tray) and in(green cube 2, white tray)")


def test_with_one_camera_an_object_that_the_goal_names_is_sought_by_lifting():
    goal, hidden = "in(orange cube, white tray)", piece("orange cube", at=(0.52, 0.055), shape=cube(0.025))
    done = run(scene_of(TRAY, SCREEN, hidden), goal, wrist_camera=False)
    assert done.result.steps[0].directive.startswith("pick(purple cube")
    assert_done(done, goal)


def test_a_lump_may_be_several():
    row = [piece("green cube", at=(0.5, 0.05 + 0.033 * n), shape=cube(0.032)) for n in range(3)]
    done = run(scene_of(TRAY, *row), GoalRequest(say="put all the green cubes in the tray"))
    assert_done(done, " and ".join(f"in(green cube{n}, white tray)" for n in ("", " 2", " 3")))


def test_a_die_keeps_a_top_from_being_clear():
    die = piece("yellow die", on="purple cube", shape=cube(0.011))
    done = run(scene_of(SCREEN, die), "clear(purple cube)")
    assert done.outcomes[-1] == "ok"
    assert done.backend.record.end.solids["yellow die"].bottom == pytest.approx(0, abs=0.002)


def test_a_spacer_keeps_one_cube_from_being_on_another():
    shim = piece("yellow shim", on="purple cube", shape=Shape(Kind.BOX, (0.028, 0.028, 0.008)))
    goal = "on(cyan cube, purple cube)"
    done = run(scene_of(SCREEN, shim, piece("cyan cube", on="yellow shim")), goal)
    assert len(done.outcomes) > 1
    assert_done(done, goal)


def test_the_white_cube_is_not_the_light_grey_one():
    scene = scene_of(piece("white cube", at=(0.45, 0.2)), "red marker", piece("grey cube", on="red marker"))
    objects = [replace(it, rgb=(175, 175, 175)) if it.name == "grey cube" else it for it in scene.objects]
    goal = "on(white cube, red marker)"
    assert_done(run(replace(scene, objects=tuple(objects)), goal), goal)


def test_a_peg_goes_into_a_well_that_leaves_it_3_mm_all_round():
    peg = piece("red cylinder", at=(0.47, 0.12), shape=Shape(Kind.CYLINDER, (0.02, 0.02, 0.07)))
    well = piece("green tray", at=(0.53, -0.08), shape=Shape(Kind.TRAY, (0.032, 0.032, 0.03), round=True))
    goal = "in(red cylinder, green tray)"
    assert_done(run(scene_of(peg, well), goal), goal)


def test_every_looks_under_a_block_that_could_be_a_square_cup():
    hidden = piece("green cube", at=(0.55, 0.1), shape=cube(0.025))
    cup = piece("pink cup", at=(0.55, 0.1), shape=Shape(Kind.CUP, (0.06, 0.06, 0.068)))
    seen = piece("green cube", at=(0.42, 0.2), shape=cube(0.025))
    done = run(scene_of(TRAY, hidden, cup, seen), "in(every green cube, white tray)")
    assert_done(done, "in(green cube, white tray) and in(green cube 2, white tray)")
