"""Every sentence of sentences.txt is read as the goal beside it, and the search planner reaches that goal.

``[name]`` chooses a scene. After ``=>`` come stages joined by ``>``, each of relations joined by ``&``, where
``+`` stands for those of the stage before. Or else ``refused:`` gives words that a NotUnderstoodError must
hold, or ``wrong:`` words of an InputError that is no matter for a model.
"""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from kitchen import KITCHEN, MUG, kitchen
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Shape
from robostream_bt.goals.instructions import read_sentence
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.memory import START, Relation
from robostream_bt.planning import find_plan
from robostream_bt.relations import holds
from robostream_bt.robot import Cell
from robostream_skills import SKILLS
from worlds import piece, tower, world_of


def cube(side):
    return Shape(Kind.BOX, (side, side, side))


# As the camera sees them, a cup is a cylinder and a box is a cube. Each object has a short name for the file.
SCENES = {
    "loose": {
        "red": piece("red cube", at=(0.52, -0.2)),
        "green": piece("green cube", at=(0.52, -0.06)),
        "blue": piece("blue cube", at=(0.52, 0.06)),
        "yellow": piece("yellow cube", at=(0.52, 0.2)),
        "tray": piece("white tray", at=(0.39, -0.2)),
        "marker": piece("green marker", at=(0.39, 0.05)),
        "cup": piece("brown cylinder", at=(0.64, 0.0), shape=Shape(Kind.CYLINDER, (0.07, 0.07, 0.07))),
    },
    "tower": {
        **dict(zip(("blue", "green", "red"), tower("blue cube", "green cube", "red cube"), strict=True)),
        "marker": piece("green marker", at=(0.45, 0.0)),
        "tray": piece("white tray", at=(0.42, -0.2)),
        "box": piece("brown cube", at=(0.62, 0.2), shape=cube(0.06)),
    },
    "trays": {
        **dict(zip(("red", "green", "blue"), tower("red cube", "green cube", "blue cube"), strict=True)),
        **{f"{color} tray": piece(f"{color} tray") for color in ("red", "green", "blue")},
        "marker": piece("green marker", at=(0.42, 0.0)),
    },
    "piers": {
        "red": piece("red cube", at=(0.45, -0.04)),
        "blue": piece("blue cube", at=(0.45, 0.04)),
        "green": piece("green cube"),
        "yellow": piece("yellow cube"),
        "bar": piece("white bar"),
        "prism": piece("purple prism"),
    },
    "twins": {name: piece("red cube") for name in ("one", "two", "three", "four")},
    "mixed": {
        "small": piece("red cube", shape=cube(0.03)),
        "large": piece("red cube", shape=cube(0.05)),
        "cylinder": piece("purple cylinder", shape=Shape(Kind.CYLINDER, (0.04, 0.04, 0.06))),
        "blue": piece("blue cube"),
        "green": piece("green cube", on="blue cube"),
        "tray": piece("white tray"),
        "yellow": piece("yellow cube", on="white tray"),
    },
}
CELL = Cell.model_validate({"places": [{"name": "slot 3", "at": [0.4, 0.2]}]})
WORLDS = {name: world_of(*pieces.values(), cell=CELL) for name, pieces in SCENES.items()}
SCENES["kitchen"], WORLDS["kitchen"] = KITCHEN, kitchen()


def cases(*prefixes):
    for line in Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            scene = line.strip("[]")
        elif " => " in line:
            sentence, expected = line.split(" => ")
            kind, _, rest = expected.rpartition(": ")
            if kind in prefixes:
                yield pytest.param(scene, sentence, rest, id=sentence[:70])


@cache
def goal_of(scene, sentence):
    return read_sentence(sentence, WORLDS[scene])


def expected_stages(scene, text):
    world = WORLDS[scene]
    ids = dict(zip(SCENES[scene], world.things, strict=True))
    ids |= {f"place of {name}": f"place of {world[id].name}" for name, id in ids.items()}
    stages = [set()]
    for part in text.split(" > "):
        stage = set(stages[-1]) if part.startswith("+") else set()
        for relation, names in re.findall(r"(\w+)\(([^)]*)\)", part):
            arguments = tuple(ids.get(name, name) for name in names.split(", "))
            if relation == "restored" and len(arguments) == 1:
                stage |= {
                    Relation(relation, (id, START)) for id in (world.things if names == "all" else arguments)
                }
            else:
                stage.add(Relation(relation, arguments))
        stages.append(stage)
    return stages[1:]


def prepared(world, goal):
    """The world as memory makes it once it has been told the goal."""
    things = dict(world.things)
    for id in goal.hollow:
        solid = things[id].solid
        things[id] = replace(things[id], solid=replace(solid, shape=replace(solid.shape, kind=Kind.CUP)))
    return replace(world, things=things, snapshots={**world.snapshots, **goal.snapshots})


@pytest.mark.parametrize(("scene", "sentence", "expected"), list(cases("")))
def test_a_sentence_is_read_as_its_goal(scene, sentence, expected):
    goal = goal_of(scene, sentence)
    assert [set(stage) for stage in goal.stages] == expected_stages(scene, expected), goal.text(WORLDS[scene])


ROOMY = [case for case in cases("") if case.values[0] != "kitchen"]
DIFFERENT_GOALS = list({(case.values[0], case.values[2]): case for case in ROOMY}.values())


@pytest.mark.parametrize(("scene", "sentence", "expected"), DIFFERENT_GOALS)
def test_a_plan_reaches_every_stage(scene, sentence, expected):
    goal = goal_of(scene, sentence)
    world = prepared(WORLDS[scene], goal)
    for stage in goal.stages:
        world = replace(world, intent=stage)
        for directive in find_plan(world, [stage], {skill.name: skill for skill in SKILLS}):
            world = directive.skill.effect(world, directive)
        assert all(holds(world, relation) for relation in stage)


@pytest.mark.parametrize(("scene", "sentence", "words"), list(cases("refused")))
def test_what_is_not_understood_is_refused_by_name(scene, sentence, words):
    with pytest.raises(NotUnderstoodError, match=re.escape(words)):
        read_sentence(sentence, WORLDS[scene])


@pytest.mark.parametrize(("scene", "sentence", "words"), list(cases("wrong")))
def test_a_sentence_that_does_not_fit_the_scene_is_the_users_to_mend(scene, sentence, words):
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        read_sentence(sentence, WORLDS[scene])
    assert not isinstance(caught.value, NotUnderstoodError)


def test_a_body_that_is_a_mug_only_by_the_users_word_has_no_handle_to_aim():
    world = world_of(piece("red object", shape=replace(MUG, label="", framed=False)))
    with pytest.raises(InputError, match="does not look like a mug"):
        read_sentence("Turn the red mug to point left", world)
