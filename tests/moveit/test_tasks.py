import json

import pytest
import typer
from typer.testing import CliRunner

import robostream_bt
from robostream_bt.errors import ComponentError
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import run_episode
from robostream_skills.motion.moveit.command import check_moveit


def test_without_moveit_py_a_run_is_refused_with_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "moveit.py").write_text("raise ModuleNotFoundError(\"No module named 'moveit'\")")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ComponentError, match=r"apt install .*moveit-py.*--motion builtin"):
        robostream_bt.run("hide-and-restore", motion="moveit")


def test_the_self_test_passes_for_the_fr3(moveit, tmp_path, monkeypatch):
    (tmp_path / "m.yaml").write_text("format: 1\nmove_group: false")
    monkeypatch.setenv("ROBOSTREAM_MOVEIT_CONFIG", str(tmp_path / "m.yaml"))
    app = typer.Typer()
    app.command()(check_moveit)
    result = CliRunner().invoke(app, ["--robot", "fr3", "--json"])
    checks = json.loads(result.stdout)["checks"]
    assert [check for check in checks if not check["ok"]] == []
    assert (len(checks), result.exit_code) == (13, 0)


def test_the_same_skills_hide_a_cube_under_a_cup_and_restore_it_through_moveit(moveit, monkeypatch):
    monkeypatch.delattr("robostream_skills.motion.builtin.BuiltinMotion")
    score = run_episode("hide-free", 7, Settings(motion="moveit"))
    assert (score.success, score.reason) == (True, None)
