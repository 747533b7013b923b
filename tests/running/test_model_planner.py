import json

import pytest

from fallible_model import follow
from prompt_server import Planner, completion, prompt_of, serving
from robostream_bt.settings import Settings
from scenes import run, scene_of
from worlds import tower

SCENE = scene_of(*tower("red cube", "green cube"), "blue cube")
GOAL = "on(blue cube, red cube)"
BURIED = json.dumps({"skill": "place_on", "object": "red cube", "on": "blue cube"})


def run_with(answer, scene=SCENE, goal=GOAL, **settings):
    prompts = []
    with serving(lambda request: prompts.append(prompt_of(request)) or answer(request)) as url:
        return run(scene, goal, Settings(endpoint=url, **settings)), prompts


def test_the_prompt_holds_all_that_a_planner_needs_even_for_what_is_hidden():
    goal = "covers(brown cup, red cube) then on(red cube, blue cube)"
    done, prompts = run_with(Planner(), scene_of("red cube", "blue cube", "brown cup"), goal, fallback=False)
    assert done.fault(goal) is None
    assert ([step.source for step in done.result.steps], done.result.model_calls) == (["endpoint"] * 3, 3)
    assert '"state": "hidden"' in prompts[1]
    assert '"cause": "action 1"' in prompts[1]
    assert '"centroid"' in prompts[1]


def test_refusals_go_back_to_the_model_and_then_search_takes_the_step_and_says_so():
    done, prompts = run_with(
        lambda _: completion(BURIED),
        scene_of(*tower("red cube", "green cube"), "blue cube"),
        "on(green cube, blue cube)",
        max_refusals=2,
    )
    assert "green cube rests on red cube" in prompts[1]
    assert [(refused.source, refused.precondition) for refused in done.result.refused] == [
        ("endpoint", "clear")
    ] * 2
    assert [(step.source, step.outcome) for step in done.result.steps] == [("search", "ok")]
    assert "search takes step 1: the model was refused 2 times" in done.notices()[-1]


@pytest.mark.parametrize("reply", [BURIED, "I would rather not."])
def test_without_fallback_a_refused_model_fails_the_run_and_nothing_moves(reply):
    done, _ = run_with(lambda _: completion(reply), fallback=False)
    assert (done.result.exit_status, done.result.steps, done.result.model_calls) == (1, [], 4)
    assert "search may not stand in" in done.result.reason


def test_search_takes_over_from_a_model_that_makes_no_progress():
    idle = json.dumps({"skill": "place_on", "object": "blue cube", "on": "table"})
    done, _ = run_with(lambda _: completion(idle), goal="on(green cube, blue cube)", patience=2)
    assert [step.source for step in done.result.steps] == ["endpoint", "endpoint", "search"]
    assert "no nearer" in done.notices()[-1]


@pytest.mark.parametrize(("fallback", "exit_status"), [(True, 0), (False, 3)])
def test_a_server_that_fails_is_stood_in_for_or_reported(fallback, exit_status):
    busy = (503, {"Retry-After": "0"}, b"busy")
    done, _ = run_with(lambda _: busy, goal="on(green cube, blue cube)", fallback=fallback)
    assert done.result.exit_status == exit_status
    assert "503" in " ".join([*done.notices(), done.result.reason or ""])


@pytest.mark.parametrize(
    ("off", "gone", "kept"),
    [("stf_geometry", '"centroid"', "# Causal log"), ("cstg", "# Causal log", '"centroid"')],
)
def test_an_ablation_takes_its_part_out_of_the_prompt(off, gone, kept):
    _, prompts = run_with(lambda _: completion(""), fallback=False, max_refusals=1, **{off: False})
    assert (gone in prompts[0], kept in prompts[0]) == (False, True)


def test_a_model_that_is_often_wrong_has_its_right_steps_run_and_its_illegal_ones_refused():
    counts = follow("hide-and-restore", seed=1)
    assert counts["hide-and-restore: successes"] == 1
    assert counts["right: executed"] > 0 == counts["right: refused"]
    assert counts["illegal: refused"] > 0 == counts["illegal: executed"]
