"""A model that refuses, asks, breaks a prohibition or claims too much."""

import json

import pytest

from prompt_server import completion, prompt_of, serving
from robostream_bt.executive import Executive
from robostream_bt.goals.request import GoalRequest
from robostream_bt.settings import Settings
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import scene_of
from worlds import PANDA, piece, tower

SCENE = scene_of(*tower("red cube", "green cube", at=(0.5, -0.15)), piece("blue cube", at=(0.5, 0.15)))
OPEN_ENDED = {"goal": None}
UNSTACK = {"directive": {"skill": "place_on", "object": "green cube", "on": "table"}}
UNSTACKED = {"directive": {"skill": "done", "holds": "on(green cube, table)"}}


def talk(*replies, say="Surprise me.", operator=None, **settings):
    """The model gives these replies in turn, and the last one from then on."""
    prompts = []

    def answer(request):
        prompts.append(prompt_of(request))
        return completion(json.dumps(replies[min(len(prompts), len(replies)) - 1]))

    with serving(answer) as url:
        executive = Executive(EmbeddedBackend(SCENE, PANDA, 1), Settings(endpoint=url, **settings))
        executive.context.operator = operator and (lambda prompt, withdrawn: operator)
        return executive.achieve(GoalRequest(say=say)), prompts


@pytest.mark.parametrize(
    "replies",
    [
        [{"cannot": "there is no paint here"}],
        [{"review": "", "goal": {"cannot": "there is no paint here"}}],
        [OPEN_ENDED, {"cannot": "there is no paint here"}],
        [{"goal": "on(green cube, table)"}, {"directive": {"cannot": "there is no paint here"}}],
    ],
)
def test_cannot_ends_the_run_with_its_reason_and_search_does_not_stand_in(replies):
    result, _ = talk(*replies, say="Paint the red cube.")
    assert (result.exit_status, result.steps) == (1, [])
    assert result.reason == "the model cannot do this: there is no paint here"


@pytest.mark.parametrize("before", [[], [OPEN_ENDED]])
def test_a_question_with_nobody_there_ends_the_run(before):
    result, _ = talk(*before, {"ask": "Which cube?"})
    assert (result.exit_status, result.reason) == (
        1,
        "the model asks, and nobody is there to answer: Which cube?",
    )


def test_the_operators_answers_go_back_to_the_model():
    result, prompts = talk(
        {"ask": "Which?"}, OPEN_ENDED, {"ask": "Where?"}, UNSTACK, UNSTACKED, operator="the top one"
    )
    assert result.status == "success"
    assert ["the top one" in prompt for prompt in prompts] == [False, True, True, True, True]
    assert '"you asked": "Where?"' in prompts[3]


def test_a_model_that_only_asks_is_stopped():
    result, prompts = talk({"ask": "Why?"}, operator="because")
    assert (len(prompts), result.reason) == (4, "the model still asks after 3 answers: Why?")


def test_what_the_model_says_should_hold_is_checked_and_the_result_says_whose_reading_it_is():
    result, _ = talk(OPEN_ENDED, UNSTACK, UNSTACKED)
    assert (result.status, result.verified, result.read_by) == ("success", "observed", "model")


@pytest.mark.parametrize(
    ("steps", "holds", "cause"),
    [
        ([], None, "unconfirmed"),
        ([UNSTACK], None, "unconfirmed"),
        ([], "on(green cube, red cube)", "was so before any step"),
        ([UNSTACK], "on(blue cube, table)", "was so before any step"),
        ([UNSTACK], "on(green cube, blue cube)", "does not hold"),
    ],
)
def test_its_word_alone_grounds_no_success(steps, holds, cause):
    result, _ = talk(OPEN_ENDED, *steps, {"directive": {"skill": "done", "holds": holds}})
    assert (result.status, result.exit_status, cause in result.reason) == ("failure", 1, True)


@pytest.mark.parametrize(("says", "verified"), [("yes", "operator"), ("no", None)])
def test_an_operator_may_confirm_what_nothing_can_check(says, verified):
    assert talk(OPEN_ENDED, UNSTACK, {"skill": "done"}, operator=says)[0].verified == verified


def test_where_steps_are_approved_so_is_the_models_reading():
    result, _ = talk({"goal": "on(green cube, table)"}, UNSTACK, operator="no", approve=True)
    assert (result.steps, result.reason) == (
        [],
        "the operator did not accept the model's reading of the goal",
    )


@pytest.mark.parametrize("reading", [None, "on(red cube, blue cube)"])
def test_a_prohibition_binds_a_model_that_leaves_it_out_and_search_too(reading):
    result, _ = talk({"goal": reading}, UNSTACK, say="Do something jolly, but never touch the green cube.")
    assert (result.status, result.steps) == ("failure", [])
    assert "green cube is to stay untouched" in result.reason


def test_a_spared_object_that_the_robot_knocks_fails_the_run():
    backend = EmbeddedBackend(SCENE, PANDA, 1)
    executive = Executive(backend)

    def knock(record):
        if record["type"] == "intent" and record["label"].startswith("grip"):
            backend._physics.put("red cube", backend.truth()["red cube"].pose.shifted((0.02, 0, 0)))

    executive.journal.subscribe(knock)
    result = executive.achieve("on(green cube, blue cube) and untouched(red cube)")
    assert (result.status, "red cube was to stay untouched" in result.reason) == ("failure", True)
