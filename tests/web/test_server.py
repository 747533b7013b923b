import asyncio
import shutil
from contextlib import contextmanager

import httpx
import numpy as np
import pytest
import shapely
from PIL import Image
from starlette.responses import Response

from robostream_bt.inspector.web import serving
from robostream_bt.inspector.web.access import Gate
from robostream_bt.runs.control import Control
from robostream_bt.runs.journal import Journal
from robostream_bt.runs.remote import CommandFile
from web.support import SUCCESS, Recording


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    directory = tmp_path_factory.mktemp("served") / "run"
    with serving(directory, port=0) as url:
        yield directory, *url.split("#token=")


@pytest.fixture
def directory(served):
    shutil.rmtree(served[0], ignore_errors=True)
    return served[0]


@pytest.fixture(scope="module")
def client(served):
    with httpx.Client(base_url=served[1], timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def token(served):
    return {"Authorization": f"Bearer {served[2]}"}


@contextmanager
def live(directory):
    """A run's journal and its end of the commands."""
    journal = Journal(directory)
    commands = CommandFile(directory)
    journal.write("start")
    journal.sync()
    try:
        yield journal, commands
    finally:
        commands.close()
        journal.close()


def view(client, **asked):
    return client.get("/api/view", params=asked).raise_for_status().json()


def test_a_run_is_live_while_its_process_holds_it_and_has_died_if_that_left_no_end(client, directory):
    with live(directory):
        assert view(client)["run"]["state"] == "live"
    assert view(client)["run"]["state"] == "died"
    Recording(directory).write("end", result=SUCCESS)
    assert view(client)["run"]["state"] == "ended"


def test_a_page_is_sent_only_what_it_lacks_unless_it_knows_another_journal(client, directory):
    recording = Recording(directory)
    recording.write("notice", text="one")
    first = view(client)
    recording.write("notice", text="two")
    has = {"story": 1, "tree": first["moment"]["tree_line"]}
    later, stranger = view(client, epoch=first["epoch"], **has), view(client, epoch="other", **has)
    assert ([entry["text"] for entry in later["story"]], later["tree"]) == (["two"], None)
    assert (len(stranger["story"]), stranger["tree"]) == (2, first["tree"])


def test_a_command_with_the_token_reaches_the_run(client, directory, token):
    with live(directory) as (_, commands):
        own_page = token | {"Origin": str(client.base_url).rstrip("/")}
        client.post("/api/control", json={"command": "break", "argument": "a/b"}, headers=own_page)
        assert commands.take() == ["break a/b"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": ""},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer é".encode()},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ],
)
def test_a_command_without_the_token_or_from_elsewhere_does_not(client, directory, token, headers):
    with live(directory) as (_, commands):
        assert (
            client.post("/api/control", json={"command": "halt"}, headers=token | headers).status_code == 403
        )
        assert commands.take() == []


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("[::1]", 200),
        ("localhost.other.example", 403),
        ("192.0.2.1", 403),
        ("[", 403),
    ],
)
def test_reading_needs_a_host_that_means_this_machine(client, host, status):
    assert {client.get(path, headers={"Host": host}).status_code for path in ("/", "/api/view")} == {status}


def test_beyond_loopback_reading_the_run_needs_the_token_too():
    gate = httpx.ASGITransport(Gate(Response("page"), "secret", "0.0.0.0", private=False))

    def status(path, **headers):
        request = httpx.Request("GET", f"http://192.0.2.1{path}", headers=headers)
        return asyncio.run(gate.handle_async_request(request)).status_code

    assert [status("/"), status("/api/view", Authorization="Bearer secret")] == [200, 200]
    assert [status("/api/view"), status("/", Host="other.example")] == [403, 403]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"command": "paws"}', 409, "did you mean 'pause'"),
        (b'{"command": "break", "argument": 3}', 400, "a command is JSON"),
        (b"[]", 400, "a command is JSON"),
        (b"\xff", 400, "a command is JSON"),
        pytest.param(b" " * 70_000, 413, "at most", id="too long"),
    ],
)
def test_a_bad_command_is_told_its_fault(client, directory, token, body, status, words):
    with live(directory):
        answer = client.post("/api/control", content=body, headers=token)
    assert answer.status_code == status
    assert words in answer.text


