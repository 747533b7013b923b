"""The page on journals that are written by hand."""

import re
from contextlib import closing
from urllib.parse import urlsplit

from playwright.sync_api import expect

from robostream_bt.inspector.web import serving
from robostream_bt.runs.control import Control
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.remote import CommandFile
from web.pages import at_each_size, expect_in_reach, press
from web.support import SUCCESS, Recording, node

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>&amp;'
CAMERA = [1.08, 0, 0.66, -0.65, -0.65, 0.276, 0.276]


def thing(id, name, **fields):
    solid = {"shape": "box", "size": [0.04] * 3, "round": False, "pose": [0.5, 0, 0.02, 0, 0, 0, 1]}
    place = {"presence": "seen", "where": "on the table", "supports": ["table"], "cover": None}
    return {"id": id, "name": name, "rgb": [200, 40, 40], "label": 0} | solid | place | fields


def step(recording, number, outcome, **fields):
    usual = {"directive": f"move {number}", "source": "search", "reason": None, "checks": []}
    recording.write("step", number=number, outcome=outcome, **usual | fields)


def event(recording, text, subject=None, source="outside"):
    recording.write("event", event={"kind": "appeared", "text": text, "source": source, "subject": subject})


def test_markup_stays_text_wherever_it_is_shown(page, visit, tmp_path):
    ports = {"name": MARKUP, "ports": {MARKUP: "{key}"}, "keys": {MARKUP: ["", MARKUP]}}
    recording = Recording(tmp_path, [node(MARKUP, 0, **ports)])
    recording.write("goal", text=MARKUP)
    recording.write("board", scope="", key=MARKUP, value=MARKUP)
    recording.write(
        "scene", frame="frames/00001", camera=CAMERA, things=[thing(MARKUP, MARKUP, where=MARKUP)]
    )
    recording.write("inbox", signals={MARKUP: {"problem": MARKUP}})
    unknown = {"text": MARKUP, "holds": None, "why": MARKUP}
    recording.write("findings", stage=1, stages=1, relations=[unknown], doubts=[])
    recording.write("model", system=MARKUP, prompt=MARKUP, reply=MARKUP)
    step(recording, 1, "running", directive=MARKUP, source="endpoint", checks=[{"name": MARKUP, "ok": True}])
    event(recording, MARKUP, source=MARKUP)
    recording.status(MARKUP, "FAILURE", MARKUP)
    recording.write("end", result=SUCCESS | {"status": "failure", "reason": MARKUP}, node=MARKUP)
    visit(tmp_path)
    page.click("#show-board")
    page.click(".call")
    places = "#goal, #banner, #tree .name, #tree .remark, #node h3, #node dd, #board dd, #graph, #sketch text"
    for place in [
        *places.split(", "),
        "#log",
        "#signals",
        "#findings",
        ".checks",
        ".call",
        "#dialog-body > :last-child",
    ]:
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("body script, img[src=x], main b, dialog b, #banner b")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_tree_of_500_nodes_shows_its_running_branch_and_is_searched_and_walked_by_keys(
    page, visit, tmp_path
):
    nodes = [node("root", 0, "Control")]
    for branch in range(50):
        nodes.append(node(f"root/part {branch}", 1, "SubTree"))
        nodes += [node(f"root/part {branch}/leaf {branch}.{leaf}", 2) for leaf in range(9)]
    recording = Recording(tmp_path, nodes)
    for path in ("root", "root/part 44", "root/part 44/leaf 44.7"):
        recording.status(path, "RUNNING")
    visit(tmp_path)
    rows, selected = page.locator(".node:visible"), page.locator(".node[aria-selected=true] .name")
    expect(rows).to_have_count(1 + 50 + 9)
    expect(page.locator("#tree").get_by_text("leaf 44.7")).to_be_in_viewport()

    page.keyboard.press("/")
    page.keyboard.type("LEAF 20.3")
    expect(rows.locator(".name")).to_have_text(["root", "part 20", "leaf 20.3"])
    page.keyboard.press("Enter")
    page.fill("#search", "")
    expect(selected).to_be_in_viewport()
    for key in ("ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowDown"):
        page.press("#tree", key)
    expect(selected).to_have_text("part 21")
    expect(rows).to_have_count(1 + 50 + 9)


