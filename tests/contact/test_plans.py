"""Picking, pushing and pressing in imagined worlds."""

import math
from dataclasses import replace

import pytest

from robostream_bt.catalogue import load_skills, node_registry
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals import bind, parse_goal
from robostream_bt.memory.joints import with_joints
from robostream_bt.planning import NoPlanError, Stroke, check, find_plan, read_directive
from robostream_bt.planning.instructions import answer_schema
from robostream_bt.robot import Cell
from worlds import id_of, piece, world_of

SKILLS = load_skills()
WIDE, DRUM = Shape(Kind.BOX, (0.11, 0.1, 0.05)), Shape(Kind.CYLINDER, (0.1, 0.1, 0.05))
CAP, BASE = Shape(Kind.CYLINDER, (0.03, 0.03, 0.012)), Shape(Kind.BOX, (0.06, 0.06, 0.015))
LEFT, MIDDLE, RIGHT = (0.5, -0.2), (0.5, 0.0), (0.5, 0.2)
MARKER, BIG = piece("green marker", at=RIGHT), piece("red block", at=LEFT, shape=WIDE)
ONTO_MARKER = "on(red block, green marker)"


def planned(world, goal):
    return find_plan(world, bind(parse_goal(goal), world).stages, SKILLS)


def steps(world, goal):
    return [directive.text(world) for directive in planned(world, goal)]


def strokes(world, goal):
    (directive,) = planned(world, goal)
    return [phase for phase in next(directive.skill.programs(world, directive)) if isinstance(phase, Stroke)]


def fixing(world, name):
    id = id_of(world, name)
    return replace(world, things={**world.things, id: replace(world[id], fixed=True)})


def buttons(*colors):
    pairs = (
        [piece("black block", shape=BASE), piece(f"{c} cylinder", "black block", shape=CAP)] for c in colors
    )
    world = world_of(*(part for pair in pairs for part in pair))
    return replace(world, things=with_joints(world.things, Cell()))


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("held(red cube)", ["place(blue cube, on=table)", "pick(red cube)"]),
        ("held(blue cube) then on(blue cube, table)", ["pick(blue cube)", "place(blue cube, on=table)"]),
        (
            "held(blue cube) then held(pink cube)",
            ["pick(blue cube)", "place(blue cube, on=table)", "pick(pink cube)"],
        ),
        ("held(pink cube) and on(blue cube, table)", ["place(blue cube, on=table)", "pick(pink cube)"]),
    ],
)
def test_holding_ends_a_stage_and_a_later_one_frees_the_hand(goal, expected):
    assert steps(world_of("red cube", ("blue cube", "red cube"), "pink cube"), goal) == expected


@pytest.mark.parametrize("other", ["on(red cube, table)", "on(blue cube, red cube)"])
def test_what_cannot_go_with_holding_is_bad_input(other):
    with pytest.raises(InputError, match="cannot both hold"):
        planned(world_of("red cube", "blue cube"), f"held(red cube) and {other}")


@pytest.mark.parametrize(
    ("shape", "manner", "verb"),
    [(WIDE, "", "push"), (DRUM, "", "push"), (None, "", "place"), (None, " and pushed(red block)", "push")],
)
def test_pushing_is_for_what_is_too_wide_or_is_to_be_pushed(shape, manner, verb):
    world = world_of(piece("red block", at=LEFT, shape=shape), MARKER)
    goal = f"on(#1, green marker){manner.replace('red block', '#1')}"
    assert steps(world, goal) == [f"{verb}(red block, on=green marker)"]


def test_pushed_alone_means_aside_and_adds_nothing_to_a_place_that_is_reached():
    world = world_of(MARKER, piece("red block", on="green marker"))
    assert steps(world, "pushed(red block)") == ["push(red block, on=table)"]
    assert steps(world, f"pushed(red block) and {ONTO_MARKER}") == []


@pytest.mark.parametrize("relation", ["near", "left_of", "right_of", "behind", "in_front_of"])
def test_a_wide_object_gets_beside_another_in_one_step(relation):
    start = (0.4, 0.2) if relation in ("left_of", "in_front_of") else (0.6, -0.2)
    world = world_of(piece("red block", at=start, shape=WIDE, yaw=30), piece("blue cube", at=MIDDLE))
    assert steps(world, f"{relation}(red block, blue cube)") == [
        f"push(red block, side={relation}, of=blue cube)"
    ]


@pytest.mark.parametrize(("shape", "yaw", "count"), [(WIDE, 0, 1), (WIDE, 35, 2), (DRUM, 35, 1)])
def test_a_box_is_pushed_square_to_its_sides_and_a_drum_straight(shape, yaw, count):
    world = world_of(piece("red block", at=(0.5, -0.05), shape=shape, yaw=yaw), MARKER)
    assert len(strokes(world, "on(#1, green marker)")) == count


def test_a_push_goes_round_a_fixture():
    world = fixing(
        world_of(piece("red block", at=LEFT, shape=DRUM), MARKER, piece("blue cube", at=MIDDLE)), "blue cube"
    )
    first, _ = strokes(world, "on(#1, green marker)")
    assert abs(first.moves["#1"].center[0] - MIDDLE[0]) > 0.07


