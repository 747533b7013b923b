import json
import shutil

import pytest
from typer.testing import CliRunner

from robostream_bt import api
from robostream_bt.cli.app import build_app

SCENE = """\
format: 1
objects:
  - {name: a, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.50, 0.00]}
  - {name: b, shape: box, size: [0.04, 0.04, 0.04], color: green, at: [0.45, -0.15]}
  - {name: c, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.45, 0.15]}
  - {name: d, shape: box, size: [0.04, 0.04, 0.04], color: yellow, at: [0.58, 0.12]}
"""
GOAL = "on(green cube, red cube) and on(blue cube, green cube) and on(yellow cube, blue cube)"


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    """A simulated run that builds a tower in three steps."""
    folder = tmp_path_factory.mktemp("chrono")
    (folder / "scene.yaml").write_text(SCENE)
    (folder / "film.yaml").write_text("film: true")
    files = {"scene": folder / "scene.yaml", "backend_config": folder / "film.yaml", "out": folder / "tower"}
    assert len(api.run(goal=GOAL, **files).steps) == 3
    return folder / "tower"


@pytest.fixture
def altered(filmed, tmp_path):
    """Copies the run, with each journal record passed through a function. None leaves a record out."""

    def copy(change=lambda record: record):
        folder = shutil.copytree(filmed, tmp_path / "tower")
        records = map(change, map(json.loads, (filmed / "journal.jsonl").read_text().splitlines()))
        (folder / "journal.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records if one))
        return folder

    return copy


@pytest.fixture(scope="session")
def chrono():
    """Runs the command with --json. Gives its exit status, its report and its standard error."""
    app = build_app()

    def run(*arguments):
        done = CliRunner().invoke(app, ["chrono", *map(str, arguments), "--json"], catch_exceptions=False)
        return done.exit_code, json.loads(done.stdout), done.stderr

    return run


@pytest.fixture
def ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
