import math
from dataclasses import replace

import pytest

from robostream_bt.catalogue import load_skills
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals import bind, parse_goal
from robostream_bt.goals.request import GoalRequest
from robostream_bt.memory import Presence
from robostream_bt.planning import check, read_directive
from robostream_bt.planning.motion import PlanningState, plan_directive
from robostream_bt.planning.search import NoPlanError, find_plan
from robostream_bt.relations import holds
from robostream_bt.robot import Cell, load_robot
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_sim.scene import Scene, SceneObject
from robostream_sim.scene.forms import form
from robostream_skills.grasping.free_grasps import possible_tipping_grasps
from robostream_skills.grasping.sampler import crowding, enters_keep_out
from robostream_skills.motion.builtin import BuiltinMotion
from robostream_skills.placement.resting_poses import tips
from scenes import run
from turned import BOTTLE, CARROT, MUG, ROD, body, tipped
from worlds import SHAPES, piece, world_of

SKILLS = load_skills()
BAR = SHAPES["bar"]
SPOON = body(
    "spoon",
    (Kind.TRAY, (0.036, 0.036, 0.012), (0, 0, 0), 0),
    (Kind.BOX, (0.1, 0.014, 0.01), (-0.065, 0, -0.001), 0),
)


def scene(shape, *others, at=(0.5, 0.0), yaw=20, pitch=0, **more):
    """A world whose first object is red, and has that shape and those angles."""
    return tipped(world_of(piece("red thing", at=at, shape=shape), *others, **more), "#1", yaw, pitch)


def tray(*size, round=False):
    return piece("green tray", at=(0.55, 0.19), shape=Shape(Kind.TRAY, size, round))


def steps(world, goal, moving=False):
    """The skills of a plan that is checked to reach the goal, and if ``moving``, to have motions."""
    (stage,) = bind(parse_goal(goal), world).stages
    world = replace(world, intent=stage)
    plan = find_plan(world, [stage], SKILLS)
    for directive in plan:
        if moving:
            plan_directive(
                BuiltinMotion(world.robot), PlanningState(world, world.robot.home, 0.08), directive
            )
        world = directive.skill.effect(world, directive)
    assert all(holds(world, relation) for relation in stage)
    return [directive.skill.name for directive in plan]


def tipping(world):
    """The best grasp with which to stand the first object up."""
    return next(possible_tipping_grasps(world, world["#1"], tips(world["#1"].solid)[-1].solid))


@pytest.mark.parametrize("robot", ["panda", "ur5e"])
@pytest.mark.parametrize(("at", "yaw"), [((0.33, 0.0), 0), ((0.67, -0.28), 160), ((0.4, 0.28), 80)])
def test_either_arm_stands_a_cylinder_up_anywhere_in_the_work_area(robot, at, yaw):
    world = scene(ROD, at=at, yaw=yaw, pitch=90, robot=load_robot(robot))
    assert steps(world, "upright(red)", moving=True) == ["reorient"]


@pytest.mark.parametrize(
    ("shape", "pitch", "goal"),
    [
        (BAR, 0, "upright(red)"),
        (BAR, 90, "lying(red)"),
        (BAR, 90, "points(red, 30)"),
        (ROD, 0, "lying(red) and points(red, left)"),
        (BOTTLE, 90, "upright(red)"),
        (MUG, 0, "points(red, back)"),
        (Shape(Kind.CYLINDER, (0.025, 0.025, 0.03)), 90, "upright(red)"),
        (Shape(Kind.CYLINDER, (0.07, 0.07, 0.13)), 90, "upright(red)"),
    ],
)
def test_one_step_gives_an_orientation(shape, pitch, goal):
    assert steps(scene(shape, pitch=pitch), goal) == ["reorient"]


@pytest.mark.parametrize(
    ("shape", "pitch", "other", "goal", "skill"),
    [
        (BAR, 0, "green marker", "points(red, left) and on(red, green)", "place_on"),
        (ROD, 90, "green cube", "upright(red) and on(red, green)", "place_on"),
        (
            ROD,
            90,
            piece("green cube", at=(0.45, -0.1)),
            "upright(red) and left_of(red, green)",
            "place_beside",
        ),
        (ROD, 0, "green tray", "lying(red) and in(red, green)", "place_in"),
        (CARROT, 0, "green cube", "points(red, green) and near(red, green)", "place_beside"),
    ],
)
def test_a_place_and_an_orientation_take_one_carry(shape, pitch, other, goal, skill):
    assert steps(scene(shape, other, pitch=pitch), goal) == [skill]


