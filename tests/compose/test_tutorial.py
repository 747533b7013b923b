"""The listings of the guide to composing a task, judged from true poses."""

import re

import pytest

from docs.pages import ROOT, blocks


def test_the_finished_task_builds_its_tower_despite_the_mishap(execute, write):
    files = {block.title: block.text for block in blocks(ROOT / "docs/guides/compose-a-task.md")}
    tree = re.sub(r"<PlaceOn .*/>", '<Achieve goal="on({cube}, {top})"/>', files["stack.xml"])
    outcome = execute(write("stack.xml", tree), scene=write("cubes.yaml", files["cubes.yaml"]))
    assert outcome.result.status == "success"
    assert [outcome.truth[name][2] for name in "bca"] == pytest.approx([0.025, 0.07, 0.105], abs=0.001)
