"""Drawers and lids in imagined worlds."""

from dataclasses import replace

import pytest

from furnished import POT, lid, lidded, with_drawer
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape
from robostream_bt.goals import bind, parse_goal
from robostream_bt.memory import START, Relation, whereabouts
from robostream_bt.memory.containers import runways
from robostream_bt.planning import Directive, NoPlanError, check, find_plan
from robostream_bt.relations import holds
from robostream_bt.robot import load_robot
from robostream_skills import SKILLS
from robostream_skills.joints.opening import CLOSE_DRAWER, OPEN_DRAWER
from worlds import id_of, piece, world_of

CUBE = piece("red cube", at=(0.5, 0.24))
MARKER = piece("green marker", at=(0.6, -0.24))
OPEN, CLOSE = "open_drawer(brown drawer)", "close_drawer(brown drawer)"
STOW, FETCH = "place(red cube, in=brown drawer)", "place(red cube, on=green marker)"
LID_OFF, LID_ON = "take_lid_off(blue tray)", "put_lid_on(yellow lid, on=blue tray)"


def solved(world, goal):
    """The steps of the plan, and the world after them."""
    steps = find_plan(world, bind(parse_goal(goal), world).stages, {skill.name: skill for skill in SKILLS})
    after = world
    for step in steps:
        after = step.skill.effect(after, step)
    return [step.text(world) for step in steps], after


def kitchen(*others):
    return world_of(piece("blue tray", shape=POT, at=(0.45, 0.0)), lid(at=(0.4, -0.2)), MARKER, *others)


@pytest.mark.parametrize(
    ("out", "state"), [(0.0, "closed"), (0.005, "part open"), (0.07, "part open"), (0.1, "open")]
)
def test_a_drawer_is_open_or_closed_or_neither(out, state):
    world = with_drawer(world_of(), out=out)
    true = [name for name in ("open", "closed") if holds(world, Relation(name, ("#2",)))]
    assert (true or ["part open"], whereabouts(world, world["#2"])) == ([state], state)


def test_a_cube_on_the_table_beside_the_handle_is_not_in_the_drawer():
    world = with_drawer(
        world_of(piece("red cube", shape=Shape(Kind.BOX, (0.02,) * 3), at=(0.61, 0.02))), out=0.115
    )
    world = world.with_moved(["#1"], Pose.at((0, 0, 0.004)))
    assert not holds(world, Relation("in", ("#1", "#3")))


@pytest.mark.parametrize("robot", ["panda", "ur5e"])
@pytest.mark.parametrize("yaw", [0, -60])
def test_stowing_opens_puts_and_closes(robot, yaw):
    world = with_drawer(world_of(CUBE, robot=load_robot(robot)), yaw=yaw)
    steps, after = solved(world, "closed(drawer) and in(red cube, drawer)")
    assert steps == [OPEN, STOW, CLOSE]
    assert whereabouts(after, after["#1"]) == "in brown drawer, which is closed"


def test_what_is_stowed_can_be_fetched():
    world = with_drawer(world_of(CUBE, MARKER))
    steps, _ = solved(world, "in(red cube, drawer) then closed(drawer) then on(red cube, green marker)")
    assert steps == [OPEN, STOW, CLOSE, OPEN, FETCH]


def test_a_drawer_that_is_to_end_closed_is_closed_after_the_fetching():
    world = with_drawer(world_of(CUBE, MARKER), inside="red cube")
    assert solved(world, "closed(drawer) and on(red cube, green marker)")[0] == [OPEN, FETCH, CLOSE]


@pytest.mark.parametrize("goal", ["in(red cube, drawer)", "on(blue cube, green marker)"])
def test_a_drawer_that_is_open_too_little_for_the_hand_is_pulled_further(goal):
    small = Shape(Kind.BOX, (0.025,) * 3)
    cubes = piece("red cube", shape=small, at=(0.5, 0.24)), piece("blue cube", shape=small)
    world = with_drawer(world_of(*cubes, MARKER), inside="blue cube", out=0.085)
    assert solved(world, goal)[0][0] == OPEN


def test_what_stands_before_a_drawer_is_set_aside_out_of_its_way():
    steps, after = solved(with_drawer(world_of(piece("red cube", at=(0.6, 0.03)))), "open(drawer)")
    assert steps == ["place(red cube, on=table)", OPEN]
    assert not runways(after)[0].footprint.intersects(after["#1"].solid.footprint)


def test_a_drawer_that_hangs_over_a_place_is_closed_first():
    world = with_drawer(world_of(CUBE, piece("green marker", at=(0.57, 0.0))), out=0.12)
    assert solved(world, "on(red cube, green marker)")[0] == [CLOSE, FETCH]


def test_what_stands_on_the_cabinet_stays_there():
    world = with_drawer(world_of(CUBE))
    _, after = solved(world, "on(red cube, cabinet) then open(drawer)")
    assert whereabouts(after, after["#1"]) == "on brown cabinet"


