"""Gripping and lowering beside other objects."""

from dataclasses import replace

import numpy as np
import pytest

from kitchen import MUG
from perception.ray_traced import BLUE, Part, part, photograph, table
from robostream_bt.catalogue import load_skills
from robostream_bt.execution.narrow_passes import narrow_passes
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.mass import center_of_mass
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.unknown_space import UnknownSpace
from robostream_bt.memory import TABLE, Presence, Relation
from robostream_bt.perception import Perceiver
from robostream_bt.perception.protrusions import Glance
from robostream_bt.planning import doubts
from robostream_bt.planning.doubts import Doubt
from robostream_bt.planning.inspection import PLACES, Inspection, first_possible
from robostream_bt.planning.motion import PlanningState
from robostream_bt.planning.search import find_plan
from robostream_skills.grasping.free_grasps import free_grasps, possible_grasps
from robostream_skills.grasping.hand import Hand
from robostream_skills.grasping.pick_checks import clear
from robostream_skills.grasping.sampler import cramped_grasps, downward, grasps
from worlds import PANDA, piece, world_of

LUMP = Shape(Kind.OTHER, (0.04, 0.04, 0.04))


def slow_heights(world, width, low, target=None, glances=()):
    """Of the tool, as it comes down at (0.5, 0) with its fingers closing along y."""
    poses = [downward(np.array([0.5, 0, z]), np.pi / 2) for z in np.arange(0.12, low - 1e-6, -0.002)]
    passes = narrow_passes(PlanningState(world, PANDA.home, width), poses, poses[-1], target, glances)
    return [(start.position[2], end.position[2]) for start, end in passes]


def holding(world, id="#1"):
    grip = world[id].solid.pose.inverse() @ downward(world[id].solid.center, np.pi / 2)
    return replace(world, things={**world.things, id: replace(world[id], presence=Presence.HELD)}, grip=grip)


def test_a_load_creeps_past_the_edge_of_a_neighbour_that_it_only_just_clears():
    low = Shape(Kind.BOX, (0.04, 0.04, 0.012))
    world = holding(world_of(piece("red cube", at=(0.5, 0)), piece("blue block", at=(0.542, 0), shape=low)))
    ((start, end),) = slow_heights(world, 0.04, 0.02)
    assert start > 0.02 + 0.012 + 0.004
    assert end < start


def test_a_load_does_not_creep_onto_its_support_or_past_a_neighbour_with_room():
    world = holding(world_of("red cube", piece("blue cube", at=(0.5, 0)), piece("green cube", at=(0.57, 0))))
    assert slow_heights(world, 0.04, 0.06) == []


@pytest.mark.parametrize(("shape", "creeps"), [(LUMP, True), (None, False)])
def test_the_fingers_creep_beside_what_may_be_larger_than_it_looks(shape, creeps):
    world = world_of(piece("red cube", at=(0.5, 0)), piece("blue cube", at=(0.544, 0), shape=shape))
    assert bool(slow_heights(world, 0.06, 0.02, "#1")) is creeps


@pytest.mark.parametrize("tip", [False, True])
def test_the_fingers_creep_towards_a_part_that_an_objects_shape_leaves_out(tip):
    world = world_of(piece("red cube", at=(0.5, 0)), piece("blue cube", at=(0.5, 0.084)))
    cubes = [Part(thing.solid, thing.rgb) for thing in world.placed]
    seen = Perceiver().observe(photograph(table(), *cubes)[0])
    tips = [part(BLUE, (0.012, 0.024, 0.006), (0.5, 0.054), 0.03)] * tip
    seen = replace(seen, frame=photograph(table(), *cubes, *tips)[0])
    passes = slow_heights(world, 0.06, 0.02, "#1", [Glance.of(seen)])
    assert [start > 0.036 + 0.009 > end for start, end in passes] == [True] * tip


@pytest.mark.parametrize(("propped", "length"), [(False, 0.04), (True, 0.09)])
def test_a_load_that_seemed_to_hang_in_the_air_is_carried_as_if_it_reached_the_table(propped, length):
    world = world_of(piece("red cube", at=(0.5, 0)))
    aloft = world["#1"].solid.moved(world["#1"].solid.pose.shifted((0, 0, 0.05)))
    world = holding(replace(world, things={"#1": replace(world["#1"], solid=aloft, propped=propped)}))
    along_the_tool = PlanningState(world, PANDA.home, 0.04).bulk.vertices[:, 2]
    assert (along_the_tool.min(), np.ptp(along_the_tool)) == pytest.approx((-0.02, length))


@pytest.mark.parametrize(("shift", "undone"), [(0.003, True), (0.02, False)])
def test_what_is_back_at_its_spot_after_a_look_is_not_gripped_again_for_its_heading(shift, undone):
    before = world_of(piece("red bar", at=(0.5, 0)))
    after = replace(
        world_of(piece("red bar", at=(0.5 + shift, 0), yaw=20)), snapshots={PLACES: before.things}
    )
    undo = (Relation("restored", ("#1", PLACES)),)
    assert (
        Inspection(Doubt("#1", doubts.Test.LIFT, "", ""), (), undo, before.things).is_undone(after) is undone
    )