def test_a_half_turn_over_takes_a_regrasp():
    assert steps(scene(MUG), "upside_down(red)", moving=True) == ["reorient", "reorient"]


def test_what_a_tilted_hand_cannot_set_down_there_is_turned_first():
    world = scene(ROD, tray(0.11, 0.11, 0.04), at=(0.4, -0.2))
    assert steps(world, "lying(red) and in(red, green)") == ["reorient", "place_in"]


def test_what_a_tilted_hand_cannot_take_is_moved_into_the_open_first():
    world = tipped(world_of(tray(0.105, 0.105, 0.04), piece("red thing", on="green tray", shape=ROD)), "#2")
    assert steps(world, "upright(red) and in(red, green)") == ["place_on", "place_in"]


def test_a_turn_past_the_range_of_the_wrist_takes_a_regrasp():
    ur5e = load_robot("ur5e")
    wrist, middle = ur5e.arm_joints[-1], ur5e.home[-1]
    stiff = replace(wrist, lower=middle - 0.4, upper=middle + 0.4)
    robot = replace(ur5e, joints=tuple(stiff if joint is wrist else joint for joint in ur5e.joints))
    upright_with_a_front = body(
        "",
        (Kind.CYLINDER, (0.04, 0.04, 0.06), (0, 0, 0), 0),
        (Kind.BOX, (0.02, 0.01, 0.01), (0.028, 0, -0.025), 0),
    )
    world = scene(upright_with_a_front, yaw=0, robot=robot)
    assert steps(world, "points(red, 90)", moving=True) == ["reorient", "reorient"]


@pytest.mark.parametrize(
    ("shape", "pitch", "plan"), [(ROD, 90, ["place_at"]), (MUG, 180, ["reorient", "place_at"])]
)
def test_restoring_turns_an_object_back_over(shape, pitch, plan):
    assert steps(tipped(scene(shape), "#1", 70, pitch, from_start=False), "restored(all)") == plan


@pytest.mark.parametrize(
    ("shape", "goal", "reason"),
    [
        (ROD, "points(red, left)", "looks the same from every side"),
        (BAR, "upside_down(red)", "looks the same either way up"),
        (CARROT, "upside_down(red)", "looks the same either way up"),
        (SHAPES["cube"], "lying(red)", "looks the same on every side"),
        (SHAPES["prism"], "upside_down(red)", "would not stay upside down"),
        (Shape(Kind.BOX, (0.2, 0.03, 0.02)), "upright(red)", "would not stay upright"),
        (Shape(Kind.BOX, (0.12, 0.09, 0.03)), "upright(red)", "gripped across 90 mm"),
        (Shape(Kind.OTHER, (0.08, 0.04, 0.03)), "upright(red)", "too little is known"),
    ],
)
def test_an_orientation_that_cannot_be_had_is_refused_with_the_reason(shape, goal, reason):
    with pytest.raises(NoPlanError, match=reason):
        steps(scene(shape), goal)


def test_a_tilted_hand_that_feels_for_the_table_keeps_off_a_low_neighbour():
    for gap in range(55, 95, 10):
        low = (piece("green block", at=(0.5 + side * gap / 1000, 0.0), yaw=90) for side in (-1, 1))
        assert steps(scene(ROD, *low), "lying(red) and points(red, front)", moving=True)


def test_a_leaning_object_is_set_on_the_table_before_it_is_turned():
    world = scene(BAR)
    world = replace(world, things={"#1": replace(world["#1"], askew=True)})
    assert steps(world, "upright(red)") == ["place_on", "reorient"]


def test_an_object_still_in_a_tilted_hand_is_stood_up_without_a_new_grasp():
    world = scene(ROD, pitch=90)
    thing, (_, grasp) = world["#1"], tipping(world)
    held = {"#1": replace(thing, presence=Presence.HELD)}
    assert steps(
        replace(world, things=held, grip=thing.solid.pose.inverse() @ grasp.pose), "upright(red)"
    ) == ["reorient"]