def test_what_blocks_every_lane_is_set_aside_off_the_lane():
    wall = [
        piece(f"{color} cube", at=(x, 0.0)) for color, x in (("blue", 0.38), ("pink", 0.5), ("cyan", 0.62))
    ]
    first, second = steps(world_of(BIG, MARKER, *wall), ONTO_MARKER)
    assert (first.startswith("place"), second) == (True, "push(red block, on=green marker)")


def test_a_place_with_a_heading_turns_the_object_as_it_is_pushed():
    cell = Cell(places=[{"name": "bay", "at": RIGHT, "yaw": 20}])
    last = strokes(world_of(BIG, cell=cell), "on(red block, bay)")[-1]
    assert math.degrees(last.moves["#1"].yaw) == pytest.approx(20)


def test_a_wide_object_gets_between_two_others():
    world = world_of(BIG, piece("blue cube", at=(0.36, 0.1)), piece("pink cube", at=(0.64, 0.1)))
    assert steps(world, "between(#1, #2, #3)") == ["push(red block, between=blue cube, and=pink cube)"]


def test_a_tray_takes_its_contents_along():
    world = world_of(piece("red tray", at=LEFT), piece("blue cube", on="red tray"), MARKER)
    assert len(steps(world, "on(red tray, green marker) and in(blue cube, red tray)")) == 1


@pytest.mark.parametrize(
    ("pieces", "goal", "reason"),
    [
        ([BIG, "blue cube"], "on(red block, blue cube)", "100 mm across"),
        ([BIG], "held(red block)", "100 mm across"),
        (["red cube", "blue cube"], "on(red cube, blue cube) and pushed(red cube)", "pushed and not lifted"),
        (["blue cube", ("red cube", "blue cube")], "pushed(red cube)", "can be pushed only on the table"),
        ([BIG, piece("green marker", at=(1.0, 0.0))], ONTO_MARKER, "out of the arm's reach"),
        (["red tray"], "pressed(red tray)", "no raised, flat top"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_reason(pieces, goal, reason):
    with pytest.raises(NoPlanError, match=reason):
        planned(world_of(*pieces), goal)


def test_a_keep_out_across_the_table_stops_a_push():
    cell = Cell(keep_out=[{"name": "rail", "min": (0.2, -0.01, 0), "max": (0.9, 0.01, 0.02)}])
    with pytest.raises(NoPlanError, match="keep-out volume 'rail'"):
        planned(world_of(BIG, MARKER, cell=cell), ONTO_MARKER)


def test_no_planner_may_lift_what_is_to_be_pushed():
    world = world_of("red block", MARKER)
    (stage,) = bind(parse_goal(f"{ONTO_MARKER} and pushed(red block)"), world).stages
    carry = read_directive(
        {"skill": "place_on", "object": "red block", "on": "#2"}, SKILLS, world, "endpoint"
    )
    assert check(replace(world, intent=stage), carry).precondition == "manner"


def test_each_stage_needs_its_own_press():
    order = ["red", "blue", "red", "red"]
    goal = " then ".join(f"pressed({color} button)" for color in order)
    assert steps(buttons("red", "blue"), goal) == [f"press({color} button)" for color in order]


def test_a_disc_that_was_put_on_a_dark_block_is_no_button():
    things = world_of(
        piece("black block", shape=BASE), piece("red cylinder", "black block", shape=CAP)
    ).things
    assert with_joints(things, Cell(), moved={"#2"}) == things


def test_a_button_is_never_picked_up():
    with pytest.raises(NoPlanError, match="must not be moved"):
        planned(buttons("red"), "held(red button)")


@pytest.mark.parametrize(("base", "shape"), [("black block", None), ("white block", CAP)])
def test_a_tall_cylinder_or_a_bright_base_makes_no_button(base, shape):
    things = world_of(piece(base, shape=BASE), piece("red cylinder", base, shape=shape)).things
    assert with_joints(things, Cell()) == things


@pytest.mark.parametrize(
    ("skill", "node"),
    [
        ("pick", "Pick"),
        ("press", "Press"),
        ("push_on", "PushOn"),
        ("push_beside", "PushBeside"),
        ("push_at", "PushAt"),
    ],
)
def test_each_skill_is_a_node_and_a_choice_for_a_model(skill, node):
    assert node in node_registry().classes
    assert f"'{skill}'" in str(answer_schema(world_of("red cube", "blue cube"), SKILLS, 1, False))


@pytest.mark.parametrize(("side", "leans"), [(0.04, True), (0.012, False)])
def test_the_hand_leans_only_if_its_fingertips_then_meet_the_objects_side(side, leans):
    world = world_of(piece("red cube", at=LEFT, shape=Shape(Kind.BOX, (side,) * 3)), MARKER)
    (stroke,) = strokes(world, "pushed(red cube) and on(red cube, green marker)")
    assert (stroke.pose.rotation[2, 2] > -0.99) == leans
