"""The example of a user's adapter, run from end to end."""

import json

import pytest
from typer.testing import CliRunner

from outside.adapters import EXAMPLE, like_the_example
from robostream_bt import ask, replay, resume, run
from robostream_bt.cli.app import build_app
from robostream_bt.errors import InputError

CRASHING = """
def step(self, *action):
    assert self.data.time < 0.5, "out of memory"
    super().step(*action)
"""


def robostream(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


def test_it_succeeds_by_its_own_check_is_explained_and_replays(tmp_path):
    assert run(str(EXAMPLE), seed=3, out=tmp_path).status == "success"
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["judged"], result["late"], result["step_limit"]) == (True, False, 1000)
    assert "small_simulator's own check passes" in robostream("explain", tmp_path).output
    assert replay(tmp_path).identical


def test_a_run_whose_simulator_fails_ends_with_exit_3_and_cannot_be_resumed(tmp_path):
    ended = robostream("run", like_the_example(tmp_path, CRASHING), "--out", tmp_path / "run")
    assert ended.exit_code == 3
    assert "changed raised AssertionError: out of memory" in ended.output
    assert "Ask why with 'robostream explain'." in ended.output
    with pytest.raises(InputError, match="ended with its process, so this run cannot be resumed"):
        resume(tmp_path / "run")


def test_its_world_stands_for_a_scene_file(tmp_path):
    assert robostream("snapshot", "--scene", EXAMPLE, "--out", tmp_path).exit_code == 0
    assert json.loads((tmp_path / "camera.json").read_text())["width"] == 320
    assert "blue cube" in ask(None, "which is the largest object?", scene=EXAMPLE).text
