"""The tutorial's own listings, put together as its reader would."""

import re

import pytest

from compose.support import EXAMPLES


def listings(language):
    text = (EXAMPLES.parent / "docs" / "tutorial.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_finished_task_builds_its_tower_despite_the_mishap(execute, write):
    _, tree, goal = listings("xml")
    tree = re.sub(r"<PlaceOn .*/>", goal, tree)
    outcome = execute(write("stack.xml", tree), scene=write("cubes.yaml", "".join(listings("yaml"))))
    assert outcome.result.status == "success"
    assert [outcome.truth[name][2] for name in "bca"] == pytest.approx([0.025, 0.07, 0.105], abs=0.001)
