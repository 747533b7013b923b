import re
from dataclasses import replace

import numpy as np
import pytest

from robostream_bt.catalogue import load_skills
from robostream_bt.geometry import Kind, Shape
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.memory import Presence
from robostream_bt.planning import check, read_directive
from robostream_bt.relations import holds
from robostream_bt.robot import Cell
from robostream_skills.grasping.free_grasps import free_grasps
from worlds import id_of, piece, tower, world_of

SKILLS = load_skills()
RED, BLUE = piece("red cube", at=(0.5, 0.1)), piece("blue cube", at=(0.5, -0.1))
RED_ON_BLUE = {"skill": "place_on", "object": "red cube", "on": "blue cube"}
HIDE_RED = {"skill": "cover", "object": "red cube", "with": "brown cup"}
BRIDGE = {"skill": "place_across", "object": "white bar", "across": "red cube", "and": "blue cube"}


def box(*size):
    return Shape(Kind.BOX, size)


def refusal(world, fields):
    return check(world, read_directive(fields, SKILLS, world, "tree"))


def after(world, fields):
    directive = read_directive(fields, SKILLS, world, "tree")
    assert check(world, directive) is None
    result = directive.skill.effect(world, directive)
    assert all(holds(result, relation) for relation in directive.skill.expected(world, directive))
    return result


def changed(world, name, **fields):
    id = id_of(world, name)
    return replace(world, things={**world.things, id: replace(world[id], **fields)})


WALLS = [
    piece("grey block", at=(0.5 + x, 0.1 + y), shape=box(0.04, 0.04, 0.06))
    for x, y in ((0.043, 0), (0, 0.043))
]
CASES = {
    "clear": ([RED, BLUE, ("green cube", "red cube")], RED_ON_BLUE, "clear", "green cube rests on red cube"),
    "covered": ([RED, BLUE, piece("brown cup", at=RED["at"])], RED_ON_BLUE, "clear", "under brown cup"),
    "taken": (
        [RED, BLUE, ("green cube", "blue cube")],
        RED_ON_BLUE,
        "destination free",
        "green cube is in the place",
    ),
    "wide": ([RED | {"shape": box(0.09, 0.09, 0.03)}, BLUE], RED_ON_BLUE, "graspable", "90 mm across"),
    "boxed in": ([RED, BLUE, *WALLS], RED_ON_BLUE, "graspable", "no room to grip red cube beside grey block"),
    "far": (
        [RED | {"at": (0.9, 0.2)}, BLUE],
        RED_ON_BLUE,
        "reachable",
        "red cube is .* out of the arm's reach",
    ),
    "far base": ([RED, BLUE | {"at": (0.9, 0.2)}], RED_ON_BLUE, "reachable", "the place for red cube"),
    "ridge": ([RED, "blue prism"], RED_ON_BLUE | {"on": "blue prism"}, "stable", "no flat top"),
    "itself": ([RED], RED_ON_BLUE | {"on": "red cube"}, "known", "named twice"),
    "marker": (["green marker", BLUE], RED_ON_BLUE | {"object": "green marker"}, "movable", "flat"),
    "no tray": (
        [RED, BLUE],
        {"skill": "place_in", "object": "red cube", "in": "blue cube"},
        "fits",
        "not open",
    ),
    "small tray": (
        [piece("white bar", shape=box(0.15, 0.03, 0.03)), "yellow tray"],
        {"skill": "place_in", "object": "white bar", "in": "yellow tray"},
        "fits",
        "needs 150 × 30 mm",
    ),
    "small cup": ([RED | {"shape": box(0.05, 0.05, 0.05)}, "brown cup"], HIDE_RED, "fits", "71 mm across"),
    "no cup": ([RED, "brown cylinder"], HIDE_RED | {"with": "brown cylinder"}, "fits", "not known to be"),
    "no rim": ([BLUE, ("red cube", "blue cube"), "brown cup"], HIDE_RED, "stable", "no place for the rim"),
    "uncovered": ([RED], {"skill": "uncover", "object": "red cube"}, "covered", "no cup"),
    "long span": ([RED, BLUE, "white bar"], BRIDGE, "fits", "160 mm apart"),
    "uneven": (
        [RED, BLUE | {"at": (0.5, 0.03), "shape": box(0.04, 0.04, 0.05)}, "white bar"],
        BRIDGE,
        "fits",
        "differ by 10",
    ),
    "tipping": (
        [BLUE, piece("green cube", on="blue cube", at=(0.5, -0.083)), RED],
        RED_ON_BLUE | {"on": "green cube"},
        "stable",
        "green cube would tip",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_refusal_names_its_precondition_and_objects(case):
    pieces, fields, precondition, words = CASES[case]
    found = refusal(world_of(*pieces), fields)
    assert (found.precondition, bool(found.objects)) == (precondition, True)
    assert re.search(words, found.reason)


def test_a_lost_object_is_not_known():
    world = changed(world_of(RED, BLUE), "blue cube", presence=Presence.LOST)
    assert refusal(world, RED_ON_BLUE).precondition == "known"


def test_a_fixture_is_not_moved_but_may_be_built_on():
    assert (
        refusal(changed(world_of(RED, BLUE), "red cube", fixed=True), RED_ON_BLUE).precondition == "movable"
    )
    assert refusal(changed(world_of(RED, BLUE), "blue cube", fixed=True), RED_ON_BLUE) is None


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ({"keep_out": [{"name": "vice", "min": [0.45, -0.15, 0], "max": [0.55, -0.05, 0.2]}]}, "'vice'"),
        ({"workspace": {"min": [0.3, 0, 0], "max": [0.7, 0.3, 0.3]}}, "outside the cell's workspace"),
    ],
)
def test_the_cell_forbids_places(cell, words):
    assert words in refusal(world_of(RED, BLUE, cell=Cell(**cell)), RED_ON_BLUE).reason


