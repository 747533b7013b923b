"""A run touches only what it made, keeps that private, and stops if it is taken away."""

import shutil
import stat

import pytest

from robostream_bt import open_run, run
from robostream_bt.errors import InputError
from robostream_bt.runs.directory import OWN_NAMES
from robostream_bt.runs.picture import draw_run

SCENE = """format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.5, -0.1]}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.5, 0.1]}
"""
GOAL = "on(red cube, blue cube)"


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    return tmp_path / "scene.yaml"


def is_private(path):
    return not stat.S_IMODE(path.stat().st_mode) & 0o077


@pytest.mark.parametrize("others", [[], ["journal.jsonl.new"]])
@pytest.mark.parametrize("name", ["result.json", "run.png", "frames/holiday.jpg", "inputs/notes.txt"])
def test_a_folder_with_a_name_that_the_run_would_use_is_refused_untouched(scene, tmp_path, name, others):
    for other in others:
        (tmp_path / other).touch()
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=f"would overwrite {name.partition('/')[0]} here"):
        run(goal=GOAL, scene=scene, out=tmp_path)
    assert (file.read_text(), sorted(tmp_path.rglob("*"))) == ("mine", before)


def test_among_a_users_files_it_writes_only_its_own_names_and_keeps_those_private(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "goal.png").write_bytes(mine := b"x" * 20_000_000)
    assert run("containers", out=tmp_path, disk_quota=15).status == "success"
    draw_run(tmp_path)
    written = [path for path in tmp_path.iterdir() if path.name != "goal.png"]
    assert {"frames", "inputs", "run.png", "truth.json"} < {path.name for path in written} <= set(OWN_NAMES)
    assert all(map(is_private, written))
    assert ((tmp_path / "goal.png").read_bytes(), is_private(tmp_path)) == (mine, False)
    assert (tmp_path / "frames/00001").is_dir()  # The user's files count for nothing in the quota.


def test_a_run_that_never_began_leaves_a_users_folder_as_it_was(scene, tmp_path):
    with open_run(goal=GOAL, scene=scene, out=tmp_path):
        assert (tmp_path / "simulator").is_dir()
    assert list(tmp_path.iterdir()) == [scene]


def test_the_arm_stops_when_the_run_directory_is_removed(scene, tmp_path):
    out, intents = tmp_path / "run", []

    def remove_at_the_first_motion(record):
        if record["type"] == "intent":
            intents.append(record["label"])
        elif record["type"] == "inbox" and intents and "move above" in intents[-1] and out.exists():
            opened.executive.journal.sync()
            shutil.rmtree(out)

    with open_run(goal=GOAL, scene=scene, out=out) as opened:
        assert is_private(out)
        opened.executive.journal.subscribe(remove_at_the_first_motion)
        result = opened.execute()
    assert (result.status, result.exit_status, out.exists()) == ("failure", 3, False)
    assert "removed or moved" in result.reason
    assert not any("grip" in label for label in intents)
