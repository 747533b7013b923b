import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from robostream_bt.errors import InputError
from robostream_sim.conformance import command

EXAMPLE = Path(__file__).parents[2] / "examples" / "small_backend.py"
ALTERED = """
from robostream_sim.embedded import backend as embedded

def open_backend(options):
    backend = embedded.open_backend(options)
    {}
    return backend
"""


def check(*arguments, typed=None):
    app = typer.Typer()
    app.command()(command.check_backend)
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def module(folder, line):
    (path := folder / "mine.py").write_text(ALTERED.format(line))
    return path


def test_the_example_conforms():
    ran = check("--module", EXAMPLE, "--json", "members", "clock", "result", "colour", "reach", "resume")
    report = json.loads(ran.stdout)
    assert (ran.exit_code, report["status"], report["complete"]) == (0, "success", True)
    assert [entry["status"] for entry in report["checks"]] == ["passed"] * 6


def test_a_failure_is_exit_1_with_what_was_measured_and_wanted(tmp_path):
    ran = check("--module", module(tmp_path, "backend.now = lambda: 0.0"), "clock")
    assert ran.exit_code == 1
    assert "measured: advancing 0.5 s moved now() by 0.000" in ran.stdout
    assert "wanted: 0.5" in ran.stdout


@pytest.mark.parametrize(
    ("terminal", "typed", "status"),
    [(True, "yes\n", "passed"), (True, "\n", "not run"), (False, "yes\n", "not run")],
)
def test_hardware_moves_only_after_a_yes_at_a_terminal(tmp_path, monkeypatch, terminal, typed, status):
    monkeypatch.setattr(command, "has_terminal", lambda: terminal)
    ran = check("--module", module(tmp_path, "backend.hardware = True"), "--json", "width", typed=typed)
    report = json.loads(ran.stdout)
    assert (report["checks"][0]["status"], report["complete"]) == (status, status == "passed")
    assert "may be a real arm" in ran.stderr


def test_an_unknown_check_lists_those_there_are():
    with pytest.raises(InputError, match="did you mean 'grasp'"):
        check("grsap")
