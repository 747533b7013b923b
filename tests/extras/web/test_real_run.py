"""The page on real runs in the simulator."""

import json

from playwright.sync_api import expect

import prompt_server
from runs.support import records
from web.pages import at_each_size, each_viewport, expect_in_reach, pick, press, wait_until

RUN = ("run", "--scene", "scene.yaml", "--out", "run", "--goal")
HIDE = "covers(brown cup, blue cube)"
SCREENED = """
format: 1
objects:
  - {name: screen, shape: box, size: [0.09, 0.12, 0.12], color: purple, at: [0.60, 0.05]}
  - {name: hidden, shape: box, size: [0.03, 0.03, 0.03], color: orange, at: [0.50, 0.055]}
  - {name: target, shape: marker, size: [0.08, 0.08, 0.001], color: green, at: [0.48, -0.18]}
"""


def test_an_operator_steers_a_models_run_and_then_looks_back_at_it(page, robostream, visit, scrub, tmp_path):
    state, banner = page.locator("#state"), page.locator("#banner")
    with prompt_server.serving(prompt_server.Planner()) as endpoint:
        process = robostream(*RUN, HIDE, "--approve", "--endpoint", endpoint)
        visit(tmp_path / "run")
        expect(page.locator("#question")).to_contain_text("cover(blue cube, with=brown cup)")
        pick(page, "RunSkill")
        press(page, "Break here")
        expect(page.locator(".node[data-breakpoint=true] .name")).to_have_text("RunSkill")
        press(page, "yes")
        expect(banner).to_have_text("Paused before RunSkill")
        for _ in each_viewport(page):
            page.click("#show-breakpoints")
            expect(page.locator("#breakpoints .link")).to_have_text(["RunSkill"])
            expect(page.locator("#breakpoints .link")).to_be_in_viewport()
        press(page, "Clear the breakpoint on RunSkill")
        expect(page.locator("#breakpoints li")).to_have_count(0)
        page.click("#show-node")
        page.get_by_role("button", name="Next", exact=True).dblclick()
        expect(banner).to_have_text("Paused before WatchScene")
        press(page, "Step")
        expect(page.locator(".directive .outcome")).to_have_text("ok")
        expect(state).to_have_text("Paused")
        press(page, "Resume")
        expect(state).to_have_text("Success")
    assert process.wait() == 0
    assert json.loads((tmp_path / "run/result.json").read_text())["verified"] == "remembered"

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
    page.fill("#search", "Act")
    for _ in each_viewport(page):
        page.locator(".node[data-kind=SubTree] .name").get_by_text("Act", exact=True).first.click()
        expect(page.locator("#node dd")).to_have_text("cover(blue cube, with=brown cup)")
    expect(page.locator(".solid[data-presence=hidden]")).to_have_count(1)


@at_each_size
def test_a_moving_arm_is_paused_halted_and_resumed_from_the_page(
    page, serve, commands, monkeypatch, tmp_path
):
    monkeypatch.setenv("ROBOSTREAM_SPEED", "0.05")  # so that the step outlasts the test
    process, state = serve(*RUN, HIDE, "--paused", "--realtime", "--web"), page.locator("#state")
    press(page, "Resume")
    expect(page.locator(".directive .outcome")).to_have_text("running")
    page.get_by_role("button", name="Pause").dblclick(delay=150)
    expect(state).to_have_text("Paused")
    page.keyboard.press("Enter")
    page.locator("[data-command=resume]").dispatch_event("click", {"detail": 2})  # a double click's second
    page.press("#track", "Home")
    press(page, "Back to live")
    press(page, "Halt")
    expect(state).to_have_text("Halted")
    assert commands == ["resume", "pause", "pause", "pause", "halt"]

    page.get_by_role("button", name="Resume the run").dblclick()
    expect(state).to_have_text("Paused")
    moved = len(records(tmp_path / "run", "intent"))
    assert records(tmp_path / "run", "intent")[-1]["n"] < records(tmp_path / "run", "resume")[0]["n"]
    press(page, "Resume")
    wait_until(page, lambda: len(records(tmp_path / "run", "intent")) > moved)
    press(page, "Halt")
    expect(page.get_by_role("button", name="Resume the run")).to_be_visible()
    page.goto("about:blank")
    assert (process.wait(90), len(records(tmp_path / "run", "resume"))) == (130, 1)