@pytest.mark.parametrize(("gap", "returns"), [(0.001, False), (0.01, True)])
def test_what_is_lifted_for_a_look_is_not_squeezed_back_against_a_neighbour(gap, returns):
    world = world_of(piece("red cube", at=(0.5, 0)), piece("blue cube", at=(0.54 + gap, 0)))
    inspection, _ = first_possible(world, [Doubt("#1", doubts.Test.LIFT, "", "")], [], load_skills())
    assert bool(inspection.undo) is returns


def test_a_body_that_lies_on_a_rim_is_gripped_above_it():
    halves = [part(BLUE, (0.045, 0.02, 0.029), (x, 0), 0.003).solid for x in (0.4775, 0.5225)]
    tray = piece("yellow tray", at=(0.5, 0), shape=Shape(Kind.TRAY, (0.1, 0.04, 0.014)))
    world = world_of(
        tray, piece("blue object", on="yellow tray", shape=Solid.of_pieces(halves, np.eye(3)).shape)
    )
    assert Hand(PANDA, next(free_grasps(world, world["#2"]))).bottoms.min() > 0.014


def test_the_fingertips_stay_above_a_support_that_a_bodys_shape_reaches_into():
    world = world_of(piece("blue block", at=(0.5, 0)))
    sunken = [part(BLUE, (0.05, 0.02, 0.018), (x, 0), 0.024).solid for x in (0.475, 0.525)]
    offered = [it for it in grasps(world, Solid.of_pieces(sunken, np.eye(3))) if not it.tilted]
    assert min(Hand(PANDA, it).bottoms.min() for it in offered) > 0.031


@pytest.mark.parametrize(("gap", "refused"), [(0.001, True), (0.01, False)])
def test_a_lump_that_may_lean_on_an_object_is_taken_off_first(gap, refused):
    world = world_of(piece("red cube", at=(0.5, 0)), piece("blue object", at=(0.54 + gap, 0), shape=LUMP))
    refusal = clear(world, world["#1"])
    assert (refusal and refusal.objects) == (("#2",) if refused else None)


def test_no_shallower_grasp_is_chosen_to_keep_out_of_unknown_space():
    world = world_of(piece("white block", at=(0.5, 0), shape=Shape(Kind.BOX, (0.04, 0.04, 0.13))))
    unknown = UnknownSpace.over(np.array([0.4, -0.1]), np.array([0.6, 0.1]), 0.11)
    first = next(iter(possible_grasps(replace(world, unknown=unknown), world["#1"])))
    assert first.pose.position[2] == pytest.approx(0.108)


def test_a_slope_is_not_gripped_where_it_has_fallen_away():
    solid = Solid(Shape(Kind.PRISM, (0.12, 0.02, 0.05)), Pose.at((0.5, 0, 0.025)))
    world = world_of()
    offered = list(cramped_grasps(world, solid, grasps(world, solid)))
    assert offered
    assert signed_distance(solid, np.array([it.pose.position for it in offered])).max() < 0.006


def beside_a_cube(solid, gap):
    """A red cube, and a blue object so far from it along x."""
    world = world_of(piece("red cube", at=(0.5, 0)), "blue cube")
    solid = solid.moved(solid.pose.shifted((0.52 + gap - solid.vertices[:, 0].min(), 0, -solid.bottom)))
    return world.with_placed("#2", solid)


ROLLER = Solid(Shape(Kind.CYLINDER, (0.03, 0.03, 0.14)), Pose.at((0, 0.06, 0), np.pi / 2, np.pi / 2))
POST = Solid(Shape(Kind.CYLINDER, (0.03, 0.03, 0.06)), Pose())


@pytest.mark.parametrize(
    ("solid", "gap", "first"), [(ROLLER, 0.001, True), (ROLLER, 0.01, False), (POST, 0.001, False)]
)
def test_a_neighbour_that_a_touch_would_roll_is_set_aside_first(solid, gap, first):
    world = beside_a_cube(solid, gap)
    refusal = clear(world, world["#1"])
    assert (refusal and refusal.remedies) == ((Relation("on", ("#2", "table")),) if first else None)
    assert clear(world, world["#2"]) is None


@pytest.mark.parametrize("partial", [False, True])
def test_what_may_stand_on_the_unseen_end_of_a_thin_object_is_set_aside_first(partial):
    thin = Shape(Kind.BOX, (0.06, 0.015, 0.009))
    world = world_of(piece("red bar", at=(0.5, 0), shape=thin), piece("blue cube", at=(0.551, 0)))
    assert bool(clear(world, replace(world["#1"], partial=partial))) is partial


def steps(world, name, *arguments):
    return [step.text(world) for step in find_plan(world, [(Relation(name, arguments),)], load_skills())]


def test_a_vessel_on_a_marker_is_taken_off_before_something_is_put_there():
    pot = Shape(Kind.TRAY, (0.06, 0.06, 0.05), round=True)
    small = Shape(Kind.BOX, (0.014,) * 3)
    world = world_of(
        "green marker", piece("blue pot", on="green marker", shape=pot), piece("red cube", shape=small)
    )
    assert steps(world, "on", "#3", "#1") == ["place(blue pot, on=table)", "place(red cube, on=green marker)"]