def test_a_run_of_1000_steps_scrubs_with_few_rows_on_the_page(page, visit, scrub, tmp_path):
    recording = Recording(tmp_path)
    for number in range(1, 1001):
        step(recording, number, "running")
        recording.status("root/leaf", "RUNNING", f"doing {number}")
        recording.tick += 200
        event(recording, f"effect {number}")
        step(recording, number, "ok")
        recording.tick += 1
    recording.write("end", result=SUCCESS)
    visit(tmp_path)
    current = page.locator(".directive.current .number")
    expect(current).to_have_text("1000")
    scrub(0.3)
    expect(current).to_have_text(re.compile(r"^(29|30)\d$"))
    number = int(current.inner_text())
    expect(page.locator("#node .feedback")).to_have_text(f"doing {number}")
    page.keyboard.press("PageDown")
    expect(current).to_have_text(str(number + 1))
    expect(page.locator(".entry.current .text")).to_have_text(f"effect {number}")
    expect(page.locator(".entry.current")).to_be_in_viewport()
    assert page.locator(".entry, .directive").count() < 300

    page.hover("#log")
    for _ in range(200):
        if page.get_by_text(f"effect {number - 100}", exact=True).count():
            break
        page.mouse.wheel(0, -600)
    expect(page.get_by_text(f"effect {number - 100}", exact=True)).to_be_attached()


def test_picking_an_object_shows_only_its_events(page, visit, tmp_path):
    recording = Recording(tmp_path)
    things = [thing("#1", "red cube"), thing("#2", "blue cube")]
    recording.write("scene", frame="frames/00001", camera=CAMERA, things=things)
    recording.write("hand", holds="#2")
    recording.write("dropped", frames=["frames/00001"])
    event(recording, "of red", "#1")
    event(recording, "of blue", "#2")
    visit(tmp_path)
    expect(page.locator("#camera-empty")).to_contain_text("disk quota")
    expect(page.locator("#graph h3")).to_have_text(["In the gripper", "Table"])
    page.click("#sketch .solid")
    expect(page.locator(".entry .text")).to_have_text(["of red"])


def test_a_body_is_drawn_piece_by_piece_and_listed_with_its_state(page, visit, tmp_path):
    piece = {"shape": "box", "size": [0.02] * 3, "round": False}
    pieces = [piece | {"pose": [x, 0, 0, 0, 0, 0, 1]} for x in (-0.02, 0, 0.02)]
    body = thing("#1", "red carrot", shape="other", pieces=pieces, state=["lying", "pointing left"])
    Recording(tmp_path).write("scene", frame="frames/00001", camera=CAMERA, things=[body])
    visit(tmp_path)
    expect(page.locator("#sketch .solid .rim")).to_have_count(3)
    expect(page.locator("#graph .note")).to_have_text(["lying, pointing left"])


@at_each_size
def test_the_page_outlives_its_server_and_catches_up_with_the_next(page, tmp_path):
    journal = Journal(tmp_path)
    with serving(tmp_path, port=0) as url:
        page.goto(url)
        expect(page.locator("#state")).to_have_text("Waiting for the run")
        journal.write("start")
        journal.write("notice", text="before")
        expect(page.locator("#state")).to_have_text("Running")
        assert "token" not in page.url
    expect(page.locator("#state")).to_have_text("Disconnected")
    journal.write("model", system="", prompt="", reply="meanwhile")
    with serving(tmp_path, port=urlsplit(url).port) as address:
        expect(page.locator(".entry .text")).to_have_text(["before", "the model replied"])
        expect(page.locator("#access")).to_contain_text("This page is not in control")
        expect(page.locator("#access code")).to_have_text(f"robostream control {tmp_path} halt")
        expect(page.get_by_role("button", name="Halt")).to_be_disabled()
        page.get_by_label("The inspector’s address").fill(address)
        press(page, "Take control")
        expect(page.get_by_role("button", name="Halt")).to_be_enabled()
        expect(page.locator("#access")).to_be_hidden()
        journal.close()
        expect(page.locator("#state")).to_have_text("Process died")
        expect(page.locator("#banner code")).to_have_text(f"robostream resume {tmp_path}")


