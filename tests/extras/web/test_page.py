"""The page on journals that are written by hand."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from robostream_bt.inspector.web import serving
from robostream_bt.runs.journal import Journal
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
    recording.write("model", system=MARKUP, prompt=MARKUP, reply=MARKUP)
    step(recording, 1, "running", directive=MARKUP, source="endpoint", checks=[{"name": MARKUP, "ok": True}])
    event(recording, MARKUP, source=MARKUP)
    recording.status(MARKUP, "FAILURE", MARKUP)
    recording.write("end", result=SUCCESS | {"status": "failure", "reason": MARKUP}, node=MARKUP)
    visit(tmp_path)
    page.click("#show-board")
    page.click(".call")
    places = "#goal, #banner, #tree .name, #tree .remark, #node h3, #node dd, #board dd, #graph, #sketch text"
    for place in [*places.split(", "), "#log", ".checks", ".call", "#dialog-body > :last-child"]:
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
    with serving(tmp_path, port=urlsplit(url).port):
        expect(page.locator(".entry .text")).to_have_text(["before", "the model replied"])
        page.get_by_text("the model replied").click()
        expect(page.get_by_role("dialog")).to_contain_text("meanwhile")  # and Halt is still within reach
        page.get_by_role("button", name="Halt").click()
        expect(page.get_by_role("alert")).to_contain_text("needs the token")
        journal.close()
        expect(page.locator("#state")).to_have_text("Process died")
        expect(page.locator("#banner code")).to_have_text(f"robostream resume {tmp_path}")


def test_without_the_token_the_page_only_shows(page, tmp_path):
    journal = Journal(tmp_path)
    journal.write("start")
    with serving(tmp_path, port=0) as url:
        page.goto(url.partition("#")[0])
        expect(page.locator("#banner")).to_contain_text("View only")
        expect(page.get_by_role("button", name="Halt")).to_be_disabled()
    journal.close()
