import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from robostream_bt.inspector.web import serving
from web.pages import SCENE, SIZES

DEADLINE = 25_000  # ms


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=DEADLINE)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=flags)


@pytest.fixture
def page(browser, request):
    """Any test fails whose page raises, breaks its content policy, or asks another host for anything."""
    page, faults = browser.new_page(**SIZES[getattr(request, "param", "desktop")]), []
    page.set_default_timeout(DEADLINE)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def visit(page):
    """Opens the inspector of a run directory, and gives its URL."""
    with ExitStack() as servers:

        def visit(directory):
            page.goto(url := servers.enter_context(serving(directory, port=0)))
            return url

        yield visit


@pytest.fixture
def robostream(tmp_path):
    """Starts the command in the test's folder, which has a scene.yaml, and gives its process."""
    (tmp_path / "scene.yaml").write_text(SCENE)
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(
                [sys.executable, "-c", "from robostream_bt.cli.main import main; main()", *arguments],
                cwd=tmp_path,
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context((tmp_path / f"{arguments[0]}.txt").open("w")),
                stderr=subprocess.STDOUT,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def serve(robostream, page, tmp_path):
    """As ``robostream``, and opens the address that it prints."""

    def serve(*arguments):
        process, output = robostream(*arguments), tmp_path / f"{arguments[0]}.txt"
        while not (printed := re.search(r"Inspector: (\S+)\n", output.read_text())):
            assert process.poll() is None, output.read_text()
            time.sleep(0.05)
        page.goto(printed[1])
        return process

    return serve


@pytest.fixture
def commands(page):
    """Those that the page sends, in order."""
    sent = []
    page.on("request", lambda it: it.url.endswith("/control") and sent.append(it.post_data_json["command"]))
    return sent


@pytest.fixture
def scrub(page):
    """Clicks the timeline at a share of its length."""

    def scrub(share):
        box = page.locator("#track").bounding_box()
        page.mouse.click(box["x"] + share * box["width"], box["y"] + 20)

    return scrub
