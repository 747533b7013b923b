"""The page of a session, at which the operator gives the instructions."""

import json

from playwright.sync_api import expect

from prompt_server import completion, prompt_of, serving
from robostream_bt import replay
from runs.support import records
from web.pages import at_each_size, expect_in_reach, press

SHELL = ("shell", "--web", "--scene", "scene.yaml", "--out", "run")
TWO_CUBES = """
format: 1
objects:
  - {name: a, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.50, 0.08]}
  - {name: b, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.50, -0.05]}
  - {name: c, shape: tray, size: [0.12, 0.12, 0.015], color: green, at: [0.45, -0.2]}
"""


def say(page, line=""):
    expect(page.locator("#say")).to_be_enabled()
    page.locator("#line").press_sequentially(line)
    page.press("#line", "Enter")


def point_at(page, name):
    page.locator("#camera .mask", has_text=name).click()


@at_each_size
def test_an_operator_points_agrees_to_the_reading_and_teaches_a_name(page, serve, tmp_path):
    (tmp_path / "scene.yaml").write_text(TWO_CUBES)
    process, question, banner = serve(*SHELL), page.locator("#question"), page.locator("#banner")
    say(page, "put the cube in the tray")
    expect(question).to_contain_text("Which object is 'cube'?")
    expect(question.get_by_role("button", name="red cube")).to_be_enabled()
    point_at(page, "red cube")
    expect(question).to_contain_text("Is the goal in(red cube, green tray)?")
    expect_in_reach(page, "yes", "no", "Halt")
    press(page, "no")
    expect(banner).to_contain_text("did not accept this reading")
    assert records(tmp_path / "run", "intent") == []

    point_at(page, "blue cube")
    page.fill("#name", "spare fuse")
    press(page, "Teach")
    expect(banner).to_contain_text("is now 'spare fuse'")
    expect(page.locator("#graph")).to_contain_text("spare fuse")
    assert list(json.loads((tmp_path / "robostream.taught.json").read_text())["objects"]) == ["spare fuse"]

    page.fill("#line", "put the spare fuse on")
    point_at(page, "red cube")
    say(page)
    expect(question).to_contain_text("Is the goal on(spare fuse, red cube)?")
    press(page, "yes")
    expect(banner).to_contain_text("Success in 1 step")
    say(page, "what is on the red cube?")
    expect(banner.locator(".reply")).to_contain_text("spare fuse")
    say(page, "quit")
    assert (process.wait(90), replay(tmp_path / "run").identical) == (0, True)


@at_each_size
def test_a_models_question_is_answered_in_words_and_a_halt_ends_only_its_run(page, serve):
    prompts = []

    def model(request):
        prompts.append(prompt_of(request))
        reply = {"goal": "covers(brown cup, blue cube)"} if prompts[1:] else {"ask": "Which one is precious?"}
        return completion(json.dumps(reply))

    with serving(model) as endpoint:
        serve(*SHELL, "--endpoint", endpoint)
        say(page, "Keep my treasure safe from prying eyes.")
        expect(page.locator("#question")).to_contain_text("The model asks: Which one is precious?")
        page.get_by_label("Your answer").fill("it is")
        point_at(page, "blue cube")
        answer = page.get_by_label("Your answer").input_value().strip()
        press(page, "Answer")
        expect(page.locator("#question")).to_contain_text("Is the goal covers(brown cup, blue cube)?")
    assert answer.startswith("it is #")
    assert answer in prompts[1]
    press(page, "Halt")
    expect(page.locator("#banner")).to_contain_text("To go on")
    say(page, "run other.xml")
    expect(page.locator("#banner")).to_contain_text("only from the session's own terminal")