def test_a_named_place_is_met_with_its_heading():
    cell = Cell(places=[{"name": "slot 3", "at": [0.4, 0.2], "yaw": 60}])
    world = after(
        world_of("white bar", cell=cell), {"skill": "place_on", "object": "white bar", "on": "Slot 3"}
    )
    assert (*world["#1"].solid.center[:2], world["#1"].solid.yaw) == pytest.approx(
        (0.4, 0.2, 1.047), abs=1e-3
    )


def test_what_is_set_aside_avoids_keep_outs_and_the_shadow_of_a_tower():
    cell = Cell(
        keep_out=[
            {"min": [0.3, 0.05, 0], "max": [0.7, 0.4, 0.3]},
            {"min": [0.3, -0.4, 0], "max": [0.7, -0.2, 0.3]},
        ]
    )
    world = world_of(
        *tower("blue cube", "green cube", "cyan cube", "pink cube", "red cube", at=(0.58, -0.08)), cell=cell
    )
    *rest, aside = (thing.solid for thing in after(world, RED_ON_BLUE | {"on": "table"}).things.values())
    eye = world.camera.position
    assert -0.18 < aside.center[1] < 0.03
    assert all(np.isinf(raycast(solid, eye, aside.vertices - eye)).all() for solid in rest)


def test_a_beam_is_turned_to_lie_along_its_piers():
    world = after(world_of(RED, BLUE | {"at": (0.5, 0.02)}, "white bar"), BRIDGE)
    assert abs(world["#3"].solid.yaw) == pytest.approx(1.571, abs=1e-3)


@pytest.mark.parametrize(
    ("side", "axis", "sign"),
    [("left_of", 1, -1), ("right_of", 1, 1), ("in_front_of", 0, 1), ("behind", 0, -1)],
)
def test_sides_are_as_the_camera_sees_them(side, axis, sign):
    world = after(
        world_of(RED, BLUE), {"skill": "place_beside", "object": "red cube", "side": side, "of": "blue cube"}
    )
    assert (world["#1"].solid.center - world["#2"].solid.center)[axis] * sign > 0.04


def test_an_effect_leaves_the_world_that_it_was_given_unchanged():
    world = world_of(RED, "brown cup")
    hidden = after(world, HIDE_RED)
    assert (world["#1"].cover, hidden["#1"].cover) == (None, "#2")
    assert after(hidden, {"skill": "uncover", "object": "red cube"})["#1"].solid is world["#1"].solid


def test_no_finger_comes_down_outside_a_wall_that_it_would_pinch_against_the_object():
    tray = piece("yellow tray", at=(0.5, 0), shape=Shape(Kind.TRAY, (0.08, 0.08, 0.02)))
    world = world_of(tray, piece("red cube", on="yellow tray", at=(0.514, 0)))
    across_the_wall = [
        grasp for grasp in free_grasps(world, world["#2"]) if abs(grasp.pose.rotation[0, 1]) > 0.9
    ]
    assert min(grasp.pose.position[2] for grasp in across_the_wall) - 0.009 > 0.02


def test_a_cube_in_a_tray_does_not_rest_on_what_is_under_the_tray():
    assert world_of(*tower("red cube", "yellow tray", "blue cube"))["#3"].supports == ("#2",)