@pytest.mark.parametrize(("ahead", "met"), [(-0.1, True), (0.1, False)])
def test_a_tilted_hand_needs_room_on_the_side_that_it_leans_to(ahead, met):
    world = scene(ROD, yaw=0, pitch=90)
    _, grasp = tipping(world)
    x, y = world["#1"].solid.center[:2] + ahead * math.sqrt(2) * grasp.pose.rotation[:2, 2]
    post = piece("blue thing", at=(x, y), shape=Shape(Kind.BOX, (0.03, 0.03, 0.1)))
    zone = {"name": "post", "min": (x - 0.015, y - 0.015, 0), "max": (x + 0.015, y + 0.015, 0.1)}
    crowded = scene(ROD, post, yaw=0, pitch=90, cell=Cell(keep_out=[zone]))
    assert (bool(crowding(crowded, grasp, "#1")), bool(enters_keep_out(crowded, grasp))) == (met, met)


@pytest.mark.parametrize(
    ("shape", "pitch", "vessel"),
    [(SPOON, 0, tray(0.18, 0.18, 0.012, round=True)), (ROD, 90, tray(0.13, 0.11, 0.07))],
    ids=["a thin thing onto a plate", "into a basket too deep for the hand"],
)
def test_things_go_into_shallow_and_deep_trays(shape, pitch, vessel):
    assert steps(scene(shape, vessel, at=(0.4, -0.2), pitch=pitch), "in(red, green)", True) == ["place_in"]


@pytest.mark.parametrize("yaw", [0, 45, 100])
def test_a_long_thing_that_is_put_near_another_is_near_it(yaw):
    other = piece("green cylinder", at=(0.5, 0.2))
    assert steps(scene(CARROT, other, at=(0.45, -0.2), yaw=yaw), "near(red, green)") == ["place_beside"]


def test_nothing_is_stacked_on_a_bottle():
    world = scene(BOTTLE, "blue cube")
    directive = read_directive({"skill": "place_on", "object": "blue", "on": "red"}, SKILLS, world, "tree")
    assert "no flat top" in check(world, directive).reason


@pytest.mark.parametrize("to", ["upright", "left", "-40", "blue cube"])
def test_a_tree_or_a_model_can_ask_for_any_orientation(to):
    world = scene(BAR, "blue cube")
    directive = read_directive({"skill": "reorient", "object": "red", "to": to}, SKILLS, world, "tree")
    after, (relation,) = directive.skill.effect(world, directive), directive.skill.expected(world, directive)
    assert holds(after, relation)
    assert not holds(world, relation)


def test_a_cylinder_is_stood_up_and_laid_back_in_the_simulator():
    thing = scene(ROD, pitch=90)["#1"]
    goal = GoalRequest(goal="upright(red cylinder) then restored(all)")
    done = run(Scene((SceneObject("rod", thing.solid, thing.rgb),)), goal)
    stood, laid = (step.solids["rod"] for step in done.backend.record.steps)
    assert done.outcomes == ["ok", "ok"]
    assert stood.height == pytest.approx(0.08, abs=0.001)
    assert math.dist(laid.center, thing.solid.center) < 0.005


def test_a_body_that_is_only_called_a_mug_is_not_taken_to_be_upright():
    world = scene(replace(MUG, label="", framed=False))
    with pytest.raises(InputError, match="does not look like a mug"):
        bind(parse_goal("upright(red mug)"), world)
    with pytest.raises(InputError, match="does not look like a mug"):
        read_directive({"skill": "reorient", "object": "red mug", "to": "upright"}, SKILLS, world, "tree")


@pytest.mark.parametrize("yaw", [170, 80, -10, -100])
def test_a_mug_with_a_loop_for_a_handle_is_turned_over_whichever_way_that_points(yaw):
    mug = scene(form("mug", (0.085, 0.06, 0.07)), at=(0.45, 0.15), yaw=yaw)
    assert steps(mug, "upside_down(red mug)", moving=True) == ["reorient"] * 2


def test_a_bottle_that_is_laid_down_does_not_roll_on():
    assert run_episode("rearrange-both", 2003, Settings()).success


def test_a_bar_is_not_laid_where_the_wrist_would_back_into_the_base():
    assert run_episode("rearrange-rotation", 5019, Settings()).success
