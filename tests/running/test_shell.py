"""One session at the terminal, and the next that takes its memory over."""

import json
import math

import pytest
from typer.testing import CliRunner

from robostream_bt import InputError, open_session, replay
from robostream_bt.cli.app import build_app

SCENE = """\
format: 1
objects:
  - {name: cube, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.55, 0.12]}
  - {name: cup, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.42, -0.18]}
  - {name: tray, shape: tray, size: [0.12, 0.12, 0.015], color: blue, at: [0.58, -0.12]}
"""


def shell(lines, *arguments):
    done = CliRunner().invoke(build_app(), ["shell", "--json", *map(str, arguments)], input="\n".join(lines))
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def hidden(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell")
    (folder / "scene.yaml").write_text(SCENE)
    lines = (
        "Could you hide the red cube with the cup?",
        "",
        "what is under the cup",
        "frobnicate it",
        "on(",
        "quit",
        "x",
    )
    return folder / "run", *shell(lines, "--scene", folder / "scene.yaml", "--out", folder / "run")


def test_each_line_has_one_result_and_a_bad_one_ends_nothing(hidden):
    _, status, (done, answer, *refused) = hidden
    assert (done["status"], len(done["steps"])) == ("success", 1)
    assert answer["answer"].startswith("The red cube")
    assert ([result["exit_status"] for result in refused], status) == ([2, 2], 2)


def test_the_next_session_knows_what_is_hidden_and_what_it_means(hidden, tmp_path):
    status, (done,) = shell(["put it on the tray"], "--after", hidden[0], "--out", tmp_path / "next")
    assert (status, [step["directive"].partition("(")[0] for step in done["steps"]]) == (
        0,
        ["uncover", "place"],
    )
    assert math.dist(done["truth"]["cube"][:2], done["truth"]["tray"][:2]) < 0.04
    assert replay(tmp_path / "next").identical


def test_what_was_taken_while_nothing_watched_grounds_no_claim(hidden, tmp_path):
    emptied = SCENE.replace("[0.42, -0.18]", "[0.55, 0.12]").splitlines()
    (tmp_path / "scene.yaml").write_text("\n".join(emptied[:2] + emptied[3:]))
    with open_session(scene=tmp_path / "scene.yaml", after=hidden[0]) as session:
        assert session.ask("is the red cube under the cup?").value is None
        assert session.run(goal="covers(cup, red cube)").status == "failure"


def test_a_folder_that_is_no_run_and_a_run_in_another_world_are_refused(hidden, tmp_path):
    with pytest.raises(InputError, match="no run's directory"), open_session(after=tmp_path):
        pass
    with (
        pytest.raises(InputError, match="that run had --backend mujoco"),
        open_session(after=hidden[0], backend="ros"),
    ):
        pass


def test_the_next_session_has_the_same_robot_and_cell(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    (cell := tmp_path / "cell.yaml").write_text("keep_out: [{min: [0.6, 0.2, 0], max: [0.7, 0.3, 0.1]}]")
    with open_session(scene=tmp_path / "scene.yaml", cell=cell, robot="ur5e", out=tmp_path / "run") as first:
        first.ask("where is the tray?")
    with open_session(after=tmp_path / "run") as second:
        context = second.executive.context
        assert (context.settings.robot, len(context.memory.cell.keep_out)) == ("ur5e", 1)


def test_a_name_is_taught_by_number_and_a_bad_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.yaml").write_text(SCENE)
    lines = ("call #3 red fuse", "where is the red fuse?", "put the red fuse on the tray")
    lines += ("call #2 red cube", "call #9 widget", "where was the red fuse at the start?")
    _, (taught, answer, done, *refused, earlier) = shell(lines, "--scene", "scene.yaml", "--out", "run")
    assert [step["directive"] for step in done["steps"]] == ["place(red fuse, in=blue tray)"]
    assert (taught["status"], answer["answer"].startswith("The red fuse")) == ("success", True)
    assert earlier["value"] == pytest.approx([0.55, 0.12, 0.02], abs=0.005)
    assert [result["exit_status"] for result in refused] == [2, 2]
    assert list(json.loads((tmp_path / "robostream.taught.json").read_text())["objects"]) == ["red fuse"]
