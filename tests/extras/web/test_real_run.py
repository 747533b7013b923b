"""The page on real runs in the simulator."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import prompt_server

SCENE = """
format: 1
objects:
  - {name: a, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.50, 0.05]}
  - {name: b, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.45, -0.15]}
"""


@pytest.fixture
def start(tmp_path):
    """Starts a run that waits for approval, and gives its process."""
    (tmp_path / "scene.yaml").write_text(SCENE)
    with ExitStack() as stack:

        def start(*flags, goal="covers(brown cup, blue cube)"):
            command = [sys.executable, "-c", "from robostream_bt.cli.main import main; main()", "run", *flags]
            command += ["--scene", "scene.yaml", "--goal", goal]
            command += ["--approve", "--json", "--out", "run"]
            process = subprocess.Popen(
                command,
                cwd=tmp_path,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick(page, name):
    page.fill("#search", name)
    page.press("#search", "Enter")
    page.fill("#search", "")


def test_an_operator_steers_a_models_run_and_then_looks_back_at_it(page, start, visit, scrub, tmp_path):
    state, banner = page.locator("#state"), page.locator("#banner")
    with prompt_server.serving(prompt_server.Planner()) as endpoint:
        process = start("--endpoint", endpoint)
        visit(tmp_path / "run")
        expect(banner).to_contain_text("cover(blue cube, with=brown cup)")
        pick(page, "RunSkill")
        press(page, "Breakpoint")
        expect(page.locator(".node[data-breakpoint=true] .name")).to_have_text("RunSkill")
        press(page, "yes")
        expect(banner).to_have_text("Paused before RunSkill")
        press(page, "Next")
        expect(banner).to_have_text("Paused before WatchScene")
        press(page, "Step")
        expect(page.locator(".directive .outcome")).to_have_text("ok")
        expect(state).to_have_text("Paused")
        press(page, "Resume")
        expect(state).to_have_text("Success")
    assert json.loads(process.stdout.read())["verified"] == "remembered"

    expect(page.locator("#graph")).to_contain_text("remembered")
    expect(page.locator(".mask[data-presence=hidden], .solid[data-presence=hidden]")).to_have_count(2)
    expect(page.locator("#log")).to_contain_text("blue cube is hidden by brown cup")
    expect(page.locator(".checks [data-mark=SUCCESS]", has_text="reachable")).to_be_visible()
    page.click(".call")
    expect(page.locator("dialog pre").first).to_contain_text("blue cube")
    expect(page.locator("dialog pre").last).to_contain_text('"skill": "cover"')
    page.keyboard.press("Escape")

    page.click(".directive > button")
    expect(page.locator(".directive .outcome")).to_have_text("running")
    expect(page.locator(".mask[data-presence=seen]")).to_have_count(2)
    expect(page.locator("#camera .tag")).to_have_text(["#1", "#2"])
    expect(page.locator("#node dd")).to_contain_text("cover")
    scrub(0.3)
    expect(page.locator("#camera-note")).to_contain_text("glimpse")
    press(page, "To the end")
    expect(page.locator(".solid[data-presence=hidden]")).to_have_count(1)


def test_a_moving_arm_is_paused_and_halted_from_the_page_that_run_serves(page, start, monkeypatch):
    monkeypatch.setenv("ROBOSTREAM_SPEED", "0.05")  # so that the step outlasts the test
    process = start("--realtime", "--web")
    page.goto(next(line.split()[-1] for line in process.stderr if line.startswith("Inspector: ")))
    expect(page.locator("#state")).to_have_text("Waiting for you")
    page.get_by_role("switch").click()
    expect(page.locator(".directive .outcome")).to_have_text("running")
    sent = []
    page.on("request", lambda request: request.post_data and sent.append(request.post_data_json["command"]))
    press(page, "Pause")
    expect(page.locator("#state")).to_have_text("Paused")
    page.locator("[data-command=resume]").dispatch_event("click", {"detail": 2})  # a double click's second
    page.keyboard.press("Enter")
    page.press("#track", "Home")
    press(page, "Back to live")
    press(page, "Halt")
    expect(page.locator("#state")).to_have_text("Halted")
    assert (process.wait(90), sent) == (130, ["pause", "halt"])


def test_a_failure_leads_to_its_node_and_its_explanation(page, start, visit, tmp_path):
    start(goal="in(brown cup, blue cube)")
    visit(tmp_path / "run")
    expect(page.locator("#state")).to_have_text("Failed")
    expect(page.locator("#node h3")).to_have_text(culprit := page.inner_text("#banner .link"))
    press(page, "Ask why")
    expect(page.get_by_role("dialog")).to_contain_text(f"The node that failed is '{culprit}'")
