import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from robostream_bt.inspector.web import serving

DEADLINE = 90_000  # ms


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=DEADLINE)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=flags)


@pytest.fixture
def page(browser):
    """Any test fails whose page raises, breaks its content policy, or asks another host for anything."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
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
def scrub(page):
    """Clicks the timeline at a share of its length."""

    def scrub(share):
        box = page.locator("#track").bounding_box()
        page.mouse.click(box["x"] + share * box["width"], box["y"] + 20)

    return scrub
