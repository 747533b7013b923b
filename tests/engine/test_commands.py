import json

import pytest
import typer
from typer.testing import CliRunner

from engine.support import document
from robostream_bt.cli import trees
from robostream_bt.errors import InputError

BROKEN = document("<Sequence>\n<Slep/>\n<Sleep/>\n</Sequence>")


def run(*arguments):
    app = typer.Typer()
    for command in (trees.check, trees.dry_run, trees.nodes, trees.draw):
        app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_check_passes_a_sound_file(write):
    assert run("check", write(document("<AlwaysSuccess/>"))).exit_code == 0


def test_check_reports_all_files_and_exits_with_2(write, tmp_path):
    result = run("check", write(BROKEN), tmp_path / "absent.xml")
    assert result.exit_code == 2
    assert all(
        place in result.stderr for place in ("tree.xml:4: error", "tree.xml:5: error", "absent.xml: error")
    )


def test_check_prints_one_json_object(write):
    report = json.loads(run("check", write(BROKEN), "--allow-unknown", "--json").stdout)
    assert (report["ok"], [problem["severity"] for problem in report["problems"]]) == (
        False,
        ["warning", "error"],
    )


@pytest.mark.parametrize(("status", "exit_code"), [("SUCCESS", 0), ("FAILURE", 1)])
def test_dry_run_prints_status_and_trace(write, status, exit_code):
    leaves = write(json.dumps({"a": ["RUNNING", status]}), "leaves.json")
    result = run("dry-run", write(document('<Act name="a"/>')), "--leaves", leaves, "--json")
    assert json.loads(result.stdout) == {"status": status, "trace": ["a:RUNNING", f"a:{status}"]}
    assert result.exit_code == exit_code


def test_dry_run_takes_blackboard_entries(write):
    assert (
        run("dry-run", write(document('<ScriptCondition code="n + 1 == 3"/>')), "--set", "n=2").exit_code == 0
    )


def test_nodes_lists_the_built_in_ones():
    assert "ReactiveSequence" in run("nodes").stdout


def test_nodes_shows_the_ports_of_one():
    assert "failure_count" in run("nodes", "Parallel").stdout


def test_nodes_writes_the_palette(tmp_path):
    run("nodes", "--palette", tmp_path / "palette.xml")
    assert "<TreeNodesModel>" in (tmp_path / "palette.xml").read_text()


def test_draw_names_the_picture_after_the_tree(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("draw", write(document("<AlwaysSuccess/>")))
    assert "AlwaysSuccess" in (tmp_path / "tree.svg").read_text()


def test_a_picture_that_cannot_be_written_is_bad_input(write, tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        run("draw", write(document("<AlwaysSuccess/>")), "--out", tmp_path / "absent" / "tree.svg")