def test_without_the_token_the_page_only_shows(page, tmp_path):
    journal = Journal(tmp_path)
    journal.write("start")
    with serving(tmp_path, port=0) as url:
        page.goto(url.partition("#")[0])
        expect(page.locator("#access")).to_contain_text("View only")
        expect(page.get_by_role("button", name="Halt")).to_be_disabled()
    journal.close()


@at_each_size
def test_halt_and_the_question_stay_in_reach_whatever_else_is_shown(page, visit, tmp_path):
    with closing(Journal(tmp_path)) as journal:  # With no file for commands, each is refused.
        journal.write("start")
        journal.write("model", system="", prompt="long " * 5000, reply="so")
        control = Control(journal, approving=True)
        with control.asking("May it? " + "More words. " * 300, ("yes", "no")):
            visit(tmp_path)
            expect(page.locator("#question")).to_contain_text("May it?")
            place = page.get_by_role("button", name="yes").bounding_box()
            control.show_interlock({"state": "open", "cause": "the door is open"})
            page.get_by_text("the model replied").click()
            press(page, "Pause")
            for part, words in (("#complaint", "not confirmed"), ("#banner", "door"), ("dialog", "long")):
                expect(page.locator(part)).to_contain_text(words)
            page.evaluate(
                "for (const it of document.querySelectorAll('html, body, main')) it.scrollTop = 9999"
            )
            expect_in_reach(page, "Halt", "Pause", "yes", "no")
            assert page.get_by_role("button", name="yes").bounding_box() == place


def test_a_click_that_lands_on_a_question_as_it_appears_answers_nothing(page, visit, commands, tmp_path):
    with closing(Journal(tmp_path)) as journal, closing(CommandFile(tmp_path)) as received:
        journal.write("start")
        visit(tmp_path)
        expect(page.locator("#state")).to_have_text("Running")
        page.evaluate("""new MutationObserver((_, observer) => {
            document.querySelector("#question fieldset button:not([hidden])").click();
            observer.disconnect();
        }).observe(document.querySelector("#question"), { childList: true })""")
        journal.tick = 7
        with Control(journal, approving=True).asking("May it?", ("yes", "no")):
            with page.expect_response("**/control"):
                press(page, "no")
            assert (commands, received.take()) == (["answer"], ["@7 answer no"])


def test_a_server_that_hangs_is_said_to_be_lost_and_only_stopping_is_left(page, visit, tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.write("start")
        Control(journal, approving=False).obey("pause")
        visit(tmp_path)
        expect(page.locator("[data-command=resume]")).to_be_enabled()
        page.route("**/api/view*", lambda _: None)
        expect(page.locator("#access")).to_contain_text("No connection")
        expect(page.locator("[data-command=resume]")).to_be_disabled()
        expect(page.get_by_role("button", name="Halt")).to_be_enabled()
        page.unroute_all(behavior="ignoreErrors")


@at_each_size
def test_a_link_keeps_the_moment_with_its_signals_and_what_was_unknown(page, visit, tmp_path):
    recording, relation = Recording(tmp_path), {"text": "on(red cube, tray)"}
    moments = [({"problem": "no reply"}, None, "red cube is not where it was"), ({"value": True}, True, "")]
    for reading, holds, why in moments:
        recording.tick += 100
        recording.write("inbox", signals={"door closed": reading})
        relations = [relation | {"holds": holds, "why": why}]
        recording.write("findings", stage=1, stages=1, relations=relations, doubts=[])
        event(recording, f"found {holds}")
    visit(tmp_path)
    page.get_by_text("found None").click()
    page.click("#tree >> text=leaf")
    expect(page).to_have_url(re.compile(r"/#line=5&node=root%2Fleaf$"))
    page.reload()
    expect(page.locator("#clock")).to_have_text("0:05.0 / 0:10.0")
    expect(page.locator(".node[aria-selected=true] .name")).to_have_text("leaf")
    page.get_by_role("button", name="Goal 1 unknown").click()
    page.click("#show-signals")
    expect(page.locator("#findings p")).to_have_text("red cube is not where it was")
    expect(page.locator("#signals p")).to_have_text("no reply")
    press(page, "To the end")
    expect(page.locator("#findings .outcome, #signals .outcome")).to_have_text(["holds", "true"])
    assert "line" not in page.url