def test_a_marker_under_a_tray_takes_no_room_in_it():
    wide = Shape(Kind.MARKER, (0.15, 0.15, 0.001))
    world = world_of(piece("green marker", shape=wide), ("blue tray", "green marker"), "red cube")
    assert steps(world, "in", "#3", "#2") == ["place(red cube, in=blue tray)"]


def test_a_pier_that_stands_on_the_other_is_taken_down():
    world = world_of("red cube", ("blue cube", "red cube"), "white bar")
    plan = steps(world, "bridges", "#3", "#1", "#2")
    assert (len(plan), plan[0].startswith("place(blue cube")) == (2, True)


def test_a_base_that_would_tip_under_its_load_is_put_on_the_table_first():
    world = world_of(
        piece("red cube", at=(0.5, 0)), piece("blue cube", on="red cube", at=(0.5, 0.018)), "green cube"
    )
    assert steps(world, "on", "#3", "#2") == ["place(blue cube, on=table)", "place(green cube, on=blue cube)"]


def test_a_thin_bar_is_stood_up_by_a_pinch_where_a_level_hand_is_out_of_reach():
    world = world_of(piece("grey bar", at=(0.5, 0), shape=Shape(Kind.BOX, (0.065, 0.018, 0.021))))
    assert steps(world, "upright", "#1") == ["reorient(grey bar, to=upright)"]


@pytest.mark.parametrize(("end", "first"), [(0.53, True), (0.56, False)])
def test_a_load_that_its_known_support_could_not_bear_is_taken_off_a_thin_neighbour(end, first):
    """The red pieces may be the ends of one bar, which the cube lies across."""
    thin = Shape(Kind.BOX, (0.04, 0.015, 0.01))
    ends = piece("red bar", at=(0.59, 0), shape=thin), piece("red block", at=(end - 0.02, 0), shape=thin)
    world = world_of(*ends, piece("blue cube", on="red block", at=(0.54, 0)))
    assert world["#3"].supports == ("#2",)
    refusal = clear(world, world["#1"])
    assert (refusal and refusal.remedies) == ((Relation("on", ("#3", "table")),) if first else None)


def planned(world, *relation):
    plan = find_plan(world, [(Relation(relation[0], relation[1:]),)], load_skills())
    return [step.text(world) for step in plan], plan[-1].skill.effect(world, plan[-1])


def test_a_rod_that_stands_against_a_wall_is_gripped_along_that():
    tray, rod = Shape(Kind.TRAY, (0.12, 0.1, 0.04)), Shape(Kind.CYLINDER, (0.015, 0.015, 0.049))
    world = world_of(
        piece("brown tray", at=(0.5, 0), shape=tray), piece("black cylinder", at=(0.5, 0.059), shape=rod)
    )
    grasp = next(free_grasps(world, world["#2"]))
    assert abs(grasp.pose.rotation[0, 1]) == pytest.approx(1, abs=0.01)
    assert 0 < grasp.pose.position[1] - 0.059 < 0.006


@pytest.mark.parametrize(("gap", "first"), [(0.0, ["place(blue cylinder, on=table)"]), (0.01, [])])
def test_what_a_load_would_scrape_past_is_set_aside_first(gap, first):
    tall = piece("blue cylinder", at=(0.5, 0.04 + gap), shape=Shape(Kind.CYLINDER, (0.04, 0.04, 0.06)))
    world = world_of(piece("grey cube", at=(0.5, 0)), tall, "red cube")
    assert planned(world, "on", "#3", "#1")[0] == [*first, "place(red cube, on=grey cube)"]


def test_a_mug_is_set_down_with_its_weight_over_a_narrow_support():
    stand = piece("brown cylinder", at=(0.5, 0), shape=Shape(Kind.CYLINDER, (0.02, 0.02, 0.01)))
    _, after = planned(world_of(stand, piece("cyan mug", shape=MUG)), "on", "#2", "#1")
    assert center_of_mass(after["#2"].solid)[:2] == pytest.approx((0.5, 0), abs=0.001)


def test_what_stands_beside_a_thin_strip_does_not_stand_on_it():
    strip = piece("orange block", at=(0.5, 0.022), shape=Shape(Kind.BOX, (0.12, 0.017, 0.004)))
    assert world_of(strip, piece("red cube", at=(0.5, 0)))["#2"].supports == (TABLE,)


@pytest.mark.parametrize(("y", "first"), [(0.043, ("#3",)), (0.06, None)])
def test_a_lump_that_is_perched_beside_the_way_up_is_set_aside_first(y, first):
    stand = piece("brown cylinder", at=(0.5, y + 0.005), shape=Shape(Kind.CYLINDER, (0.03, 0.03, 0.06)))
    perched = piece("grey object", on="brown cylinder", at=(0.5, y), shape=LUMP)
    world = world_of(piece("red cube", at=(0.5, 0)), stand, perched)
    refusal = clear(world, world["#1"])
    assert (refusal and refusal.objects) == first
