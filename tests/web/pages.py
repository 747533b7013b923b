"""What the tests in the browser share."""

import pytest

SIZES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "tablet": {"viewport": {"width": 768, "height": 1024}, "has_touch": True},
}
SCENE = """
format: 1
objects:
  - {name: a, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.50, 0.05]}
  - {name: b, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.45, -0.15]}
"""
_UNCOVERED = """(button) => {
    const { left, top, right, bottom } = button.getBoundingClientRect();
    const points = [[left + 4, top + 4], [right - 4, bottom - 4]];
    return points.every(([x, y]) => button.contains(document.elementFromPoint(x, y)));
}"""

at_each_size = pytest.mark.parametrize("page", SIZES, indirect=True)


def each_viewport(page):
    """Takes a page through the sizes, where a run for each would be too slow."""
    for size in reversed(SIZES.values()):
        page.set_viewport_size(size["viewport"])
        yield


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def wait_until(page, condition):
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(100)
    pytest.fail("it never came to that")


def pick(page, name):
    page.fill("#search", name)
    page.press("#search", "Enter")
    page.fill("#search", "")


def expect_in_reach(page, *names):
    """Each button is in view as the page stands, with nothing over it."""
    buttons = {name: page.get_by_role("button", name=name, exact=True) for name in names}
    assert [name for name, button in buttons.items() if not button.evaluate(_UNCOVERED)] == []