@pytest.mark.parametrize(
    ("line", "late"),
    [
        *((line, 409) for line in ("resume", "step", "next", "reset", "answer yes", "approve off")),
        *((line, 204) for line in ("halt", "pause", "answer no", "approve on")),
    ],
)
def test_a_late_command_is_passed_on_only_if_it_holds_the_arm_back(client, directory, token, line, late):
    with live(directory) as (journal, commands):
        journal.tick = 7
        Control(journal, approving=True).publish()
        journal.sync()
        body = dict(zip(("command", "argument"), line.split(), strict=False))
        sent = [client.post("/api/control", json=body | {"since": tick}, headers=token) for tick in (3, 7)]
        assert [response.status_code for response in sent] == [late, 204]
        assert commands.take() == [f"@3 {line}"] * (late == 204) + [f"@7 {line}"]


def test_a_session_takes_a_line_only_while_it_waits_for_one(client, directory, token):
    with live(directory) as (journal, commands):
        statuses = []
        for ready in (False, True):
            journal.write("session", ready=ready, said=None, reply=None)
            journal.sync()
            body = {"command": "say", "argument": "go home", "since": journal.tick}
            statuses.append(client.post("/api/control", json=body, headers=token).status_code)
        assert (statuses, commands.take()) == ([409, 204], ["@0 say go home"])


def test_a_resume_needs_the_token_and_a_process_that_offers_it(client, directory, token):
    Recording(directory).write("end", result=SUCCESS | {"status": "halted"})
    assert [client.post("/api/resume", headers=given).status_code for given in ({}, token)] == [403, 409]
    assert view(client)["run"]["resume"] == "command"


def test_the_page_may_load_nothing_from_elsewhere(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert {word for rule in policy.split(";") for word in rule.split()[1:]} <= {
        *("'none'", "'self'", "'script'", "blob:")
    }


@pytest.fixture
def frame(directory):
    (folder := directory / "frames/00001").mkdir(parents=True)
    Image.new("RGB", (40, 30)).save(folder / "color.png")
    return folder


def test_no_file_outside_the_frames_is_served(client, directory, frame):
    shutil.copy(frame / "color.png", directory / "private.png")
    (frame / "link.png").symlink_to(directory / "private.png")
    assert client.get("/api/frames/00001/color.png").content == (frame / "color.png").read_bytes()
    for name in ("%2e%2e/private.png", "00001/link.png", f"{directory}/private.png", "%00.png", ""):
        assert client.get(f"/api/frames/{name}").status_code == 404
    assert client.get("/%2e%2e/server.py").status_code == 404


def test_a_half_written_picture_is_not_there_yet_and_a_dropped_one_is_gone(client, directory, frame):
    (frame / "color.png").write_bytes((frame / "color.png").read_bytes()[:-5])
    Recording(directory).write("dropped", frames=["frames/00002"])
    view(client)
    assert [client.get(f"/api/frames/0000{n}/color.png").status_code for n in (1, 2)] == [404, 410]


def test_a_masks_outline_follows_its_pixels_and_its_holes(client, frame):
    labels = np.zeros((30, 40), np.uint16)
    labels[5:25, 10:40], labels[10:15, 20:30] = 300, 1
    Image.fromarray(labels).save(frame / "labels.png")
    (frame / "camera.json").write_text('{"width": 40, "height": 30, "fx": 9, "fy": 9, "cx": 20, "cy": 15}')
    outlines = client.get("/api/frames/00001").json()["outlines"]
    bounds = {label: [shapely.Polygon(ring).bounds for ring in rings] for label, rings in outlines.items()}
    assert bounds == {"1": [(20, 10, 30, 15)], "300": [(10, 5, 40, 25), (20, 10, 30, 15)]}
