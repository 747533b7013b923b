import pytest

from robostream_bt.goals import bind, parse_goal
from robostream_bt.memory import Relation
from robostream_bt.planning import find_plan
from robostream_bt.relations import holds
from robostream_skills import SKILLS
from worlds import piece, world_of

BETWEEN = Relation("between", ("#3", "#1", "#2"))


def scene(at, *others):
    ends = piece("red cube", at=(0.45, -0.1)), piece("blue cube", at=(0.55, 0.1))
    return world_of(*ends, piece("green cube", at=at), *others)


@pytest.mark.parametrize(
    ("at", "expected"), [((0.5, 0.0), True), ((0.53, 0.0), True), ((0.6, -0.03), False), ((0.6, 0.2), False)]
)
def test_between_is_near_the_line_that_joins_two_objects_and_not_beyond_them(at, expected):
    assert holds(scene(at), BETWEEN) is expected


@pytest.mark.parametrize("others", [(), (piece("yellow cube", at=(0.5, 0.0)),)], ids=["free", "taken"])
def test_a_plan_puts_an_object_between_two_others(others):
    world = scene((0.4, 0.22), *others)
    goal = bind(parse_goal("between(green cube, red cube, blue cube)"), world)
    for directive in find_plan(world, goal.stages, {skill.name: skill for skill in SKILLS}):
        world = directive.skill.effect(world, directive)
    assert holds(world, BETWEEN)
