"""The engine against BehaviorTree.CPP's recorded behaviour, and against other projects' files."""

import json

import pytest

from engine.support import PUBLIC_TREES
from robostream_bt.engine import Registry, check_tree, dry_run, read_leaves

pytestmark = pytest.mark.skipif(
    not PUBLIC_TREES.is_dir(), reason=f"the public trees are not in {PUBLIC_TREES}"
)


def errors(path, **options):
    return [problem for problem in check_tree(path, Registry(), **options) if problem.severity == "error"]


def test_every_trace_of_behaviortree_cpp_is_matched(write):
    cases = [json.loads(line) for line in (PUBLIC_TREES / "traces.jsonl").read_text().splitlines()]
    assert cases
    for case in cases:
        leaves = read_leaves(write(json.dumps(case["leaves"]), "leaves.json"))
        result = dry_run(write(case["xml"]), Registry(), leaves)
        assert (result.status.name, result.trace) == (case["status"], case["trace"]), case["xml"]


def test_public_files_pass_when_unknown_nodes_are_allowed():
    files = [*PUBLIC_TREES.rglob("*.xml"), *PUBLIC_TREES.rglob("*.btproj")]
    assert files
    assert [problem for path in files for problem in errors(path, allow_unknown=True)] == []


def test_nav2_trees_pass_against_the_models_of_nav2():
    models = [PUBLIC_TREES / "nav2" / "nav2_tree_nodes.xml"]
    assert [
        problem for path in PUBLIC_TREES.glob("nav2/*.xml") for problem in errors(path, models=models)
    ] == []
