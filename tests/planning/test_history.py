import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from robostream_bt.catalogue import load_skills
from robostream_bt.consultation.demonstrations import sample
from robostream_bt.goals import bind, parse_goal
from robostream_bt.memory import Event, EventKind
from robostream_bt.models.chat import Evidence
from robostream_bt.perception.names import Names
from robostream_bt.planning.history import History, Interaction, Moment, anchors, narrate
from robostream_bt.planning.prompt import Situation, ask_for_step
from robostream_bt.settings import Settings
from worlds import world_of

WORLD, SKILLS = world_of("red cube", "blue cube"), load_skills()
GOAL = bind(parse_goal("on(red cube, blue cube)"), WORLD)
SETTINGS = Settings(stf_geometry=False)


def run_of(count):
    moments = [Moment(({"after": n},), lambda: Image.new("RGB", (2, 2))) for n in range(count + 1)]
    return [
        Interaction(n, a, {"skill": "wait"}, "ok", None, b) for n, (a, b) in enumerate(pairwise(moments), 1)
    ]


def outline(parts):
    """o for an observation, P for its picture, a step's number, r for its receipt, and gaps in words."""
    rows = [
        row
        for part in parts
        for row in (map(json.loads, part.splitlines()) if isinstance(part, str) else [{}])
    ]
    return " ".join(str(r.get("step") or r.get("gap") or next(iter(r), "P")[0]) for r in rows)


def questions(count, slots):
    history, log = History(), []
    for step in run_of(count):
        history.add(step, anchors(slots, range(1, count + 1)))
        log.append(Event(EventKind.ACTION_DONE, 100.0, (), "action", None, "it is done"))
        past = {"history": history.kept, "steps": range(1, step.number + 1)}
        yield ask_for_step(Situation(WORLD, step.after, {}, log, GOAL, 0, **past), SKILLS, SETTINGS)


@pytest.mark.parametrize(
    ("slots", "steps", "kept"),
    [
        (4, range(1, 21), {1, 6, 11}),
        (4, range(8, 10), {8, 9}),
        (2, range(1, 9), {1}),
        (1, range(1, 9), set()),
    ],
)
def test_anchors_are_evenly_spaced_and_leave_a_slot_for_the_latest(slots, steps, kept):
    assert anchors(slots, steps) == kept


def test_neighbours_share_an_observation_and_what_is_left_out_is_marked():
    steps = run_of(9)
    assert outline(narrate([steps[1], steps[2], steps[6]], range(1, 10))) == (
        "step 1 is not shown o P 2 r o P 3 r o P steps 4 to 6 are not shown "
        "o P 7 r o P steps 8 to 9 are not shown"
    )


def test_the_prompt_stops_growing_over_200_steps():
    asked = list(questions(200, 4))
    assert max(sum(isinstance(part, Image.Image) for part in question.parts) for question in asked) == 8
    assert len({len(question.text) for question in asked[104:]}) == 1
    assert max(len(question.text) for question in asked) == len(asked[-1].text)


def test_the_prompt_up_to_the_last_anchor_never_changes():
    asked = list(questions(40, 4))
    for anchor in (1, 11, 21):
        end = next(n for n, part in enumerate(asked[anchor].parts) if f'"step": {anchor},' in str(part)) + 3
        assert all(q.parts[:end] == asked[anchor].parts[:end] for q in asked[anchor:])
    assert len({question.system for question in asked}) == 1


def test_evidence_stands_within_its_objects_line():
    evidence = {"#2": Evidence(np.zeros((1, 1, 3)), np.ones((1, 1)), 1)}
    text = ask_for_step(
        Situation(WORLD, Moment(()), {}, (), GOAL, 0, evidence=evidence), SKILLS, SETTINGS
    ).text
    rows = [json.loads(line.replace("[evidence]", "1")) for line in text.splitlines() if '"name"' in line]
    assert [row.get("evidence") for row in rows] == [None, 1]


def test_an_object_is_given_with_the_names_that_a_segmenter_found_for_it():
    mug = replace(WORLD["#1"], names=Names(("mug",), ("mug", "bowl"), 900))
    situation = Situation(replace(WORLD, things={**WORLD.things, "#1": mug}), Moment(()), {}, (), GOAL, 0)
    assert '"name": "red cube", "also called": ["mug"]' in ask_for_step(situation, SKILLS, SETTINGS).text


@pytest.mark.parametrize(
    ("length", "pictures", "numbers"),
    [(3, 4, [1, 2, 3]), (3, 3, [1]), (21, 6, [1, 11, 21]), (21, 7, [1, 11, 21]), (1, 2, [1])],
)
def test_a_demonstration_is_sampled_from_end_to_end_within_its_pictures(length, pictures, numbers):
    assert [step.number for step in sample(run_of(length), pictures)] == numbers