def test_a_thing_too_high_for_the_drawer_is_refused_before_it_is_put_in():
    tall = piece("red block", shape=Shape(Kind.BOX, (0.03, 0.03, 0.07)), at=(0.5, 0.24))
    with pytest.raises(NoPlanError, match=r"red block stands \d mm too high for brown drawer to close"):
        solved(with_drawer(world_of(tall)), "in(red block, drawer) and closed(drawer)")


def test_a_drawer_that_would_leave_the_arms_reach_is_refused():
    world = with_drawer(world_of(), at=(0.68, 0.0))
    assert "out of the arm's reach" in check(world, Directive(OPEN_DRAWER, ("#2",))).reason


@pytest.mark.parametrize(
    ("goal", "reason"),
    [("open(red cube)", "red cube is no drawer"), ("closed(blue tray)", "has no lid in view")],
)
def test_what_neither_slides_nor_has_a_lid_is_refused(goal, reason):
    with pytest.raises(NoPlanError, match=reason):
        solved(world_of(CUBE, "blue tray"), goal)


def test_to_open_a_cabinet_is_to_open_its_drawer():
    assert solved(with_drawer(world_of()), "open(brown cabinet)")[0] == [OPEN]


def test_a_cabinet_is_not_carried():
    with pytest.raises(NoPlanError, match="must not be moved"):
        solved(with_drawer(world_of(MARKER)), "on(brown cabinet, green marker)")


def test_restoring_all_closes_a_drawer_that_was_closed():
    assert solved(with_drawer(world_of(CUBE)), "open(drawer) then restored(all)")[0] == [OPEN, CLOSE]


@pytest.mark.parametrize("shut", ["closed(blue tray)", "on(yellow lid, blue tray)"])
def test_open_and_shut_contradict_each_other(shut):
    with pytest.raises(InputError, match="cannot both hold"):
        solved(kitchen(), f"open(blue tray) and {shut}")


@pytest.mark.parametrize("shut", ["closed(blue tray)", "on(yellow lid, blue tray)"])
def test_a_lid_comes_off_for_what_goes_in_and_goes_on_last(shut):
    steps, after = solved(lidded(kitchen(CUBE)), f"{shut} and in(red cube, blue tray)")
    assert steps == [LID_OFF, "place(red cube, in=blue tray)", LID_ON]
    assert whereabouts(after, after[id_of(after, "red cube")]) == "in blue tray, which is closed"


def test_fetching_from_a_lidded_pot_takes_the_lid_off():
    world = lidded(kitchen(piece("red cube", on="blue tray")))
    assert solved(world, "on(red cube, green marker)")[0] == [LID_OFF, FETCH]


def test_a_lid_that_is_half_on_leaves_the_pot_neither_open_nor_closed():
    world = lidded(kitchen()).with_moved(["#2"], Pose.at((0.015, 0, 0)))
    assert not any(holds(world, Relation(name, ("#1",))) for name in ("open", "closed"))


def test_the_lid_that_fits_is_chosen():
    world = kitchen(lid("green lid", across=0.07, at=(0.55, 0.15)))
    assert solved(world, "closed(blue tray)")[0] == [LID_ON]


def test_a_lid_that_does_not_fit_is_refused():
    world = world_of(piece("blue tray", shape=POT), lid(across=0.07))
    with pytest.raises(
        NoPlanError, match="yellow lid is 70 × 70 mm, and does not fit blue tray of 120 × 120 mm"
    ):
        solved(world, "closed(blue tray)")


def test_no_lid_goes_on_what_stands_above_the_rim():
    world = kitchen(piece("red block", shape=Shape(Kind.BOX, (0.03, 0.03, 0.06)), on="blue tray"))
    with pytest.raises(NoPlanError, match="red block stands 13 mm above the rim"):
        solved(world, "closed(blue tray)")


def test_a_cube_is_dropped_into_a_narrow_pot_but_cannot_be_fetched_from_it():
    narrow = piece("blue tray", shape=Shape(Kind.TRAY, (0.09, 0.09, 0.05), round=True), at=(0.45, 0.0))
    _, after = solved(world_of(narrow, CUBE, MARKER), "in(red cube, blue tray)")
    with pytest.raises(NoPlanError, match="the hand has no room to grip red cube in blue tray"):
        solved(after, "on(red cube, green marker)")


def test_a_drawer_that_seems_past_shut_is_still_only_pushed():
    world = with_drawer(world_of(), out=0.0)
    joint = world["#2"].joint
    world = world.with_moved(["#2"], Pose.at(-0.002 * joint.axis))
    program = next(CLOSE_DRAWER.programs(world, Directive(CLOSE_DRAWER, ("#2",))))
    reach, stroke = (phase.pose.position for phase in program[2:5:2])
    assert (stroke - reach) @ joint.axis < 0


def test_a_drawer_that_is_found_only_just_open_is_pulled_to_make_sure():
    world = with_drawer(world_of(), out=0.085)
    world = replace(world, snapshots={START: world.things})
    assert whereabouts(world, world["#2"]) == "open"
    assert solved(world, "open(brown drawer)")[0] == [OPEN]
