import random
from dataclasses import replace

import pytest

from robostream_bt.catalogue import load_skills
from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals import bind, parse_goal
from robostream_bt.planning import NoPlanError, check, find_plan
from robostream_bt.relations import holds
from towers import fewest_moves, problem, random_towers
from worlds import piece, tower, world_of

SKILLS = load_skills()


def steps(world, goal, **options):
    """The plan in words, after checking that each step is legal and each stage is reached."""
    stages = bind(parse_goal(goal), world).stages
    plan, written = find_plan(world, stages, SKILLS, **options), []
    for stage in stages:
        world = replace(world, intent=stage)
        while not all(holds(world, relation) for relation in stage):
            directive = plan.pop(0)
            assert check(world, directive) is None
            written.append(directive.text(world))
            world = directive.skill.effect(world, directive)
    assert plan == []
    return written


def test_a_goal_that_holds_needs_no_step():
    assert steps(world_of(*tower("red cube", "blue cube")), "on(blue cube, red cube)") == []


def test_the_unstated_steps_of_hiding_and_restoring_are_found():
    world = world_of(*tower("blue cube", "green cube", "red cube"), "brown cup")
    assert steps(world, "covers(brown cup, blue cube) then restored(all)") == [
        "place(red cube, on=table)",
        "place(green cube, on=table)",
        "cover(blue cube, with=brown cup)",
        "place(brown cup, at=start)",
        "place(green cube, at=start)",
        "place(red cube, at=start)",
    ]


def test_a_hidden_object_is_uncovered_when_it_is_needed():
    world = world_of(piece("red cube", at=(0.5, 0)), piece("brown cup", at=(0.5, 0)), "blue cube")
    assert steps(world, "on(red cube, blue cube)") == ["uncover(red cube)", "place(red cube, on=blue cube)"]


def test_nothing_is_built_on_a_block_that_has_to_make_way():
    world = world_of(*tower("red cube", "green cube"), "blue cube", "yellow cube")
    assert len(steps(world, "on(blue cube, green cube) and on(yellow cube, red cube)")) == 3


@pytest.mark.parametrize("seed", range(25))
def test_tower_rearrangements_take_the_fewest_possible_moves(seed):
    dice = random.Random(seed)
    start, end = (random_towers(dice, 4 + seed % 5) for _ in range(2))
    assert len(find_plan(*problem(start, end), SKILLS)) == fewest_moves(start, end)


def test_piers_that_are_too_far_apart_are_brought_together_before_anything_is_built_on_them():
    world = world_of("red cube", "green cube", "blue cube", "yellow cube", "white bar")
    columns = "on(green cube, red cube) and on(yellow cube, blue cube)"
    plan = steps(world, f"{columns} and bridges(white bar, green cube, yellow cube)")
    assert len(plan) == 4
    assert "place(blue cube, side=near, of=red cube)" in plan


def test_a_bridge_is_taken_apart_from_the_top():
    piers = piece("red cube", at=(0.5, -0.04)), piece("blue cube", at=(0.5, 0.04))
    world = world_of(
        *piers, piece("white bar", on="red cube", at=(0.5, 0), yaw=90), ("green prism", "white bar")
    )
    assert steps(world, "on(red cube, blue cube)")[:2] == [
        "place(green prism, on=table)",
        "place(white bar, on=table)",
    ]


def test_a_tray_is_packed_so_that_all_fit():
    tray = piece("yellow tray", shape=Shape(Kind.TRAY, (0.14, 0.14, 0.025)))
    cubes = ["red cube", "green cube", "blue cube", "pink cube"]
    assert len(steps(world_of(tray, *cubes), " and ".join(f"in({cube}, tray)" for cube in cubes))) == 4


def test_a_neighbour_is_moved_to_make_room_for_the_cup():
    world = world_of(piece("red cube", at=(0.5, 0)), piece("blue cube", at=(0.5, 0.045)), "brown cup")
    assert steps(world, "covers(cup, red cube)") == [
        "place(blue cube, on=table)",
        "cover(red cube, with=brown cup)",
    ]


def test_a_barred_step_is_not_the_first():
    world = world_of("red cube", "blue cube", "green cube", "pink cube")
    goal = "on(red cube, blue cube) and on(green cube, pink cube)"
    first = find_plan(world, bind(parse_goal(goal), world).stages, SKILLS)[0]
    assert steps(world, goal, barred=frozenset([first]))[0] == "place(green cube, on=pink cube)"


def test_an_earlier_plan_is_kept_only_while_it_works_and_is_as_short():
    world = world_of("red cube", "blue cube", "green cube", "pink cube")
    stages = bind(parse_goal("on(red cube, blue cube) and on(green cube, pink cube)"), world).stages
    plan = find_plan(world, stages, SKILLS)
    assert find_plan(world, stages, SKILLS, earlier=plan[::-1]) == plan[::-1]
    assert find_plan(world, stages, SKILLS, earlier=plan[1:]) == plan


def test_an_earlier_plan_is_dropped_if_it_moves_an_object_that_memory_has_given_up():
    world = world_of("red cube", "blue cube")
    stages = bind(parse_goal("on(red cube, blue cube)"), world).stages
    (step,) = find_plan(world, stages, SKILLS)
    assert find_plan(world, stages, SKILLS, earlier=[replace(step, values=("#9", *step.values[1:]))]) == [
        step
    ]


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ("on(red cube, green prism)", "green prism has no flat top"),
        ("on(red cube, blue cube) then covers(brown cup, white bar)", "white bar is 125 mm across"),
        ("on(red cube, blue cube) and on(green prism, blue cube)", "hold together"),
        ("on(yellow tray, blue cube)", "90 mm across"),
        ("upside_down(white bar)", "looks the same either way up"),
    ],
)
def test_an_impossible_goal_ends_with_its_reason(goal, reason):
    with pytest.raises(NoPlanError, match=reason):
        steps(world_of("red cube", "blue cube", "green prism", "white bar", "brown cup", "yellow tray"), goal)