@at_each_size
def test_a_no_brings_another_way_and_then_says_that_there_is_none(page, robostream, serve, tmp_path):
    robostream(*RUN, "left_of(blue cube, brown cup)", "--approve")
    wait_until(page, (tmp_path / "run/commands").exists)
    serve("inspect", "run", "--port", "0")
    question, destination = page.locator("#question"), page.locator("#camera .destination")
    expect(question.locator(".checks")).to_contain_text("collision-free motion")
    for drawn in (".mask[data-moved=true]", ".destination", ".carry", "path.grasp"):
        expect(page.locator(f"#camera {drawn}")).to_be_in_viewport()
    expect(page.locator("#sketch .carry")).to_be_attached()
    expect_in_reach(page, "yes", "no", "Halt")
    first = destination.get_attribute("d")

    press(page, "Previous event")
    expect(page.get_by_role("button", name="yes", exact=True)).to_be_disabled()  # it is not the picture
    press(page, "Back to live, to see it")
    press(page, "Pause")
    expect(page.locator("#state")).to_have_text("Paused")
    press(page, "no")
    expect(question).to_contain_text("counts when the run goes on")
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).not_to_be_checked()
    press(page, "Resume")
    expect(question).to_contain_text("at another spot")
    expect(destination).not_to_have_attribute("d", first)
    press(page, "no")
    expect(question).to_contain_text("with another grasp")
    press(page, "no")
    expect(page.locator("#banner")).to_contain_text("no other step leads to the goal")
    assert records(tmp_path / "run", "intent") == []

    press(page, "Resume the run")  # which 'inspect' does in its own process
    expect(page.locator("#state")).to_have_text("Paused")


def test_a_node_that_raises_shows_as_failed_and_leads_to_its_explanation(page, robostream, visit, tmp_path):
    nodes = '<Script code="part := \'cube\'"/><PlaceOn object="blue {part}" on="purple {part}"/>'
    tree = f'<root BTCPP_format="4"><BehaviorTree ID="Job"><Sequence>{nodes}</Sequence></BehaviorTree></root>'
    (tmp_path / "job.xml").write_text(tree)
    robostream("run", "job.xml", "--scene", "scene.yaml", "--out", "run")
    visit(tmp_path / "run")
    expect(page.locator("#state")).to_have_text("Failed")
    expect(page.locator("#node h3")).to_have_text("Propose")
    for _ in each_viewport(page):
        expect(page.locator("#node .summary")).to_contain_text("failed at")
        expect(page.locator("#node .summary")).to_be_in_viewport()
    expect(page.locator("#node dd")).to_have_text(["not set", "blue cube", "purple cube"])
    expect(page.locator("#tree .icon.HALTED")).to_have_count(0)
    press(page, "Ask why")
    expect(page.get_by_role("dialog")).to_contain_text("purple cube")


@at_each_size
def test_each_camera_and_the_unknown_space_are_shown(page, robostream, visit, tmp_path):
    (tmp_path / "scene.yaml").write_text(SCREENED)
    robostream(*RUN, "on(orange cube, green marker)", "--approve")
    visit(tmp_path / "run")
    expect(page.locator("#question")).to_contain_text("look at purple block")
    expect(page.locator("#camera .route")).to_be_attached()
    unknown = page.locator("#sketch .unknown")
    before = unknown.get_attribute("d")
    page.locator("#sketch").drag_to(page.locator("#sketch"), target_position={"x": 20, "y": 20})
    expect(unknown).not_to_have_attribute("d", before)
    press(page, "Front")
    expect(unknown).to_have_attribute("d", before)
    press(page, "Unknown space")
    expect(unknown).to_have_count(0)
    page.click("#show-findings")
    expect(page.locator("#findings [data-tone=odd]").first).to_contain_text("purple block")

    press(page, "wrist")
    expect(page.locator("#camera-note")).to_have_text("frame at 0:00.0")
    expect(page.locator("#camera .mask")).to_have_count(0)  # memory has not taken that one in
    press(page, "yes")
    expect(page.locator("#question")).to_contain_text("Carry out place(orange cube")
    expect(page.get_by_role("button", name="fixed")).to_have_attribute("aria-pressed", "true")
    fixed = page.inner_text("#camera-note")
    press(page, "wrist")
    expect(page.locator("#camera-note")).not_to_have_text(fixed)
    expect(page.locator("#camera .mask", has_text="orange cube")).to_be_visible()
